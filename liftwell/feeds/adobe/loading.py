"""Checking a delivery, and loading the columns that are needed from its hit files."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import IO

from liftwell.definitions.feeds import VendorFeed
from liftwell.errors import InputError
from liftwell.feeds.adobe import lookups
from liftwell.feeds.adobe.deliveries import Delivery
from liftwell.feeds.adobe.manifest import Manifest, read_manifest
from liftwell.feeds.headerless import copy_columns
from liftwell.feeds.scratch import THREADS, Scratch, file_literal
from liftwell.feeds.streams import archive_members, is_archive, open_bytes
from liftwell.feeds.tables import Column, Table
from liftwell.feeds.tables.headers import MAX_COLUMNS
from liftwell.sql import identifier

_ROWS_PER_FILE = 10**12  # `file_row` counts on from one hit file to the next in steps of this


class DeliveryReader:
    """Reads the lookups at once, and the hits when it is known which columns matter."""

    def __init__(self, scratch: Scratch, path: Path, delivery: Delivery, feed: VendorFeed) -> None:
        self._scratch, self._path, self._feed = scratch, path, feed
        self._encoding = feed.encoding or "iso-8859-1"
        self._manifest: Manifest | None = None
        self.hit_files = list(delivery.hit_files)
        if delivery.manifest and delivery.manifest.suffix.lower() == ".txt":
            self._manifest = manifest = read_manifest(delivery.manifest)
            with ThreadPoolExecutor(THREADS) as pool:
                list(pool.map(lambda file: file.verify(manifest.path), manifest.files))
            # A part that the manifest does not list is left over from an earlier run of the job.
            self.hit_files = [file.path for file in manifest.files if file.is_data]
        archives = [file for file in self.hit_files[:1] if is_archive(file)]
        packed = [file for file in delivery.lookup_files if is_archive(file)]
        loose = [file for file in delivery.lookup_files if not is_archive(file)]
        self._lookup_files = [*packed, *archives, *loose]

    def open(self, coded: Collection[str]) -> Table:
        """Return the table that `load` will fill. Columns in `coded` give labels in place of their codes."""
        wanted = {lookups.HEADERS, lookups.EVENTS, *(lookups.BY_COLUMN[name] for name in coded)}
        texts = lookups.read_lookups(self._lookup_files, wanted, self._encoding)
        if missing := wanted - {lookups.EVENTS, *texts}:
            raise InputError(
                f"{self._path}: the delivery has no {min(missing)}, which comes with its lookups"
            )
        names = texts.pop(lookups.HEADERS).strip().split("\t", MAX_COLUMNS)
        if len(names) > MAX_COLUMNS:
            raise InputError(f"{self._path}: {lookups.HEADERS} may name at most {MAX_COLUMNS:,} columns")
        self._names = [name.strip().lower() for name in names]
        if len(set(self._names)) < len(self._names):
            raise InputError(f"{self._path}: {lookups.HEADERS} names a column twice")
        for name, text in ({lookups.EVENTS: ""} | texts).items():
            lookups.load_codes(self._scratch, name, text)
        columns = [Column(name, f"raw.{identifier(name)}") for name in self._names]
        return Table(self._scratch, self._path, "raw", columns, self._feed, self._place)

    def load(self, wanted: Collection[str]) -> None:
        """Create the relation `raw`."""
        copies = [self._scratch.folder / f"{number}.parquet" for number in range(len(self.hit_files))]
        with ThreadPoolExecutor(THREADS) as pool:
            counts = list(pool.map(partial(self._copy, sorted(wanted)), self.hit_files, copies))
        if self._manifest:
            self._manifest.verify_records(dict(zip(self.hit_files, counts, strict=True)))
        self._scratch.run(f"""
            create view raw as
            select *, file_index, file_index::bigint * {_ROWS_PER_FILE} + file_row_number as file_row
            from read_parquet([{", ".join(map(file_literal, copies))}], hive_partitioning = false)
        """)

    def _copy(self, wanted: list[str], path: Path, copy: Path) -> int:
        def from_stream(stream: IO[bytes]) -> int:
            return copy_columns(
                stream,
                str(path),
                copy,
                names=self._names,
                wanted=wanted,
                encoding=self._encoding,
                has_escapes=True,
            )

        if not is_archive(path):
            with open_bytes(path) as stream:
                return from_stream(stream)
        counts = [from_stream(stream) for name, stream in archive_members(path) if _is_hit_file(name, path)]
        if len(counts) != 1:
            raise InputError(f"{path}: the archive must hold one hit_data.tsv, but has {len(counts)}")
        return counts[0]

    def _place(self, file_row: int) -> str:
        file, row = divmod(file_row, _ROWS_PER_FILE)
        return f"{self.hit_files[file]}, row {row + 1}"


def _is_hit_file(name: str, archive: Path) -> bool:
    return name == "hit_data.tsv" or (
        name.endswith(".tsv") and archive.name.startswith(name.removesuffix("tsv"))
    )
