"""The manifest, which Adobe sends last and which lists the other files of a delivery."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from liftwell.errors import InputError

MAX_BYTES = 1_000_000


@dataclass(frozen=True)
class Listed:
    """A file as the manifest describes it."""

    path: Path
    is_data: bool
    md5: str | None
    size: int | None
    records: int | None

    def verify(self, manifest: Path) -> None:
        if not self.path.is_file():
            raise InputError(f"{self.path}: this file is missing, but {manifest.name} lists it")
        if self.size not in (None, size := self.path.stat().st_size):
            raise InputError(
                f"{self.path}: it has {size:,} bytes where {manifest.name} says {self.size:,}. "
                "Fetch it again."
            )
        if self.md5 is None:
            return
        with self.path.open("rb") as file:
            digest = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
        # Adobe's own example has a digest without its leading zero.
        if digest != self.md5.lower().zfill(32):
            raise InputError(
                f"{self.path}: its MD5 checksum is not the one in {manifest.name}. Fetch it again."
            )


@dataclass(frozen=True)
class Manifest:
    path: Path
    files: list[Listed]
    records: int | None

    def verify_records(self, counts: dict[Path, int]) -> None:
        claims = [(file.path, counts[file.path], file.records) for file in self.files if file.is_data]
        for path, found, listed in [*claims, (self.path, sum(counts.values()), self.records)]:
            if listed not in (None, found):
                raise InputError(f"{path}: {found:,} rows were read where {self.path.name} says {listed:,}")


def read_manifest(path: Path) -> Manifest:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: a manifest may hold at most {MAX_BYTES:,} bytes")
    sections: list[dict[str, str]] = [{}]
    for number, line in enumerate(path.read_text("utf-8-sig", errors="replace").splitlines(), 1):
        if not line.strip():
            continue
        key, _, value = (part.strip() for part in line.partition(":"))
        key = key.lower()
        is_count = key in ("data-files", "lookup-files", "total-records", "file-size", "record-count")
        if not value or (is_count and not re.fullmatch("[0-9]{1,18}", value)):
            raise InputError(f"{path}, row {number}: {line[:80]!r} is not a line of a manifest")
        if key in ("data-file", "lookup-file"):
            if not re.fullmatch(r"[^/\\\0.][^/\\\0]{0,200}", value):
                raise InputError(f"{path}, row {number}: {value[:80]!r} is not the name of a file beside it")
            sections.append({"name": value, "role": key})
        else:
            sections[-1].setdefault(key, value)
    header, *entries = sections
    files = [
        Listed(
            path.parent / entry["name"],
            entry["role"] == "data-file",
            entry.get("md5-digest"),
            _count(entry, "file-size"),
            _count(entry, "record-count"),
        )
        for entry in entries
    ]
    data_files = [file.path for file in files if file.is_data]
    if not _count(header, "data-files") == len(data_files) == len(set(data_files)):
        raise InputError(
            f"{path}: the manifest is cut short or edited: Data-Files is not the number it lists"
        )
    return Manifest(path, files, _count(header, "total-records"))


def _count(section: dict[str, str], key: str) -> int | None:
    return int(section[key]) if key in section else None
