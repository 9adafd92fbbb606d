"""Before a pilot: the effect-error table, and a proposal of stores."""

import itertools
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np
from scipy import special

from stats_py.arrays import Flags, Floats
from stats_py.pilots.panel import CannotJudge, Design, Panel
from stats_py.pilots.placebos import Strata, log_error
from stats_py.pilots.trial import DONORS_PER_STORE, MIN_DONORS, Trial

ERROR_RATES = (0.01, 0.05, 0.1, 0.2)
GROUPS_PER_DESIGN = 400

Constraints = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Option:
    """One cell of the effect-error table. `classic_store_days` is the textbook size for the same lift."""

    stores: int
    weeks: int
    alpha: float
    beta: float
    error_sd: float
    detectable_lift: float
    classic_store_days: float


def detectable_lift(error_sd: float, alpha: float, beta: float) -> Floats:
    """Return the lift that a two-sided test at `alpha` misses with probability `beta`."""
    return (special.ndtri(1 - alpha / 2) + special.ndtri(1 - beta)) * error_sd


def effect_error_table(
    panel: Panel,
    design: Design,
    store_counts: Sequence[int],
    durations: Sequence[int],
    where: Constraints,
    error_rates: Sequence[float] = ERROR_RATES,
) -> list[Option]:
    """Measure the error of made-up pilots on history, for each count of stores and duration in weeks.

    `design` gives the start, metric, method and the stores that are taken; if it lists stores, the groups
    resemble them. Sizes that the chain or its history cannot support are left out.
    """
    rates = list(itertools.product(error_rates, repeat=2))
    options = []
    for weeks in durations:
        trial = Trial(panel, replace(design, end=design.start + timedelta(weeks=weeks)))
        recent = trial.compare(panel.metric(design.primary)).series[0].window.values[:, trial.recent]
        variation = float(recent.std() / recent.mean())
        for (stores, sd), (alpha, beta) in itertools.product(
            _error_sds(trial, store_counts, where).items(), rates
        ):
            lift = float(detectable_lift(sd, alpha, beta))
            # The textbook's 2 (z + z)^2 (cv / lift)^2, in which the z cancel.
            options.append(Option(stores, weeks, alpha, beta, sd, lift, 2 * (variation / sd) ** 2))
    return options


def smallest_design(options: Sequence[Option], effect: float) -> Option | None:
    """Return the option with the fewest store-weeks that detects `effect`."""
    enough = (option for option in options if option.detectable_lift <= effect)
    return min(enough, key=lambda option: (option.stores * option.weeks, option.stores), default=None)


def propose_stores(trial: Trial, count: int, where: Constraints, seed: int = 0) -> tuple[str, ...]:
    """Draw stores at random from those allowed, spread evenly over sizes so that they stand for the rest."""
    donors = trial.compare(trial.panel.metric(trial.design.primary)).donors
    allowed = donors[_satisfying(trial, where)[donors]]
    if len(allowed) < (1 + DONORS_PER_STORE) * count:
        detail = (
            f"{len(allowed)} stores qualify, and {count} pilot stores need {DONORS_PER_STORE} others each."
        )
        raise CannotJudge("too_few_donors", detail)
    rng = np.random.default_rng(seed)
    by_size = allowed[np.lexsort([rng.random(len(allowed)), trial.size_bins[allowed]])]
    picks = ((np.arange(count) + rng.random()) * len(allowed) / count).astype(int)
    return tuple(sorted(trial.panel.store_ids[by_size[picks]].tolist()))


def _error_sds(trial: Trial, store_counts: Sequence[int], where: Constraints) -> dict[int, float]:
    design, launches, rng = trial.design, trial.past_launches(), np.random.default_rng(0)
    metric, allowed = trial.panel.metric(design.primary), _satisfying(trial, where)
    pilot = np.flatnonzero(trial.is_pilot)
    errors: dict[int, list[float]] = {count: [] for count in store_counts}
    for launch in launches:
        past = Trial(trial.panel, design, launch)
        with suppress(CannotJudge):
            comparison = past.compare(metric)
            donors = comparison.donors
            for count in store_counts:
                if len(donors) - count < MIN_DONORS or allowed[donors].sum() < (1 + DONORS_PER_STORE) * count:
                    continue
                anywhere_allowed = Strata(np.ones(count, dtype=np.int64), allowed[donors].astype(np.int64))
                with suppress(CannotJudge):
                    strata = past.placebo_strata(comparison, pilot) if len(pilot) else anywhere_allowed
                    groups = strata.draw(GROUPS_PER_DESIGN // len(launches), rng)
                    ratios = comparison.outcome(design.method or "time_weights", groups).ratios()
                    errors[count].extend(log_error(ratios[~np.isnan(ratios)]))
    sds = {count: float(np.sqrt(np.mean(np.square(found)))) for count, found in errors.items() if found}
    return {count: sd for count, sd in sds.items() if sd > 0}


def _satisfying(trial: Trial, where: Constraints) -> Flags:
    allowed = np.ones(len(trial.panel.store_ids), dtype=bool)
    for name, values in where.items():
        held = trial.attribute(name)
        if unknown := sorted(set(values) - set(held)):
            known = ", ".join(np.unique(held)[:30])
            raise CannotJudge("unknown_attribute", f"No store has {name} '{unknown[0]}'. There are: {known}.")
        allowed &= np.isin(held, values)
    return allowed
