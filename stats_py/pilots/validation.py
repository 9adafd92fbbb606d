"""A/A and injected-effect runs on history, and the choice of method that follows from them."""

from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np
from scipy import special

from stats_py.arrays import Flags, Floats, Ints
from stats_py.comparison import two_sided_p
from stats_py.means import welch
from stats_py.missing import divide
from stats_py.pilots.comparison import Comparison
from stats_py.pilots.methods.neighbours import Neighbours
from stats_py.pilots.panel import CannotJudge
from stats_py.pilots.placebos import log_error, placebo_count, placebo_p_values
from stats_py.pilots.planning import detectable_lift
from stats_py.pilots.power import Runs, error_sd, lifts_found
from stats_py.pilots.trial import Trial

RUNS = 400
# A hair under 5%, so that rounding cannot make one rejection in one window count as unstable.
STABILITY_LEVEL = 0.05 - 1e-9
STORE_DAY_TEST = "store_day_t_test"


@dataclass(frozen=True)
class MethodCheck:
    """One method's record on history. `group_*` is that of the pilot's own stores."""

    method: str
    runs: int
    type_1_error: float
    type_1_low: float
    type_1_high: float
    type_2_error: float
    type_2_low: float
    type_2_high: float
    bias: float | None
    error_sd: float | None
    detectable_lift: float | None
    group_windows: int
    group_rejections: int
    is_stable: bool
    is_valid: bool


@dataclass(frozen=True)
class Validation:
    """`method` is the one to judge by, or None when none passed."""

    method: str | None
    injected_lift: float
    windows: int
    last_date: date
    checks: tuple[MethodCheck, ...]


class _StoreDays(NamedTuple):
    """The runs at one past launch, as runs x store-days with NaN for gaps."""

    sales: Floats
    linearized: Floats
    matches_linearized: Floats


def validate(trial: Trial, runs: int = RUNS) -> Validation:
    """Run made-up pilots like this one at past launches: fitted before each, and tested after it."""
    design, launches, rng = trial.design, trial.past_launches(), np.random.default_rng(0)
    metric = trial.panel.metric(design.primary)
    pilot = trial.compare_pilot(metric).pilot
    tried: dict[str, list[Runs]] = {method: [] for method in trial.methods()}
    of_group: dict[str, list[float]] = {method: [] for method in tried}
    store_days, done = [], 0
    # Oldest first, so that later launches make up the runs of one with too few stores.
    for remaining, launch in zip(range(len(launches), 0, -1), reversed(launches), strict=True):
        past = Trial(trial.panel, design, launch)
        try:
            comparison = past.compare(metric)
            strata = past.placebo_strata(comparison, pilot)
            count = max(placebo_count(design.alpha) + 1, 2 * runs // len(launches))
            placebos = strata.draw(count, rng)
        except CannotJudge:
            continue
        # A launch's runs are some of its placebos, each tested against the rest, so that they share one draw.
        groups = placebos[: (runs - done) // remaining]
        done += len(groups)
        for method, found in tried.items():
            outcome = comparison.outcome(method, placebos)
            found.append(Runs.among(placebos, outcome, len(groups)))
            of_group[method].append(_group_p_value(comparison, method, placebos, outcome.ratios()))
        if len(metric.series) == 1:
            store_days.append(_store_days(comparison, groups))

    if any(np.isnan(error_sd(found)) for found in tried.values()):
        raise CannotJudge("not_validated", "The history has no spare window to try the methods on.")
    precise = min(tried.values(), key=error_sd)
    if error_sd(precise) < 1e-9:
        raise CannotJudge("not_validated", "The history has no noise to try the methods on.")
    [detected] = lifts_found(precise, design.alpha, [0.2])
    lift = design.effect or detected or float(detectable_lift(error_sd(precise), design.alpha, 0.2))
    checks = [
        _check_placebo_test(method, found, np.array(of_group[method]), lift, design.alpha)
        for method, found in tried.items()
    ]
    candidates = [check for check in checks if check.is_valid and design.method in (None, check.method)]
    best = min(candidates, key=lambda check: (check.type_2_error, check.error_sd), default=None)
    if store_days:
        checks.append(_check_store_day_test(store_days, lift, design.alpha))
    last_date = trial.panel.date_of(trial.launch - 1)
    return Validation(best.method if best else None, lift, len(precise), last_date, tuple(checks))


def exact_interval(successes: int, trials: int) -> tuple[float, float]:
    """Return the Clopper-Pearson 95% limits of a share."""
    low = special.betaincinv(successes, trials - successes + 1, 0.025) if successes else 0.0
    high = special.betaincinv(successes + 1, trials - successes, 0.975) if successes < trials else 1.0
    return float(low), float(high)


def _group_p_value(comparison: Comparison, method: str, placebos: Ints, ratios: Floats) -> float:
    if len(comparison.pilot) < 0.8 * placebos.shape[1]:
        return np.nan
    others = ratios[(placebos < len(comparison.donors)).any(axis=1)]
    of_group = comparison.outcome(method, comparison.pilot_group).ratios()
    return float(placebo_p_values(log_error(of_group), log_error(others))[0])


def _check_placebo_test(
    method: str, launches: list[Runs], of_group: Floats, lift: float, alpha: float
) -> MethodCheck:
    errors = np.concatenate([launch.errors for launch in launches])
    p_values, lifted = (np.concatenate([launch.p_values(by) for launch in launches]) for by in (0.0, lift))
    found = (lifted <= alpha) & (errors > -np.log1p(lift))
    return replace(
        _check(method, p_values, found, of_group[~np.isnan(of_group)], alpha),
        bias=float(np.nanmean(errors)),
        error_sd=error_sd(launches),
        detectable_lift=lifts_found(launches, alpha, [0.2])[0],
    )


def _check(method: str, p_values: Floats, found: Flags, group_p_values: Floats, alpha: float) -> MethodCheck:
    ran = ~np.isnan(p_values)
    runs, false_wins, misses = int(ran.sum()), int((p_values <= alpha).sum()), int((~found[ran]).sum())
    type_1 = exact_interval(false_wins, runs)
    rejections = int((group_p_values <= alpha).sum())
    is_stable = not rejections or bool(
        special.bdtrc(rejections - 1, len(group_p_values), alpha) >= STABILITY_LEVEL
    )
    return MethodCheck(
        method,
        runs,
        false_wins / max(runs, 1),
        *type_1,
        misses / max(runs, 1),
        *exact_interval(misses, runs),
        bias=None,
        error_sd=None,
        detectable_lift=None,
        group_windows=len(group_p_values),
        group_rejections=rejections,
        is_stable=is_stable,
        is_valid=is_stable and type_1[0] <= alpha,
    )


def _store_days(comparison: Comparison, groups: Ints) -> _StoreDays:
    window, neighbours = comparison.series[0].window, comparison.series[0].fitted("linearized")
    assert isinstance(neighbours, Neighbours)
    matches = neighbours.matches(groups)

    def observed(values: Floats, stores: Ints) -> Floats:
        return np.where(window.observed[stores, window.history :], values, np.nan).reshape(len(groups), -1)

    return _StoreDays(
        observed(window.during[groups], groups),
        observed(neighbours.linearized(groups), groups),
        observed(neighbours.linearized(matches), matches),
    )


def _check_store_day_test(launches: list[_StoreDays], lift: float, alpha: float) -> MethodCheck:
    """Score the common practice of counting each store-day as an observation. It is shown, never chosen."""
    sales, pilot, control = (np.concatenate(part) for part in zip(*launches, strict=True))
    _, p_values = _welch(pilot, control)
    difference, p_with_lift = _welch(pilot + lift * sales, control)
    return _check(STORE_DAY_TEST, p_values, (p_with_lift <= alpha) & (difference > 0), np.empty(0), alpha)


def _welch(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    both = np.stack([first, second])
    counts = (~np.isnan(both)).sum(axis=2)
    means = divide(np.nansum(both, axis=2), counts)
    variances = divide(np.nansum(np.square(both - means[..., None]), axis=2), counts * (counts - 1))
    test = welch(means[0], variances[0], counts[0], means[1], variances[1], counts[1])
    return means[0] - means[1], two_sided_p(test.z)
