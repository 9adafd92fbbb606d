"""Plans, validations and verdicts of pilots in a terminal."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from liftwell.results import query_results
from liftwell.terminal import print_figures, say
from stats_py.pilots.planning import Option
from stats_py.pilots.validation import STORE_DAY_TEST, Validation


def print_budgets(options: Sequence[Option], metric: str) -> None:
    alpha, beta = options[0].alpha, options[0].beta
    say(f"The smallest lift in {metric} that is found {1 - beta:.0%} of the time, at alpha {alpha:g}:")
    _grid("stores", "{} weeks", {(option.stores, option.weeks): option.detectable_lift for option in options})


def print_error_rates(chosen: Option, options: Sequence[Option]) -> None:
    say(f"With {chosen.stores} stores for {chosen.weeks} weeks, at other error rates:")
    alike = [option for option in options if (option.stores, option.weeks) == (chosen.stores, chosen.weeks)]
    _grid("alpha", "beta {:g}", {(option.alpha, option.beta): option.detectable_lift for option in alike})
    say(
        f"For comparison, the textbook formula asks for {chosen.classic_store_days:,.0f} store-days (or weeks) "
        "per group. It takes days as independent, which they are not."
    )


def print_validation(validation: Validation, path: Path) -> None:
    lift = f"{validation.injected_lift:.2%}"
    say(f"Made-up pilots on the sales up to {validation.last_date}, with and without a lift of {lift}:")
    rows = [
        [
            check.method,
            f"{check.type_1_error:.1%}",
            f"{check.type_2_error:.1%}",
            _shown(check.detectable_lift, ".2%"),
            f"{check.group_rejections} of {check.group_windows}" if check.group_windows else "",
            "never used" if check.method == STORE_DAY_TEST else "yes" if check.is_valid else "no",
        ]
        for check in validation.checks
    ]
    print_figures(["method", "type I", "type II", "detects", "own stores", "valid"], rows)
    choice = (
        f"The method is {validation.method}"
        if validation.method
        else "No method is valid: there will be no verdict"
    )
    say(f"{choice}. This is frozen in {path}")


def print_pilot(root: Path, name: str) -> None:
    def rows(table: str, condition: str, order: str) -> list[dict[str, Any]]:
        return query_results(root, f"from {table} where pilot = ? and {condition} order by {order}", [name])

    results = rows(
        "pilot_results",
        "is_default and (is_primary or reason is distinct from 'no_data')",
        "is_primary desc, metric",
    )
    primary = results[0]
    reason = f" ({primary['reason']})" if primary["reason"] else ""
    say(f"{name}: {primary['verdict']}{reason}, on {primary['metric']} by {primary['method']}")
    print_figures(
        ["metric", "lift", "interval", "p", "reason"],
        (
            [
                row["metric"],
                *_estimate(row, "lift", "+.2%"),
                _shown(row["p_value"], ".3f"),
                row["reason"] or "",
            ]
            for row in results
        ),
    )
    totals = rows("pilot_extrapolation", "estimator not like 'size%' and total is not null", "estimator desc")
    if totals := [row for row in totals if row["metric"] == primary["metric"]]:
        say()
        print_figures(
            ["over the chain", primary["metric"], "interval", "speaks for"],
            (
                [row["estimator"], *_estimate(row, "total", "+,.0f"), _shown(row["chain_share"], ".0%")]
                for row in totals
            ),
        )
    for check in rows("pilot_health", "not passed", "check_name"):
        say(f"{check['check_name']}: {check['detail']}")


def _estimate(row: dict[str, Any], name: str, style: str) -> tuple[str, str]:
    low, high = row[f"{name}_low"], row[f"{name}_high"]
    return _shown(row[name], style), "" if low is None else f"{low:{style}} to {high:{style}}"


def _shown(value: float | None, style: str) -> str:
    return "" if value is None else format(value, style)


def _grid(corner: str, heading: str, lifts: dict[tuple[float, float], float]) -> None:
    rows, columns = (sorted(set(keys)) for keys in zip(*lifts, strict=True))
    print_figures(
        [corner, *map(heading.format, columns)],
        ([f"{row:g}", *(_shown(lifts.get((row, column)), ".2%") for column in columns)] for row in rows),
    )
