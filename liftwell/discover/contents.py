"""The experiments, events and likely variant columns of the feeds."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from liftwell.definitions.feeds import VendorFeed
from liftwell.feeds.contracts import CONTRACTS
from liftwell.feeds.scratch import file_literal, open_scratch, select_list
from liftwell.feeds.staging import StagedFile, adapter_of, stage_feeds
from liftwell.sql import identifier, literal
from liftwell.workspace import Workspace

_SAMPLED_HITS = 100_000
_MOST_VALUES = 100
_TELLING_WORDS = "control|varia|experi|treatment|test|tnt"


@dataclass(frozen=True)
class FoundExperiment:
    name: str
    first_day: date
    last_day: date
    visitors: dict[str, int]  # by variant


@dataclass(frozen=True)
class Contents:
    experiments: list[FoundExperiment]  # the most recent first
    events: list[tuple[str, int, int]]  # name, events and visitors; the most frequent first
    attributes: list[str]  # the exposures' other columns


def read_contents(workspace: Workspace, progress: Callable[[str], None]) -> Contents:
    """Read the feeds that are files. They are converted as for a build, which then need not do it again."""
    settings = workspace.settings
    files = stage_feeds(
        settings.feeds, workspace.root, workspace.cache / "feeds", settings.timezone, progress
    )
    with open_scratch(workspace.cache, "UTC", workspace.root) as scratch:
        for kind in ("events", "exposures"):
            scratch.run(f"create view {kind} as {_union(kind, files)}")
        day = f"timezone({literal(settings.timezone)}, exposed_at)::date"
        variants = scratch.run(f"""
            select experiment, variant, count(distinct visitor_id), min({day}), max({day})
            from exposures
            where experiment <> '' and variant <> '' and visitor_id <> '' and exposed_at is not null
            group by all order by all
        """)
        events = scratch.run("""
            select event_name, count(*) as events, count(distinct visitor_id)
            from events where event_name is not null
            group by all order by events desc, event_name
        """)
    experiments = []
    for name, group in groupby(variants, key=lambda row: row[0]):
        _, names, visitors, first_days, last_days = zip(*group, strict=True)
        counts = dict(zip(names, visitors, strict=True))
        experiments.append(FoundExperiment(name, min(first_days), max(last_days), counts))
    columns = {name for file in files if file.kind == "exposures" for name in file.columns}
    return Contents(
        sorted(experiments, key=lambda found: found.last_day, reverse=True),
        events,
        sorted(columns - set(CONTRACTS["exposures"].types)),
    )


def variant_columns(workspace: Workspace, feed: VendorFeed) -> list[tuple[str, list[str]]]:
    """Return the latest delivery's columns with few values: first those that sound like a test, or seldom change."""
    adapter = adapter_of(feed)
    sources = [source for source in adapter.find_sources(feed, workspace.root) if not source.replaced]
    if not sources or not hasattr(adapter, "sample_variables"):
        return []
    latest = max(sources, key=lambda source: source.path.name)
    with open_scratch(workspace.cache, "UTC", workspace.root) as scratch:
        sample = adapter.sample_variables(scratch, latest, feed, _SAMPLED_HITS)
        if sample is None:
            return []
        return scratch.run(f"""
            with seen as (select distinct visitor, name, value from ({sample}) where value <> '')
            select name, list(distinct value order by value)[:4]
            from seen
            group by name
            having count(distinct value) between 2 and {_MOST_VALUES}
            order by
                bool_or(regexp_matches(lower(name || ' ' || value), '{_TELLING_WORDS}')) desc,
                round(count(*) / count(distinct visitor), 1),
                count(distinct visitor) desc,
                name
        """)


def _union(kind: str, files: list[StagedFile]) -> str:
    types = {
        name: type_.replace("timestamp", "timestamptz") for name, type_ in CONTRACTS[kind].required.items()
    }
    queries = [f"select {select_list({name: f'null::{type_}' for name, type_ in types.items()})} where false"]
    layouts: dict[str, list[str]] = {}
    for file in (file for file in files if file.kind == kind):
        casts = {name: f"{identifier(file.columns[name])}::{type_}" for name, type_ in types.items()}
        layouts.setdefault(select_list(casts), []).append(file_literal(file.parquet))
    options = "union_by_name = true, hive_partitioning = false"
    queries += [
        f"select {casts} from read_parquet([{', '.join(paths)}], {options})"
        for casts, paths in layouts.items()
    ]
    return " union all ".join(queries)
