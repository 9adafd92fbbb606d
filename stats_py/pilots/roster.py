"""Who took part in a pilot: each store's role, its absences, and the matches."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import numpy as np

from stats_py.missing import first_reason
from stats_py.pilots.comparison import Comparison
from stats_py.pilots.gaps import find_gaps
from stats_py.pilots.methods.neighbours import Neighbours
from stats_py.pilots.methods.synthetic_control import SyntheticControl
from stats_py.pilots.trial import Trial


@dataclass(frozen=True)
class Store:
    store_id: str
    is_pilot_store: bool
    is_used: bool
    size: int | None
    reason: str | None


@dataclass(frozen=True)
class Gap:
    store_id: str
    is_pilot_store: bool
    kind: str
    first_date: date
    last_date: date
    missed_periods: int
    is_during_pilot: bool


@dataclass(frozen=True)
class Match:
    """A synthetic control serves the whole pilot, so its rows have no `store_id`."""

    method: str
    store_id: str | None
    control_store_id: str
    weight: float
    distance: float = np.nan


def list_stores(trial: Trial, primary: Comparison | None) -> list[Store]:
    """Return every store of the chain, with the reason if the primary metric leaves it out."""
    has_baseline = np.full(len(trial.is_open), primary is None)
    if primary:
        has_baseline[primary.donors] = has_baseline[primary.pilot] = True
    reasons = first_reason(
        {
            "no_history": trial.size_bins < 0,
            "incomplete_history": ~trial.has_history,
            "in_other_pilot": trial.is_elsewhere & ~trial.is_listed,
            "non_positive_baseline": ~has_baseline,
        }
    )
    columns = (trial.panel.store_ids, trial.is_listed, trial.size_bins + 1, reasons)
    return [
        Store(store_id, is_listed, reason is None, size or None, reason)
        for store_id, is_listed, size, reason in zip(*(column.tolist() for column in columns), strict=True)
    ]


def list_gaps(trial: Trial) -> list[Gap]:
    """Return every absence from the start of the fitted history to the end of the pilot or of the data."""
    first_period = trial.launch - trial.history
    held = np.s_[:, : trial.panel.periods - first_period]
    gaps = find_gaps(trial.is_open[held], trial.usual[held])
    dates = [trial.panel.date_of(first_period + period) for period in range(trial.is_open.shape[1])]
    store_ids, is_listed = trial.panel.store_ids.tolist(), trial.is_listed.tolist()
    return [
        Gap(
            store_ids[store], is_listed[store], kind, dates[first], dates[last], missed, last >= trial.history
        )
        for store, first, last, missed, kind in zip(*(column.tolist() for column in gaps), strict=True)
    ]


def list_matches(trial: Trial, comparison: Comparison) -> Iterator[Match]:
    store_ids = trial.panel.store_ids[np.concatenate([comparison.donors, comparison.pilot])].tolist()
    group = comparison.pilot_group
    for method in trial.methods():
        fitted = comparison.series[0].fitted(method)
        if isinstance(fitted, Neighbours):
            matches = fitted.matches(group)[0]
            for store, match, distance in zip(
                group[0], matches, fitted.distances(group[0], matches), strict=True
            ):
                yield Match(method, store_ids[store], store_ids[match], 1.0, distance)
        elif isinstance(fitted, SyntheticControl):
            for donor, weight in zip(*fitted.weights(group)[0], strict=True):
                if weight > 1e-9:
                    yield Match(method, None, store_ids[donor], weight)
