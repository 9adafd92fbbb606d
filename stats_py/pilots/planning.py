"""Before a pilot: the effect-error table, and a proposal of stores."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np
from scipy import special

from stats_py.arrays import Flags, Floats, Ints
from stats_py.pilots.panel import CannotJudge, Design, Panel
from stats_py.pilots.placebos import placebo_count
from stats_py.pilots.power import Runs, error_sd, lifts_found
from stats_py.pilots.trial import DONORS_PER_STORE, MIN_DONORS, Trial

ERROR_RATES = (0.01, 0.05, 0.1, 0.2)
MIN_RUNS = 400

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
    """Return the lift that a two-sided z test at `alpha` misses with probability `beta`."""
    return (special.ndtri(1 - alpha / 2) + special.ndtri(1 - beta)) * error_sd


def effect_error_table(
    panel: Panel,
    design: Design,
    store_counts: Sequence[int],
    durations: Sequence[int],
    where: Constraints,
    error_rates: Sequence[float] = ERROR_RATES,
) -> list[Option]:
    """Test made-up pilots on history, for each count of stores and duration in weeks.

    `design` gives the start, metric, method and the stores that are taken; the groups resemble its stores, or
    else those that would be proposed. Sizes that the chain or its history cannot support are left out.
    """
    if not design.stores:
        design = replace(design, selection=proposed_selection(where))
    options = []
    for weeks in durations:
        trial = Trial(panel, replace(design, end=design.start + timedelta(weeks=weeks)))
        recent = trial.compare(panel.metric(design.primary)).series[0].window.values[:, trial.recent]
        variation = float(recent.std() / recent.mean())
        for stores, launches in _past_runs(trial, store_counts, where).items():
            if not (sd := error_sd(launches)) > 0:
                continue
            # The textbook's 2 (z + z)^2 (cv / lift)^2, in which the z cancel.
            classic = 2 * (variation / sd) ** 2
            options += [
                Option(stores, weeks, alpha, beta, sd, lift, classic)
                for alpha in error_rates
                for beta, lift in zip(error_rates, lifts_found(launches, alpha, error_rates), strict=True)
                if lift is not None
            ]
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


def proposed_selection(where: Constraints) -> tuple[str, ...]:
    """Return the attributes that `propose_stores` draws by."""
    return tuple(dict.fromkeys([*where, "size"]))


def _past_runs(trial: Trial, store_counts: Sequence[int], where: Constraints) -> dict[int, list[Runs]]:
    design, launches, rng = trial.design, trial.past_launches(), np.random.default_rng(0)
    metric, allowed = trial.panel.metric(design.primary), _satisfying(trial, where)
    pilots: dict[int, Ints] = {}
    for count in store_counts:
        with suppress(CannotJudge):
            stores = (
                trial.is_pilot if design.stores else trial.panel.among(propose_stores(trial, count, where))
            )
            pilots[count] = np.flatnonzero(stores)
    runs: dict[int, list[Runs]] = {count: [] for count in pilots}
    for launch in launches:
        past = Trial(trial.panel, design, launch)
        with suppress(CannotJudge):
            comparison = past.compare(metric)
            donors = comparison.donors
            groups = max(placebo_count(design.alpha) + 1, MIN_RUNS // len(launches))
            for count, pilot in pilots.items():
                if len(donors) - count < MIN_DONORS or allowed[donors].sum() < (1 + DONORS_PER_STORE) * count:
                    continue
                with suppress(CannotJudge):
                    strata = past.placebo_strata(comparison, pilot, trusted=not design.stores)
                    placebos = strata.draw(groups, rng)
                    outcome = comparison.outcome(design.method or "time_weights", placebos)
                    runs[count].append(Runs.among(placebos, outcome, MIN_RUNS))
    return runs


def _satisfying(trial: Trial, where: Constraints) -> Flags:
    allowed = np.ones(len(trial.panel.store_ids), dtype=bool)
    for name, values in where.items():
        held = trial.attribute(name)
        if unknown := sorted(set(values) - set(held)):
            known = ", ".join(np.unique(held)[:30])
            raise CannotJudge("unknown_attribute", f"No store has {name} '{unknown[0]}'. There are: {known}.")
        allowed &= np.isin(held, values)
    return allowed
