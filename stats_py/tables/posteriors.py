"""The `posteriors` and `daily_posteriors` tables."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from stats_py.arrays import Flags, Floats, Ints
from stats_py.bayes.lift_prior import shrink_lift
from stats_py.bayes.posterior import Posterior, effective_trials
from stats_py.bayes.ranking import prob_greater, rank_arms
from stats_py.groups import count_groups, group_argmax, group_total
from stats_py.missing import divide, first_reason, is_given, only, quietly, take
from stats_py.tables.arms import METRIC_KEYS
from stats_py.tables.columns import (
    Columns,
    columns_of,
    equals,
    find_rows,
    flags,
    floats,
    group_ids,
    look_up,
    sort_rows,
    texts,
    to_table,
)

MOST_GAIN = 1000


def posteriors(results: pa.Table, priors: pa.Table) -> pa.Table:
    """One row per declared experiment, metric and variant, with the shrunken lift."""
    arms = _declared_arms(results, priors, by=[])
    return to_table(_rank(arms, priors, by=[]) | _shrink(arms, priors))


def posteriors_by(results: pa.Table, priors: pa.Table, by: Sequence[str]) -> pa.Table:
    """One row per declared experiment, metric, variant and value of `by`, such as the date."""
    return to_table(_rank(_declared_arms(results, priors, by), priors, by))


def posterior_of(table: pa.Table) -> Posterior:
    """Return the distributions that a table of posteriors describes."""
    return Posterior(*(floats(table, f"posterior_{name}") for name in ("mean", "sd", "alpha", "beta")))


@quietly
def rate_counts(arms: pa.Table) -> tuple[Floats, Floats]:
    """Return the successes and trials that carry each rate's information; NaN for other kinds of metric."""
    raw, adjusted = floats(arms, "mean"), floats(arms, "adjusted_mean")
    effective = effective_trials(adjusted, floats(arms, "arm_standard_error") ** 2)
    is_interior = (raw > 0) & (raw < 1) & (adjusted > 0) & (adjusted < 1) & np.isfinite(effective)
    # A pre-period that predicts the outcome exactly leaves only rounding as its error.
    effective = np.minimum(effective, MOST_GAIN * floats(arms, "visitors"))
    trials = np.where(is_interior, effective, floats(arms, "units"))
    trials = only(equals(arms, "metric_type", "conversion") & (trials > 0), trials)
    return trials * np.where(is_interior, adjusted, raw), trials


def _declared_arms(results: pa.Table, priors: pa.Table, by: Sequence[str]) -> pa.Table:
    has_mean = ~equals(results, "metric_type", "category")
    return sort_rows(
        results.filter(has_mean & (find_rows(results, priors, METRIC_KEYS) >= 0)),
        [*METRIC_KEYS, *by, "variant"],
    )


def _update(arms: pa.Table, priors: pa.Table, group: Ints) -> Posterior:
    """Return each arm's posterior, with a NaN mean where it has none."""
    successes, trials = rate_counts(arms)
    is_rate = ~np.isnan(successes)
    # A prior in proportion to the arm shrinks all arms alike, so an unequal split invents no lift.
    size = divide(trials, _group_mean(trials, is_rate, group))
    a, b = (np.nan_to_num(floats(priors, name) * size, nan=1) for name in ("rate_alpha", "rate_beta"))
    rates = Posterior.beta(a + successes, b + trials - successes)

    # An arm that has not varied yet, with no order so far, borrows the spread of those that have.
    units, error = floats(arms, "units"), floats(arms, "arm_standard_error")
    borrowed = np.sqrt(divide(_group_mean(error**2 * units, error > 0, group), units))
    error = np.where(error == 0, borrowed, error)
    mean = only(error > 0, floats(arms, "adjusted_mean"))
    sd = only(~np.isnan(mean), error)
    return Posterior(np.where(is_rate, rates.mean, mean), np.where(is_rate, rates.sd, sd), rates.a, rates.b)


def _group_mean(values: Floats, counted: Flags, group: Ints) -> Floats:
    return divide(group_total(np.where(counted, values, 0), group), group_total(counted, group))


def _rank(arms: pa.Table, priors: pa.Table, by: Sequence[str]) -> Columns:
    group, priors = (
        group_ids(arms, [*METRIC_KEYS, *by]),
        look_up(arms, priors.select([*METRIC_KEYS, "rate_alpha", "rate_beta"]), METRIC_KEYS),
    )
    posterior = _update(arms, priors, group)
    is_known, is_control = ~np.isnan(posterior.mean), flags(arms, "is_control")
    is_ranked = is_known & (group_total(is_known, group) > 1)
    control = group_argmax(only(is_control & is_known, 1.0), group, count_groups(group))[group]
    is_paired = is_known & ~is_control & (control >= 0)

    oriented = posterior.mirrored(flags(arms, "lower_is_better"))
    prob_best, expected_loss, prob_beats_control = np.full((3, arms.num_rows), np.nan)
    prob_best[is_ranked], expected_loss[is_ranked] = rank_arms(oriented[is_ranked], group[is_ranked])
    prob_beats_control[is_paired] = prob_greater(oriented[is_paired], oriented[control[is_paired]])

    reason = first_reason(
        {
            "no_units": ~(floats(arms, "visitors") > 0),
            "zero_variance": ~is_known & (floats(arms, "arm_standard_error") == 0),
            "too_few_units": ~is_known,
            "no_comparison": ~is_ranked,
            "no_control": control < 0,
        }
    )
    withheld = group_argmax(only(equals(arms, "verdict", "withheld"), 1.0), group)[group]
    is_fitted = ~np.isnan(floats(priors, "rate_alpha"))
    return {
        **columns_of(arms, [*METRIC_KEYS, *by, "variant", "is_control", "lower_is_better", "visitors"]),
        "prior": first_reason(
            {"fitted": posterior.is_beta & is_fitted, "uniform": posterior.is_beta, "flat": is_known}
        ),
        "posterior_mean": posterior.mean,
        "posterior_sd": posterior.sd,
        "posterior_low": posterior.quantile(0.025),
        "posterior_high": posterior.quantile(0.975),
        "posterior_alpha": posterior.a,
        "posterior_beta": posterior.b,
        "prob_best": prob_best,
        "prob_beats_control": prob_beats_control,
        "expected_loss": expected_loss,
        "reason": np.where(is_given(reason), reason, take(texts(arms, "reason"), withheld, None)),
    }


def _shrink(arms: pa.Table, priors: pa.Table) -> Columns:
    scale = floats(look_up(arms, priors, METRIC_KEYS), "lift_scale")
    log_lift, variance = floats(arms, "log_lift"), floats(arms, "log_lift_variance")
    reason = first_reason(
        {
            "is_control": flags(arms, "is_control"),
            "no_history": np.isnan(scale),
            "non_positive_mean": np.isnan(log_lift) & (floats(arms, "visitors") > 0),
            "no_comparison": np.isnan(log_lift) | ~(variance > 0),
        }
    )
    rows = ~is_given(reason)
    shrunken = np.full((6, arms.num_rows), np.nan)
    shrunken[:, rows] = shrink_lift(log_lift[rows], variance[rows], scale[rows])
    mean, low, high, prob_positive, fall, rise = shrunken
    is_lower = flags(arms, "lower_is_better")
    return {
        "shrunken_lift": np.expm1(mean),
        "shrunken_lift_low": np.expm1(low),
        "shrunken_lift_high": np.expm1(high),
        "shrunken_prob_better": np.where(is_lower, 1 - prob_positive, prob_positive),
        "shrunken_expected_loss": np.where(is_lower, rise, fall),
        "shrunken_reason": reason,
    }
