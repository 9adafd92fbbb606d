"""Writing hits as a delivery of Adobe's: hit files, lookups and a manifest."""

import gzip
import hashlib
import io
import tarfile
from pathlib import Path

import pyarrow as pa
import pyarrow.csv


def write_hit_file(path: Path, hits: pa.Table) -> None:
    """The demo's values hold nothing that needs an escape."""
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    text = io.BytesIO()
    pyarrow.csv.write_csv(hits, text, options)
    path.write_bytes(gzip.compress(text.getvalue(), compresslevel=1, mtime=0))


def complete_delivery(folder: Path, name: str, columns: list[str], hit_files: dict[Path, int]) -> None:
    """Add the lookups and the manifest to hit files, given with their numbers of rows."""
    lookups = folder / f"{name}-lookup_data.tar.gz"
    headers = "\t".join(columns).encode()
    with tarfile.open(lookups, "w:gz") as archive:
        entry = tarfile.TarInfo("column_headers.tsv")
        entry.size = len(headers)
        archive.addfile(entry, io.BytesIO(headers))
    sections = [
        "Datafeed-Manifest-Version: 1.0\nLookup-Files: 1\n"
        f"Data-Files: {len(hit_files)}\nTotal-Records: {sum(hit_files.values())}",
        f"Lookup-File: {_listed(lookups)}",
        *(f"Data-File: {_listed(path)}\nRecord-Count: {rows}" for path, rows in hit_files.items()),
    ]
    (folder / f"{name}.txt").write_text("\n\n".join(sections) + "\n")


def _listed(path: Path) -> str:
    data = path.read_bytes()
    return f"{path.name}\nMD5-Digest: {hashlib.md5(data, usedforsecurity=False).hexdigest()}\nFile-Size: {len(data)}"
