"""The first page: every decision, and how the testing program is doing."""

from collections.abc import Sequence
from datetime import date

from liftwell.report.axes import date_axis, number_axis
from liftwell.report.blocks import MAX_ROWS, Figure, Grid, Link, Page, Section, left_off, sentences
from liftwell.report.formats import LIFT, count, counted
from liftwell.report.plots import Plot, Series
from liftwell.report.published import Published, Row, column, days, group_by
from liftwell.report.wording import title

MAX_IMPACTS = 4
_LISTS = {"broken": "Needs attention", "undecidable": "Needs attention", "keep_running": "Running"}


def index_page(published: Published, experiments: dict[str, Link], others: dict[str, list[Link]]) -> Page:
    lists: dict[str, list[Link]] = {"Needs attention": [], "Running": [], "Decided": []}
    latest_first = sorted(
        published.rows("experiments"), key=lambda row: row["last_date"] or date.max, reverse=True
    )
    for row in latest_first:
        lists[_LISTS.get(row["decision"], "Decided")].append(experiments[row["experiment"]])
    program = sorted(published.rows("program_results"), key=lambda row: row["decisions"])
    tiles = [(count(len(lists["Running"])), "running"), (count(len(lists["Decided"])), "decided")]
    if program:
        tiles.append((f"{program[-1]['win_rate']:.0%}", "of those found a winner"))
        tiles.append((counted(round(program[-1]["median_days_to_decision"]), "day"), "to a typical decision"))
    is_empty = not experiments and not any(others.values())
    return Page(
        path="index.html",
        name="Experiment results",
        sentence="There is no experiment yet: each is a YAML file in experiments/." if is_empty else "",
        tiles=tiles if experiments else [],
        lists={name: links for name, links in (lists | others).items() if links},
        sections=[
            Section("What the winners add up to", _impacts(program)),
            Section("Data that was left out", [_left_out(published)], is_folded=True),
        ],
    )


def _impacts(program: Sequence[Row]) -> list[Figure]:
    figures = []
    for metric, rows in sorted(group_by(program, "metric").items(), key=lambda each: -len(each[1])):
        total, unknown = rows[-1]["cumulative_shrunken_lift"], rows[-1]["unshrunken_wins"]
        if total is not None:
            first, decided = min(days(rows, "start_date")), days(rows, "decision_date")
            dates = [first, *decided, decided[-1] + 1 + (decided[-1] - first) // 10]  # room for the last step
            totals = [0, *(so_far or 0 for so_far in column(rows, "cumulative_shrunken_lift")), total]
            line = Series(metric, 1, dates, totals, shape="steps")
            caption = sentences(
                "If every winner was shipped and its effect lasts. Each is discounted for luck, going by past tests.",
                unknown and f"Left out, for want of such an estimate: {counted(unknown, 'winner')}.",
            )
            plot = Plot(
                [line],
                date_axis(dates),
                number_axis(totals, LIFT),
                rule=0,
            )
            figures.append(Figure(f"{metric}: {LIFT(total)}", plot, caption))
    return figures[:MAX_IMPACTS]


def _left_out(published: Published) -> Figure | None:
    lost = [row for row in published.rows("exclusions", source_type="feed") if row["rows"]]
    rows = [
        [f"{row['feed']} ({row['kind']})", title(row["reason"]), count(row["rows"]), count(row["rows_read"])]
        for row in lost[:MAX_ROWS]
    ]
    grid = Grid(["Feed", "Why", "Rows", "Out of"], rows, text_columns=2)
    return Figure("Rows of the feeds", grid, left_off(lost, "exclusions"), is_wide=True) if rows else None
