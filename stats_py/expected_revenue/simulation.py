"""A made-up subscription business, for the demo, the benchmark and checks of the method.

A trial lasts 14 days. A hidden engagement drives what a customer does in it, whether they pay, and how long
they stay. Plans are monthly or annual, prices vary by region, and there are refunds and plan switches.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.special import expit

from stats_py.arrays import Flags, Floats, Ints
from stats_py.expected_revenue.features import EVENT_PREFIX
from stats_py.expected_revenue.trials import Trials
from stats_py.groups import expand, group_sum

TRIAL_DAYS = 14
HORIZON_DAYS = 730
MONTHLY_PRICE = 14.0
ANNUAL_PRICE = 120.0
PRICE_LEVELS = {"americas": 1.0, "europe": 1.1, "asia": 0.7}
SEGMENTS = ("trial_type", "plan", "region")
EVENTS = ("app_opened", "project_saved", "trial_cancelled", "plan_switched", "payment", "refund")


@dataclass(frozen=True)
class Customers:
    """Customers who started a trial, and their events sorted by customer."""

    segments: NDArray[np.object_]
    customer: Ints
    event: Ints  # position in EVENTS
    age_days: Floats
    value: Floats  # negative for a refund

    def revenue(self, days: float = HORIZON_DAYS) -> Floats:
        """Return each customer's payments less refunds in their first days."""
        return group_sum(self.value * (self.age_days < days), self.customer, len(self.segments))

    def trials(self) -> Trials:
        """Return the events as the model takes them."""
        signals = (*(EVENT_PREFIX + name for name in EVENTS[:-2]), "revenue")
        signal = np.minimum(self.event, signals.index("revenue"))
        day = self.age_days.astype(np.int64) + 1
        return Trials(self.segments, signals, self.customer, signal, day, np.ones(len(day)), self.value)

    def events(self, visitor_ids: pa.Array, started_at: NDArray[np.datetime64]) -> pa.Table:
        """Return an events feed, with a `trial_start` for each customer that carries the segments."""
        starts = {
            "visitor_id": visitor_ids,
            "event_at": started_at.astype("datetime64[us]"),
            "event_name": pa.repeat("trial_start", len(started_at)),
            **{
                name: pa.array(level, pa.string())
                for name, level in zip(SEGMENTS, self.segments.T, strict=True)
            },
        }
        later = {
            "visitor_id": visitor_ids.take(self.customer),
            "event_at": starts["event_at"][self.customer] + (self.age_days * 86400).astype("timedelta64[s]"),
            "event_name": pa.array(EVENTS).take(self.event),
            "value": pa.array(np.abs(self.value), mask=self.value == 0),
        }
        return pa.concat_tables([pa.table(starts), pa.table(later)], promote_options="default")


def simulate_customers(
    rng: np.random.Generator,
    count: int,
    engagement: Floats | float = 0.0,
    loyalty: Floats | float = 0.0,
    card_share: Floats | float = 0.5,
) -> Customers:
    """Simulate trials. A change in `engagement` shows in the first days; one in `loyalty` only later."""
    keen = rng.normal(engagement, 1, count)
    has_card = rng.random(count) < card_share
    is_annual = rng.random(count) < 0.3
    region = rng.choice(len(PRICE_LEVELS), count, p=[0.45, 0.35, 0.2])
    pays = rng.random(count) < expit(-2 + 1.6 * keen + 2.4 * has_card)
    refunded = pays & (rng.random(count) < expit(-2.4 - 0.5 * keen))
    switches = pays & ~refunded & ~is_annual & (rng.random(count) < expit(-2.4 + 0.5 * keen))
    cancels = ~pays & (rng.random(count) < 0.45)

    renews_year = rng.random(count) < expit(0.1 + 0.6 * keen + loyalty)
    years = np.where(refunded, 1, 1 + renews_year) * (pays & (is_annual | switches))
    months = np.minimum(rng.geometric(expit(-2.0 - 0.5 * keen - loyalty)), 24)
    months = np.where(refunded | switches, 1, months) * (pays & ~is_annual)
    price_level = np.array(list(PRICE_LEVELS.values()))[region]
    first_price = price_level * np.where(is_annual, ANNUAL_PRICE, MONTHLY_PRICE)
    paid_days = np.where(refunded, 0, np.minimum(30 * months + 365 * years, 90 - TRIAL_DAYS))

    def scattered(
        name: str, times: Ints | Flags, start: float, span: Floats | float, value: Floats | float = 0.0
    ) -> Floats:
        who = np.repeat(np.arange(count), times)
        age = start + np.broadcast_to(span, count)[who] * rng.random(len(who)) ** 1.5
        return _event_rows(name, who, age, np.broadcast_to(value, count)[who])

    def billed(times: Ints, start: Floats, every: float, price: float) -> Floats:
        who, earlier = expand(times)
        return _event_rows("payment", who, start[who] + every * earlier, price * price_level[who])

    trial_end = np.full(count, float(TRIAL_DAYS))
    blocks = [
        scattered("app_opened", rng.poisson(np.exp(1.3 + 0.7 * keen)), 0, TRIAL_DAYS),
        scattered("project_saved", rng.poisson(np.exp(-0.1 + 0.9 * keen)), 0, TRIAL_DAYS),
        scattered("trial_cancelled", cancels, 0, TRIAL_DAYS),
        scattered("app_opened", rng.poisson(paid_days * np.exp(-3 + 0.5 * keen)), TRIAL_DAYS, paid_days),
        scattered("refund", refunded, TRIAL_DAYS + 1, 25, -first_price),
        scattered("plan_switched", switches, TRIAL_DAYS + 1, 25),
        billed(months, trial_end, 30, MONTHLY_PRICE),
        billed(years, trial_end + 30 * switches, 365, ANNUAL_PRICE),
    ]
    rows = np.concatenate(blocks, axis=1)
    customer, event, age_days, value = rows[:, np.argsort(rows[0], kind="stable")]
    levels = ((["no_card", "card"], has_card), (["monthly", "annual"], is_annual), ([*PRICE_LEVELS], region))
    segments = np.column_stack([np.array(names, object)[code.astype(int)] for names, code in levels])
    return Customers(segments, customer.astype(np.int64), event.astype(np.int64), age_days, value.round(2))


def _event_rows(name: str, customer: Ints, age_days: Floats, value: Floats) -> Floats:
    return np.array([customer, np.full(len(customer), EVENTS.index(name)), age_days, value])
