"""Parts that several kinds of page share."""

import hashlib
import re
from collections.abc import Sequence

from liftwell.report.blocks import Figure, Grid, Interval, Section
from liftwell.report.formats import LIFT, Unit, difference_unit
from liftwell.report.published import Row
from liftwell.report.wording import Badge, badge, phrase, title

_CHECK_BADGES = {True: Badge("Passed", "good"), False: Badge("Failed", "warn"), None: Badge("Not checked")}


def page_path(folder: str, name: str) -> str:
    """The name, if every file system and web server takes it as it is; else its safe part and a digest."""
    safe = re.sub(r"[^a-z0-9_-]", "_", name.lower())[:80]
    digest = "" if safe == name else "-" + hashlib.sha256(name.encode()).hexdigest()[:8]
    return f"{folder}/{safe}{digest}.html"


def change_in(rows: Sequence[Row]) -> tuple[str, Unit]:
    """Return the column that tells the rows' changes, and its unit: the lift, unless it says less."""
    for suffix in ("_low", "") if rows else ():
        for name, unit in (("lift", LIFT), ("difference", difference_unit(rows[0].get("metric_type")))):
            if any(row.get(name + suffix) is not None for row in rows):
                return name, unit
    return "lift", LIFT


def interval(row: Row, of: str, label: str, detail: str = "", marker: float | None = None) -> Interval:
    """Return a comparison's row of an interval chart. Where its range is missing, it says why."""
    low, high = row[f"{of}_low"], row[f"{of}_high"]
    note = phrase(row["reason"]) if low is None or high is None else ""
    if row.get("verdict") == "withheld":
        return Interval(
            label, None, detail=detail, badge=badge("withheld"), note=note and f"check failed: {note}"
        )
    return Interval(label, row[of], low, high, detail, badge(row.get("verdict")), note, marker)


def warnings(checks: Sequence[Row]) -> list[tuple[str, str]]:
    return [
        (title(check["check_name"]), check["detail"] or "") for check in checks if check["passed"] is False
    ]


def checks_figure(checks: Sequence[Row]) -> Figure | None:
    rows: list[list[str | Badge]] = [
        [title(check["check_name"]), _CHECK_BADGES[check["passed"]], check["detail"] or ""]
        for check in checks
    ]
    return (
        Figure("Health checks", Grid(["Check", "Result", "Finding"], rows, 3), is_wide=True) if rows else None
    )


def checks_section(checks: Sequence[Row], *more: Figure | None) -> Section:
    return Section("Can these figures be trusted?", [checks_figure(checks), *more], is_folded=True)
