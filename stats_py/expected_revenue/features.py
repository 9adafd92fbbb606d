"""Features as they were known at the end of each trial day."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stats_py.arrays import Ints
from stats_py.expected_revenue.trials import Trials

Features = NDArray[np.float32]

MAX_EVENT_SIGNALS = 50
MAX_LEVELS = 50
RECENT_DAYS = 3
EVENT_PREFIX = "event:"
SUMMARIES = ("events", "value", "recent_events", "days_since")
UNSEEN = -1


@dataclass(frozen=True)
class Encoding:
    """The columns that the trees see: the day, each segment, then each summary of each signal."""

    levels: tuple[tuple[str, ...], ...]
    signals: tuple[str, ...]

    @classmethod
    def learn(cls, trials: Trials) -> Self:
        """Keep the commonest levels and events, and every other signal that occurs."""
        levels = tuple(_commonest(Counter(column), MAX_LEVELS) for column in trials.segments.T)
        rows = np.bincount(trials.signal, minlength=len(trials.signals))
        seen = {name: int(count) for name, count in zip(trials.signals, rows, strict=True) if count}
        events = {name: count for name, count in seen.items() if name.startswith(EVENT_PREFIX)}
        return cls(levels, (*_commonest(events, MAX_EVENT_SIGNALS), *sorted(seen.keys() - events.keys())))

    @property
    def first_signal_column(self) -> int:
        return 1 + len(self.levels)

    @property
    def column_types(self) -> list[str]:
        """Whether each column is a quantity or a category."""
        return ["q"] + ["c"] * len(self.levels) + ["q"] * (len(SUMMARIES) * len(self.signals))

    def signal_columns(self, position: int) -> Ints:
        """Return the columns that summarise one signal, in the order of SUMMARIES."""
        return self.first_signal_column + position + len(self.signals) * np.arange(len(SUMMARIES))

    def segment_codes(self, trials: Trials) -> Ints:
        """Return each trial's levels as numbers, with UNSEEN for a level that was not kept."""
        codes = np.empty(trials.segments.shape, dtype=np.int64)
        for column, levels in enumerate(self.levels):
            code_of = {level: code for code, level in enumerate(levels)}
            codes[:, column] = [code_of.get(level, UNSEEN) for level in trials.segments[:, column]]
        return codes

    def daily_features(self, trials: Trials, last_day: int) -> Features:
        """Return features indexed by day (0 to `last_day`), trial and column.

        Each is a running summary along the days, so nothing that happens later can reach an earlier day.
        """
        position = {name: index for index, name in enumerate(self.signals)}
        signal = np.array([position.get(name, UNSEEN) for name in trials.signals], np.int64)[trials.signal]
        known = (signal != UNSEEN) & (trials.day <= last_day)
        shape = (last_day + 1, len(trials), len(self.signals))
        cell = np.ravel_multi_index((trials.day[known], trials.trial[known], signal[known]), shape)
        events, value = (
            np.bincount(cell, amounts[known], np.prod(shape)).reshape(shape).astype(np.float32)
            for amounts in (trials.events, trials.value)
        )

        days_since = np.where(events > 0, np.float32(0), np.float32(np.inf))
        for day in range(1, last_day + 1):
            events[day] += events[day - 1]
            value[day] += value[day - 1]
            np.minimum(days_since[day], days_since[day - 1] + 1, out=days_since[day])
        recent_events = events - events[np.maximum(np.arange(last_day + 1) - RECENT_DAYS, 0)]
        never = np.iinfo(np.int16).max

        codes = self.segment_codes(trials)
        fixed = np.empty((*shape[:2], self.first_signal_column), dtype=np.float32)
        fixed[..., 0] = np.arange(last_day + 1)[:, None]
        fixed[..., 1:] = np.where(codes == UNSEEN, np.nan, codes)
        return np.concatenate([fixed, events, value, recent_events, np.minimum(days_since, never)], axis=2)

    def features_on(self, trials: Trials, days: Ints) -> Features:
        """Return one row for each entry of `days`, which has a row of chosen days per trial."""
        rows = [
            self.daily_features(batch, int(days[place].max()))[days[place], np.arange(len(batch))[:, None]]
            for place, batch in trials.batches()
        ]
        return np.concatenate(rows).reshape(days.size, -1)


def _commonest(counts: dict[str, int], limit: int) -> tuple[str, ...]:
    return tuple(sorted(counts, key=lambda name: (-counts[name], name))[:limit])
