"""Staging feeds: each file is converted once, and not read again until it or its settings change."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

import duckdb

from liftwell.definitions.feeds import Feed
from liftwell.errors import InputError
from liftwell.feeds.contracts import CONTRACTS
from liftwell.feeds.sources import Converted, Source

# Raise this when a reader changes what it writes, so that older conversions are redone.
CONVERSION_VERSION = 2
_INDEX = "converted.json"


@dataclass(frozen=True)
class StagedFile:
    feed: int  # position in the list of feeds
    kind: str
    source: str  # the user's file or delivery, relative to the workspace
    parquet: str  # what SQL reads: the user's own file when its types fit, else a conversion
    columns: dict[str, str]  # our name -> its name in `parquet`
    fingerprint: str
    rows: int
    left_out: dict[str, int]  # reason -> rows that the adapter dropped


def stage_feeds(
    feeds: Sequence[Feed], root: Path, cache: Path, timezone: str, progress: Callable[[str], None]
) -> list[StagedFile]:
    """Return Parquet files for every feed that has a `path`. `cache` is a folder for this use alone."""
    try:
        staged = _stage(feeds, root.resolve(), cache.resolve(), timezone, progress)
    except OSError as error:
        raise InputError(f"{error.filename or cache}: {error.strerror or error}") from None
    _remove_unused(cache, {file.fingerprint for file in staged})
    return staged


def _stage(
    feeds: Sequence[Feed], root: Path, cache: Path, timezone: str, progress: Callable[[str], None]
) -> list[StagedFile]:
    staged = []
    for position, feed in enumerate(feeds):
        if feed.model:
            continue
        adapter = import_module(f"liftwell.feeds.{'plain' if feed.type in CONTRACTS else feed.type}")
        settings = feed.model_dump_json() + timezone
        for source in adapter.find_sources(feed, root):
            name = os.path.relpath(source.path, root)
            folder = cache / _fingerprint(source, settings)
            outputs = _recall(folder)
            if outputs is None:
                progress(f"Reading {name}")
                outputs = _convert(adapter, source, feed, timezone, folder)
            staged += [
                StagedFile(
                    feed=position,
                    kind=output.kind,
                    source=name,
                    parquet=str(folder / output.parquet),
                    columns=output.columns,
                    fingerprint=folder.name,
                    rows=output.rows,
                    left_out=output.left_out,
                )
                for output in outputs
            ]
    return staged


def _fingerprint(source: Source, settings: str) -> str:
    # The change time catches a file replaced by one of the same size and modification time.
    states = [(path, path.stat()) for path in (source.path, *source.companions)]
    files = [(str(path), state.st_size, state.st_mtime_ns, state.st_ctime_ns) for path, state in states]
    # Some event ids are DuckDB's hashes, which only one version of it keeps stable.
    inputs = [CONVERSION_VERSION, duckdb.__version__, settings, files, source.replaced, source.context]
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:24]


def _recall(folder: Path) -> list[Converted] | None:
    """Return a finished conversion, or None when it is absent or damaged."""
    try:
        entries = json.loads((folder / _INDEX).read_bytes())
        if all((folder / output["parquet"]).stat().st_size == size for output, size in entries):
            return [Converted(**output) for output, _ in entries]
    except (OSError, ValueError):
        pass
    return None


def _convert(adapter: ModuleType, source: Source, feed: Feed, timezone: str, folder: Path) -> list[Converted]:
    """Convert one source. The index is written last, so an interrupted conversion is never used."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        outputs: list[Converted] = adapter.convert(source, feed, timezone, folder)
        entries = [(asdict(output), (folder / output.parquet).stat().st_size) for output in outputs]
        (folder / _INDEX).write_text(json.dumps(entries))
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return outputs


def _remove_unused(cache: Path, used: set[str]) -> None:
    for folder in cache.glob("[0-9a-f]" * 24):
        if folder.name not in used:
            shutil.rmtree(folder, ignore_errors=True)
