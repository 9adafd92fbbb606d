"""The plan and the validation, as they read in a terminal."""

from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from liftwell.results import query_results
from liftwell.terminal import print_figures, say

Row = dict[str, Any]

_SHOWN_SHARES = (1.0, 0.5, 0.1)
_REASONS = {
    "no_history": "the data is too short",
    "no_units": "no visitors, or its data does not reach them",
    "too_early": "too few visitors",
    "zero_variance": "the same for everyone",
}


def print_plan(root: Path) -> None:
    rows = query_results(root, "select * from detectable_lifts order by metric, weeks")
    say(f"The smallest lift that {rows[0]['variants']} variants find with {rows[0]['power']:.0%} power.")
    say(_source(rows[0]))
    for metric, group in groupby(rows, itemgetter("metric")):
        cells = {(row["weeks"], row["traffic_share"], row["cuped"]): row for row in group}
        measured = [cells[key] for key in cells if key[1:] == (1, True) and cells[key]["visitors"]]
        say()
        if not measured:
            say(f"{metric}: {_why(cells[1, 1, True])}")
            continue
        table = []
        for row in measured:
            shown = [cells[row["weeks"], share, True] for share in _SHOWN_SHARES]
            lifts = map(_detectable, [*shown, cells[row["weeks"], 1, False]])
            table.append([str(row["weeks"]), f"{row['visitors']:,}", _mean(row["mean"]), *lifts])
        say(metric, "bold")
        print_figures(["Weeks", "Visitors", "Mean", "All traffic", "Half", "A tenth", "All, no CUPED"], table)
        if sentence := _advice(measured[-1]):
            say(sentence)
    say()
    say(f"Published as detectable_lifts in {root / 'results'}")


def print_validation(root: Path) -> None:
    rows = query_results(root, "select * from metric_validation order by metric")
    say(f"{rows[0]['splits']} A/A tests of {_weeks(rows[0]['weeks'])} for each metric, watched daily.")
    say(_source(rows[0]))
    table = []
    for row in rows:
        planted = _effect(row["planted_lift"], row["planted_difference"])
        planned = "-" if row["planned_power"] is None else f"{row['planned_power']:.0%}"
        false_positives, power = _rate(row, "false_positive_rate", ".1%"), _rate(row, "power", ".0%")
        table.append([row["metric"], false_positives, planted, power, planned])
    print_figures(["Metric", "False positives", "Planted", "Found", "Planned"], table)
    for row in rows:
        if row["reason"]:
            say(f"{row['metric']}: {_why(row)}.")
        if row["passed"] is False:
            say(f"{row['metric']}: false positives are above {row['alpha']:.1%}.", style="red")
    say(f"Published as metric_validation in {root / 'results'}")


def _source(row: Row) -> str:
    if row["data_through"] is None:
        return "The feeds hold no events."
    audience = f" in the audience {row['audience']}" if row["audience"] else ""
    event = f" with the event {row['entry_event']}" if row["entry_event"] else ""
    return f"From visitors{audience}{event} through {row['data_through']}."


def _weeks(weeks: int) -> str:
    return f"{weeks} week{'s' * (weeks > 1)}"


def _why(row: Row) -> str:
    return _REASONS.get(row["reason"], row["reason"].replace("_", " "))


def _mean(mean: float | None) -> str:
    return "-" if mean is None else format(mean, ",.0f" if abs(mean) >= 1_000 else ".4g")


def _effect(lift: float | None, difference: float | None) -> str:
    if lift is not None:
        return f"{lift:+.1%}"
    return "-" if difference is None else f"{difference:+.3g}"


def _detectable(row: Row) -> str:
    return _effect(row["detectable_lift"], row["detectable_difference"])


def _rate(row: Row, column: str, style: str) -> str:
    if row[column] is None:
        return "-"
    return f"{row[column]:{style}} ({row[column + '_low']:{style}}-{row[column + '_high']:{style}})"


def _advice(longest: Row) -> str | None:
    if longest["detectable_difference"] is None:
        return f"No lift can be found: {_why(longest)}."
    if longest["visitors_needed"] is None:
        return None
    wanted = f"A lift of {longest['wanted_lift']:+.1%}"
    if weeks := longest["weeks_needed"]:
        return f"{wanted} needs {_weeks(weeks)} of all traffic."
    return (
        f"{wanted} needs about {longest['visitors_needed']:,} visitors. "
        f"The longest span measured has {longest['visitors']:,}."
    )
