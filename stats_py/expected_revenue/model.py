"""Expected revenue = chance of paying x amount if paying, plus a calibration constant."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from stats_py.arrays import Floats, Ints
from stats_py.expected_revenue.calibration import Calibration
from stats_py.expected_revenue.features import Encoding, Features
from stats_py.expected_revenue.trees import Trees
from stats_py.expected_revenue.trials import Trials

# Each trial is shown to the trees on one day from each quarter of the scored days, on a square-root scale:
# scores change fastest in the first days, and neighbouring days add cost but little information.
DAYS_PER_TRIAL = 4


@dataclass(frozen=True)
class RevenueModel:
    """Everything needed to score a trial on days 1 to `last_day`."""

    encoding: Encoding
    pays: Trees
    amount: Trees
    calibration: Calibration

    @classmethod
    def fit(cls, trials: Trials, revenue: Floats, last_day: int) -> Self:
        """Fit the trees to each trial's revenue, net of refunds. The result is not yet calibrated."""
        encoding = Encoding.learn(trials)
        spread = np.arange(DAYS_PER_TRIAL) + np.random.default_rng(0).random((len(trials), DAYS_PER_TRIAL))
        days = 1 + (last_day * (spread / DAYS_PER_TRIAL) ** 2).astype(np.int64)
        features = encoding.features_on(trials, days)
        label = np.repeat(revenue, DAYS_PER_TRIAL)
        paid = label > 0
        return cls(
            encoding,
            Trees.fit(features, encoding.column_types, paid, "binary:logistic"),
            Trees.fit(features[paid], encoding.column_types, label[paid], "reg:gamma"),
            Calibration((0.0,) * last_day, (), ()),
        )

    def calibrated(self, trials: Trials, revenue: Floats) -> Self:
        """Return the model corrected by its errors on trials that it was not fitted to."""
        codes = self.encoding.segment_codes(trials)
        uncorrected = self.score(trials) - self.calibration.offsets(codes)
        return replace(self, calibration=Calibration.fit(codes, revenue[:, None] - uncorrected))

    @property
    def last_day(self) -> int:
        return len(self.calibration.overall)

    def predict(self, features: Features) -> Floats:
        """Return expected revenue before calibration."""
        return self.pays.predict(features) * self.amount.predict(features)

    def score(self, trials: Trials, first: Ints | int = 1, last: Ints | int | None = None) -> Floats:
        """Return expected revenue by trial and day (column 0 is day 1), NaN outside `first` to `last`.

        A score can be slightly negative: clipping it at 0 would undo the calibration of totals.
        """
        first = np.broadcast_to(first, len(trials))
        last = np.broadcast_to(self.last_day if last is None else last, len(trials))
        days = np.arange(1, self.last_day + 1)
        scores = np.full((len(trials), self.last_day), np.nan)
        for place, batch in trials.batches():
            trial, column = np.nonzero((days >= first[place, None]) & (days <= last[place, None]))
            if len(trial):
                features = self.encoding.daily_features(batch, int(column.max()) + 1)[column + 1, trial]
                offsets = self.calibration.offsets(self.encoding.segment_codes(batch))
                scores[place][trial, column] = self.predict(features) + offsets[trial, column]
        return scores

    def score_on(self, trials: Trials, day: int) -> Floats:
        """Return each trial's expected revenue as known at the end of one day."""
        return self.score(trials, day, day)[:, day - 1]
