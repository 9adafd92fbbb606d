"""Staging feeds: each file is converted once, and not read again until it or its settings change."""

import hashlib
import json
import shutil
from collections import ChainMap
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

import duckdb
from filelock import FileLock

from liftwell.definitions.feeds import Feed
from liftwell.errors import InputError
from liftwell.feeds.contracts import CONTRACTS
from liftwell.feeds.dated_events import move_to_end_of_day
from liftwell.feeds.sources import CURRENCY_ADVICE, Converted, Source
from liftwell.stored import flush

# Raise this when a reader changes what it writes, so that older conversions are redone.
CONVERSION_VERSION = 3
_INDEX = "converted.json"
_ALWAYS_TIMED = ("adobe", "ga4")
_AT_ONCE = 2  # one file unpacks on a single core, while another is parsed on the rest


@dataclass(frozen=True)
class StagedFile:
    feed: int  # position in the list of feeds
    kind: str
    source: str  # the user's file or delivery, relative to the workspace when it is inside it
    parquet: str  # what SQL reads: the user's own file when its types fit, else a conversion
    columns: dict[str, str]  # our name -> its name in `parquet`
    fingerprint: str
    rows: int
    left_out: dict[str, int]  # reason -> rows that the adapter dropped


@dataclass(frozen=True)
class _Job:
    position: int
    feed: Feed
    source: Source
    name: str
    folder: Path


def stage_feeds(
    feeds: Sequence[Feed], root: Path, cache: Path, timezone: str, progress: Callable[[str], None]
) -> list[StagedFile]:
    """Return Parquet files for every feed that has a `path`. `cache` is a folder for this use alone."""
    try:
        jobs = _plan(feeds, root.resolve(), cache.resolve(), timezone)
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "lock"):
            outputs = _run(jobs, timezone, progress)
            _remove_unused(cache, {job.folder.name for job in jobs})
    except OSError as error:
        raise InputError(f"{error.filename or cache}: {error.strerror or error}") from None
    _refuse_mixed_currencies(jobs, outputs)
    return [
        StagedFile(
            feed=job.position,
            kind=output.kind,
            source=job.name,
            parquet=str(job.folder / output.parquet),
            columns=output.columns,
            fingerprint=job.folder.name,
            rows=output.rows,
            left_out=output.left_out,
        )
        for job in jobs
        for output in outputs[job.folder]
    ]


def adapter_of(feed: Feed) -> ModuleType:
    return import_module(f"liftwell.feeds.{'plain' if feed.type in CONTRACTS else feed.type}")


def _plan(feeds: Sequence[Feed], root: Path, cache: Path, timezone: str) -> list[_Job]:
    jobs: dict[str, _Job] = {}
    for position, feed in enumerate(feeds):
        settings = feed.model_dump_json(exclude={"path"}) + timezone
        for source in [] if feed.model else adapter_of(feed).find_sources(feed, root):
            fingerprint = _fingerprint(source, settings)
            if fingerprint in jobs:
                raise InputError(
                    f"{source.path}: two {feed.type} feeds name this file, so it would count twice"
                )
            name = str(source.path.relative_to(root) if source.path.is_relative_to(root) else source.path)
            jobs[fingerprint] = _Job(position, feed, source, name, cache / fingerprint)
    return list(jobs.values())


def _run(jobs: list[_Job], timezone: str, progress: Callable[[str], None]) -> dict[Path, list[Converted]]:
    outputs = {job.folder: known for job in jobs if (known := _recall(job.folder)) is not None}
    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        started = [(job, pool.submit(_convert, job, timezone)) for job in jobs if job.folder not in outputs]
        for job, conversion in started:
            # A plain Parquet file is seldom converted, and takes no time otherwise.
            if job.feed.type not in CONTRACTS or job.source.path.suffix != ".parquet":
                progress(f"Reading {job.name}")
            outputs[job.folder] = conversion.result()
    finally:
        pool.shutdown(cancel_futures=True)
    return outputs


def _refuse_mixed_currencies(jobs: list[_Job], outputs: dict[Path, list[Converted]]) -> None:
    firsts: dict[tuple[int, str], tuple[str, str]] = {}
    for job in jobs:
        for column, currency in ChainMap(*(output.currencies for output in outputs[job.folder])).items():
            first, first_file = firsts.setdefault((job.position, column), (currency, job.name))
            if currency != first:
                advice = CURRENCY_ADVICE if column == "currency" else "Convert them to one."
                raise InputError(
                    f"{job.source.path}, column '{column}': the amounts are in {currency}, "
                    f"and those of {first_file} in {first}. {advice}"
                )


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
        if all(_state(folder / output["parquet"]) == state for output, state in entries):
            return [Converted(**output) for output, _ in entries]
    except (OSError, ValueError, TypeError, KeyError):
        pass
    return None


def _state(parquet: Path) -> list[int]:
    state = parquet.stat()
    return [state.st_size, state.st_mtime_ns]


def _convert(job: _Job, timezone: str) -> list[Converted]:
    """Convert one source. The index is written last, so an interrupted conversion is never used."""
    folder = job.folder
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        outputs: list[Converted] = adapter_of(job.feed).convert(job.source, job.feed, timezone, folder)
        if job.feed.type not in _ALWAYS_TIMED:
            outputs = [
                move_to_end_of_day(output, folder, timezone) if output.kind == "events" else output
                for output in outputs
            ]
        for written in folder.glob("*.parquet"):
            flush(written)
        entries = [(asdict(output), _state(folder / output.parquet)) for output in outputs]
        (folder / _INDEX).write_text(json.dumps(entries))
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return outputs


def _remove_unused(cache: Path, used: set[str]) -> None:
    for folder in cache.glob("[0-9a-f]" * 24):
        if folder.name not in used:
            shutil.rmtree(folder, ignore_errors=True)
