"""Training on the oldest matured cohorts, calibrating on later ones and evaluating on the latest."""

from dataclasses import dataclass

import numpy as np

from stats_py.arrays import Floats
from stats_py.expected_revenue.diagnostics import (
    Accuracy,
    Driver,
    ScoreBins,
    accuracy_by_day,
    rank_drivers,
    score_bins,
)
from stats_py.expected_revenue.model import RevenueModel
from stats_py.expected_revenue.trials import Trials

MIN_TRAINING_PAYERS = 100
MIN_CALIBRATION_PAYERS = 20
MAX_REFERENCE_TRIALS = 20_000


class TooLittleHistory(Exception):
    """No model can be trained yet. `reason` is a short code, and the message explains it."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


@dataclass(frozen=True)
class Training:
    """A calibrated model, and what was measured on trials that it never saw."""

    model: RevenueModel
    training_trials: int
    calibration_trials: int
    evaluation_trials: int
    accuracy: tuple[Accuracy, ...]
    drivers: tuple[Driver, ...]
    score_bins: tuple[ScoreBins, ...]


def train(
    trials: Trials,
    revenue: Floats,
    segment_names: tuple[str, ...] = (),
    last_day: int = 45,
    scoring_day: int = 7,
    usable_trials: int | None = None,
) -> Training:
    """Train on 60% of matured trials, which come oldest first, calibrate on 20% and evaluate on the rest.

    With `usable_trials`, training and calibration share no more than that many of the oldest, and
    evaluation takes no more than as many again.
    """
    seen = min(len(trials) * 4 // 5, len(trials) if usable_trials is None else usable_trials)
    fitted = seen * 3 // 4
    _require_history(revenue, fitted, seen)
    model = RevenueModel.fit(trials.between(0, fitted), revenue[:fitted], last_day)
    model = model.calibrated(trials.between(fitted, seen), revenue[fitted:seen])
    unseen, actual = trials.between(seen, 2 * seen), revenue[seen : 2 * seen]
    scores = model.score(unseen)
    return Training(
        model,
        training_trials=fitted,
        calibration_trials=seen - fitted,
        evaluation_trials=len(unseen),
        accuracy=accuracy_by_day(scores, actual),
        drivers=rank_drivers(model, unseen, scores, actual, segment_names, scoring_day),
        score_bins=tuple(score_bins(day) for day in scores[:MAX_REFERENCE_TRIALS].T),
    )


def _require_history(revenue: Floats, fitted: int, seen: int) -> None:
    if not len(revenue):
        raise TooLittleHistory(
            "no_mature_cohort", "No trial is as old as the horizon. Wait, or set a shorter horizon_days."
        )
    for use, amounts, needed in (
        ("training", revenue[:fitted], MIN_TRAINING_PAYERS),
        ("calibration", revenue[fitted:seen], MIN_CALIBRATION_PAYERS),
    ):
        payers = np.count_nonzero(amounts > 0)
        if payers < needed:
            raise TooLittleHistory(
                "too_few_payers", f"The matured trials for {use} hold {payers} payers; {needed} are needed."
            )
