"""The results of a build, as a product manager reads them in a terminal."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from liftwell.catalog import table_files
from liftwell.results import query_results
from liftwell.terminal import plain

Row = dict[str, Any]

MAX_IN_FULL = 5
MAX_LISTED = 20
MAX_COMPARISONS = 15
COLOURS = {
    "ship": "green",
    "better": "green",
    "safe": "green",
    "worse": "red",
    "broken": "red",
    "withheld": "red",
}

# What is running comes first, then what ended last.
EXPERIMENTS = """
    select * from experiments
    order by decision = 'keep_running' desc, last_date desc nulls last, experiment
"""
COMPARISONS = """
    select * from experiment_results
    where not is_control and experiment in (select unnest(?))
    order by list_position(['primary', 'guardrail', 'secondary'], role) nulls last, metric, variant
"""
WAITING = """
    select experiment, waiting, string_agg(metric, ', ' order by metric) as metrics
    from (select experiment, metric, sum(waiting_visitors) as waiting from experiment_results group by all)
    where waiting > 0
    group by all
    order by waiting desc
"""
WARNINGS = (
    "select * from experiment_health where not passed and withholds is distinct from 'all' order by position"
)
PILOTS = "select * from pilot_results where verdict is not null order by pilot"


def print_verdicts(root: Path, console: Console | None = None, closing: str | None = None) -> None:
    console = console or Console()
    for part in _experiments(root):
        console.print(part)
    for part in _pilots(root):
        console.print(part)
    console.print()
    console.print(
        plain(closing or f"All tables are in {root / 'results'}. `liftwell report` draws them."),
        soft_wrap=True,
    )


def _experiments(root: Path) -> Iterator[RenderableType]:
    experiments = query_results(root, EXPERIMENTS)
    if not experiments:
        yield Text("\nThere is no experiment yet: each is a YAML file in experiments/.")
        return
    in_full = [row["experiment"] for row in experiments[:MAX_IN_FULL]]
    comparisons = _by_experiment(query_results(root, COMPARISONS, [in_full]))
    warnings = _by_experiment(query_results(root, WARNINGS))
    waiting = _by_experiment(query_results(root, WAITING))
    for experiment in experiments[:MAX_LISTED]:
        name = experiment["experiment"]
        yield Text.assemble("\n", plain(name, "bold"), (f"  {experiment['visitors']:,} visitors", "dim"))
        yield _indented(plain(experiment["summary"], COLOURS.get(experiment["decision"], "")))
        for warning in warnings[name]:
            yield _indented(plain(f"Warning: {warning['detail']}", "yellow"))
        if rows := comparisons[name]:
            yield _indented(_table(rows[:MAX_COMPARISONS], "Metric", "Variant"))
            if len(rows) > MAX_COMPARISONS:
                yield _indented(
                    Text(f"and {len(rows) - MAX_COMPARISONS:,} more in experiment_results", "dim")
                )
            for row in filter(_ended_small, rows[:MAX_COMPARISONS]):
                if row["classic_p_value"] is not None:
                    yield _indented(plain(_textbook_test(row), "dim"))
            for row in waiting[name][:MAX_COMPARISONS]:
                note = f"Visitors who do not count yet in {row['metrics']}: {row['waiting']:,}."
                yield _indented(plain(note, "dim"))
            if any(row["is_partial"] for row in rows):
                yield _indented(Text("Some visitors' windows are still open.", "dim"))
    if rest := experiments[MAX_LISTED:]:
        counts = Counter(row["decision"].replace("_", " ") for row in rest)
        decisions = ", ".join(f"{decision}: {count:,}" for decision, count in counts.most_common())
        yield Text(f"\nAnd {len(rest):,} more in the experiments table ({decisions}).")


def _pilots(root: Path) -> Iterator[RenderableType]:
    pilots = query_results(root, PILOTS) if "pilot_results" in table_files() else []
    if pilots:
        yield Text("\nStore pilots", "bold")
        yield _indented(_table(pilots[:MAX_LISTED], "Pilot", "Metric"))
    for pilot in pilots[:MAX_LISTED]:
        if pilot["flags"]:
            yield _indented(plain(f"Warning: {pilot['pilot']} is flagged: {pilot['flags']}.", "yellow"))
    if len(pilots) > MAX_LISTED:
        yield _indented(Text(f"and {len(pilots) - MAX_LISTED:,} more in pilot_results", "dim"))


def _table(rows: Sequence[Row], *names: str) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    for name in names:
        table.add_column(name, overflow="fold")
    table.add_column("Change", justify="right", no_wrap=True)
    table.add_column("Likely range", no_wrap=True)
    table.add_column("Verdict", overflow="fold")
    for row in rows:
        table.add_row(*(plain(row[name.lower()]) for name in names), *_effect(row), _verdict(row))
    return table


def _effect(row: Row) -> tuple[str, str]:
    of, style = ("difference", "+,.3g") if row["lift"] is None else ("lift", "+.1%")
    size, low, high = (row.get(name) for name in (of, f"{of}_low", f"{of}_high"))
    unit = ""
    if of == "difference" and row.get("is_proportion"):
        size, low, high = (value and 100 * value for value in (size, low, high))
        unit = " points"
    return (
        "" if size is None else f"{size:{style}}{unit}",
        "" if low is None or high is None else f"{low:{style}} to {high:{style}}",
    )


def _verdict(row: Row) -> Text:
    needs_reason = row["p_value"] is None and row["reason"]
    reason = f" ({row['reason'].replace('_', ' ')})" if needs_reason else ""
    if _ended_small(row):
        reason = " (too little data)"
    return Text(row["verdict"] + reason, COLOURS.get(row["verdict"], ""))


def _ended_small(row: Row) -> bool:
    return bool(row.get("is_final")) and row["reason"] == "too_early"


def _textbook_test(row: Row) -> str:
    return (
        f"For {row['metric']} in {row['variant']} the textbook test gives p = {row['classic_p_value']:.2g}, "
        "which can mislead at this size."
    )


def _by_experiment(rows: Sequence[Row]) -> dict[str, list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["experiment"]].append(row)
    return grouped


def _indented(part: RenderableType) -> Padding:
    return Padding(part, (0, 0, 0, 2), expand=False)
