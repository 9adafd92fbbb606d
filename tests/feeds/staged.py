"""Staging one feed without dbt, and writing small deliveries."""

import gzip
import hashlib
import io
import json
import tarfile
import zipfile
from collections import Counter

import duckdb
from pydantic import TypeAdapter

from liftwell.definitions.feeds import Feed
from liftwell.feeds.scratch import file_literal
from liftwell.feeds.staging import stage_feeds
from liftwell.sql import identifier


class Staged:
    def __init__(self, root, timezone="UTC", cache=None, **settings):
        feed = TypeAdapter(Feed).validate_python(settings)
        self.read = []
        self.files = stage_feeds([feed], root, cache or root / ".cache", timezone, self.read.append)

    def rows(self, sql):
        """Run SQL on views named after the kinds."""
        with duckdb.connect() as connection:
            connection.execute("set TimeZone = 'UTC'")
            for kind in {file.kind for file in self.files}:
                parts = [
                    "select "
                    + ", ".join(
                        f"{identifier(theirs)} as {identifier(ours)}" for ours, theirs in file.columns.items()
                    )
                    + f" from read_parquet({file_literal(file.parquet)})"
                    for file in self.files
                    if file.kind == kind
                ]
                connection.execute(f"create view {kind} as {' union all by name '.join(parts)}")
            return connection.execute(sql).fetchall()

    def column(self, name):
        return [value for (value,) in self.rows(f"select {name} from events")]

    def by_visitor(self, name):
        return [
            value for (value,) in self.rows(f"select {name} from events order by len(visitor_id), visitor_id")
        ]

    def left_out(self, kind="events"):
        return dict(sum((Counter(file.left_out) for file in self.files if file.kind == kind), Counter()))


def pack(path, members):
    """Write a zip or tar.gz archive of names and bytes."""
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in members.items():
                archive.writestr(name, data)
        return path
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return path


def hit(visitor=1, time=1740909600, **columns):
    """An Adobe hit, by default on 2025-03-02 at 10:00 UTC."""
    return {
        "post_visid_high": visitor,
        "post_visid_low": 9,
        "hit_time_gmt": time,
        "post_pagename": "home",
    } | columns


def hit_file(hits, names, encoding="latin-1"):
    escapes = str.maketrans({"\\": "\\\\", "\t": "\\\t", "\n": "\\\n"})
    rows = ("\t".join(str(one.get(name, "")).translate(escapes) for name in names) + "\n" for one in hits)
    return "".join(rows).encode(encoding)


def deliver(folder, hits, name="shop_2025-03-02", layout="parts", lookups=None, encoding="latin-1"):
    """Write a delivery with its manifest: as two `parts`, or as one `tar.gz` or `zip`."""
    folder.mkdir(parents=True, exist_ok=True)
    names = list({column: None for one in hits for column in one})
    small = {"column_headers.tsv": "\t".join(names).encode() + b"\n"} | (lookups or {})
    if layout == "parts":
        listed = [("Lookup-File", pack(folder / f"{name}-lookup_data.tar.gz", small), None)]
        for number, part in enumerate((hits[: len(hits) // 2], hits[len(hits) // 2 :]), 1):
            path = folder / f"{number:02}-{name}.tsv.gz"
            path.write_bytes(gzip.compress(hit_file(part, names, encoding)))
            listed.append(("Data-File", path, len(part)))
    else:
        members = {"hit_data.tsv": hit_file(hits, names, encoding)} | small
        listed = [("Data-File", pack(folder / f"{name}.{layout}", members), len(hits))]
    data_files = sum(role == "Data-File" for role, *_ in listed)
    text = f"Datafeed-Manifest-Version: 1.0\nData-Files: {data_files}\nTotal-Records: {len(hits)}\n"
    for role, path, count in listed:
        data = path.read_bytes()
        text += (
            f"\n{role}: {path.name}\nMD5-Digest: {hashlib.md5(data).hexdigest()}\nFile-Size: {len(data)}\n"
        )
        text += "" if count is None else f"Record-Count: {count}\n"
    (folder / f"{name}.txt").write_text(text)


def unpacked(folder, names, data):
    """Write a delivery that is already unpacked, byte for byte."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "column_headers.tsv").write_text("\t".join(names))
    (folder / "hit_data.tsv").write_bytes(data)


def ga4_event(visitor="p1", name="page_view", seconds=1740909600, **parameters):
    return {
        "user_pseudo_id": visitor,
        "event_name": name,
        "event_timestamp": f"{seconds}000000",
        "event_params": [{"key": key, "value": slots} for key, slots in parameters.items()],
    }


def write_json_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
