"""Tables that already have the shape of a contract."""

import re
from pathlib import Path

import duckdb

from liftwell.definitions.base import suggest
from liftwell.definitions.feeds import PlainFeed
from liftwell.errors import InputError
from liftwell.feeds.contracts import CONTRACTS
from liftwell.feeds.sources import Converted, Source, find_files


def find_sources(feed: PlainFeed, root: Path) -> list[Source]:
    assert feed.path
    return [Source(path) for path in find_files(root, feed.path, (".csv", ".tsv", ".jsonl", ".parquet"))]


def convert(source: Source, feed: PlainFeed, timezone: str, folder: Path) -> list[Converted]:
    contract, path = CONTRACTS[feed.type], str(source.path)
    with duckdb.connect() as connection:
        connection.execute("set TimeZone = ?", [timezone])
        if ".parquet" in source.path.suffixes:
            table = connection.read_parquet(path)
        elif ".jsonl" in source.path.suffixes:
            table = connection.read_json(path)
        else:
            table = connection.read_csv(path, all_varchar=True, header=True)
        columns = {
            re.sub(r"\W+", "_", name.strip().lower()): name
            for name in table.columns
            if name not in feed.columns.values()
        } | feed.columns
        for name in contract.required:
            if name not in columns:
                raise InputError(f"{path}: no column '{name}'. {suggest(name, table.columns)}")
        if ".parquet" in source.path.suffixes and timezone == "UTC":
            return [Converted(feed.type, path, columns, len(table))]
        types = {name: kind.replace("timestamp", "timestamptz") for name, kind in contract.types.items()}
        casts = [f'"{theirs}"::{types.get(ours, "varchar")} as "{ours}"' for ours, theirs in columns.items()]
        try:
            table.select(", ".join(casts)).to_parquet(str(folder / "table.parquet"))
        except duckdb.Error as error:
            raise InputError(f"{path}: {error}") from None
        return [Converted(feed.type, "table.parquet", {name: name for name in columns}, len(table))]
