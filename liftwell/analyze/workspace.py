"""Writing the table as a workspace: two feeds, a metric per column, and one finished experiment."""

from pathlib import Path

import yaml

from liftwell.analyze.request import Request, read_split
from liftwell.analyze.visitors import Outcome, Visitors, read_visitors
from liftwell.errors import InputError
from liftwell.feeds.names import snake_case
from liftwell.feeds.scratch import Scratch, open_scratch, select_list
from liftwell.scaffold import create_workspace
from liftwell.sql import literal
from liftwell.workspace import SETTINGS_FILE

_MARK = "Written by `liftwell analyze`, and replaced when it runs here again."
# The table has no times, so everything happens on one arbitrary day.
_START, _END = "2000-01-01", "2000-01-02"


def write_workspace(request: Request, root: Path, scratch_folder: Path) -> list[str]:
    """Return notes on how the table was read. Nothing is written unless all of it can be used."""
    is_rerun = _is_ours(root / SETTINGS_FILE)
    if not is_rerun and any((root / name).exists() for name in (SETTINGS_FILE, "dbt_project.yml", "results")):
        raise InputError(f"--out: {root} holds a project or results of its own. Name a new folder")
    name = snake_case(request.file.name.partition(".")[0]) or "experiment"
    with open_scratch(scratch_folder, "UTC", request.file) as scratch:
        visitors = read_visitors(scratch, request)
        split = read_split(request.split, visitors.variants) if request.split else visitors.variants
        files = _definitions(name, visitors, split)
        for path in (root / file for file in files):
            if path.exists() and not _is_ours(path):
                raise InputError(f"--out: {path} would be overwritten. Name a new folder")
        if not is_rerun:
            create_workspace(root, examples=False)
        for earlier in [*root.glob("experiments/*.yml"), *root.glob("models/metrics/*.sql")]:
            if _is_ours(earlier):
                earlier.unlink()
        for file, text in files.items():
            (root / file).parent.mkdir(parents=True, exist_ok=True)
            (root / file).write_text(text, encoding="utf-8")
        _write_feeds(scratch, root / "analyzed", name, visitors, request)
    return visitors.notes


def skip_flushes(root: Path) -> None:
    """For a workspace that will be thrown away: no commit of its warehouse waits for the disk."""
    profiles = yaml.safe_load((root / "profiles.yml").read_bytes())
    profiles["liftwell"]["outputs"]["duckdb"]["config_options"]["fsync_mode"] = "none"
    (root / "profiles.yml").write_text(yaml.safe_dump(profiles), encoding="utf-8")


def _is_ours(path: Path) -> bool:
    return path.is_file() and _MARK.encode() in path.read_bytes()[:200]


def _definitions(name: str, visitors: Visitors, split: dict[str, float] | list[str]) -> dict[str, str]:
    primary, *secondary = (outcome.name for outcome in visitors.outcomes)
    feeds = [{"type": kind, "path": f"analyzed/{kind}.parquet"} for kind in ("events", "exposures")]
    experiment = {
        "start": _START,
        "end": _END,
        "control": visitors.variants[0],
        "variants": split,
        "metrics": {"primary": [primary], "secondary": secondary},
        "segments": list(visitors.segments),
        "sequential": False,
        "cuped": False,
    }
    settings = {SETTINGS_FILE: {"as_of": _END, "feeds": feeds}, f"experiments/{name}.yml": experiment}
    files = {
        file: f"# {_MARK}\n{yaml.safe_dump(content, sort_keys=False, allow_unicode=True)}"
        for file, content in settings.items()
    }
    return files | {f"models/metrics/{outcome.name}.sql": _metric(outcome) for outcome in visitors.outcomes}


def _metric(outcome: Outcome) -> str:
    kind = "first" if outcome.skips_blanks else "conversion" if outcome.is_flag else "sum"
    meta = {"type": kind, "robust": not outcome.is_flag, "lower_is_better": outcome.lower_is_better}
    return (
        f"-- {_MARK}\n{{{{ config(meta={meta}) }}}}\n\n"
        "select visitor_id, event_at, value\n"
        "from {{ ref('liftwell', 'events') }}\n"
        f"where event_name = '{outcome.name}'\n"
    )


def _write_feeds(scratch: Scratch, folder: Path, name: str, visitors: Visitors, request: Request) -> None:
    folder.mkdir(exist_ok=True)
    # Of a visitor's rows, the first gives the segments.
    order = "row_number() over (partition by visitor_id order by file_row)"
    exposure = {
        "experiment": literal(name),
        "variant": "variant",
        "visitor_id": "visitor_id",
        "exposed_at": f"timestamp '{_START}' + to_microseconds({order} - 1)",
    }
    scratch.write(
        f"select {select_list(exposure | visitors.segments)} from visitor_rows", folder / "exposures.parquet"
    )
    events = []
    for outcome in visitors.outcomes:
        total = f"{'max' if outcome.is_flag else 'sum'}({outcome.column})"
        if request.repeats == "first":
            total = f"arg_min_null({outcome.column}, file_row)"
        events.append(f"""
            select
                visitor_id,
                timestamp '{_START} 12:00:00' as event_at,
                {literal(outcome.name)} as event_name,
                {total} as value
            from visitor_rows
            where visitor_id is not null and variant is not null
            group by visitor_id
            having value {"is not null" if outcome.skips_blanks else "<> 0"}
        """)
    scratch.write(" union all ".join(events), folder / "events.parquet")
