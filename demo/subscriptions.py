"""A subscription business: three and a half years of trials, six matured experiments and a recent one.

In `no_card_trial`, more trials start but two-year revenue falls.
"""

from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from demo import write_feed
from stats_py.expected_revenue.simulation import simulate_customers

DAY = 86_400
DATA_END = np.datetime64("2025-07-01", "s")
ENROLMENT_DAYS = 21
# first day, days, trials started outside any experiment
ORDINARY_TRIALS = (("2022-01-03", 271, 7000), ("2022-10-01", 1004, 2500))


@dataclass(frozen=True)
class Variant:
    trial_rate: float = 0.5
    engagement: float = 0.0
    loyalty: float = 0.0
    card_share: float = 0.5


# experiment -> start, visitors, control, treatment
EXPERIMENTS = {
    "no_card_trial": ("2022-11-07", 9000, Variant(0.45, card_share=1), Variant(0.56, -0.1, card_share=0)),
    "starter_templates": ("2022-12-05", 4500, Variant(), Variant(engagement=0.2)),
    "signup_button": ("2023-01-09", 4500, Variant(), Variant()),
    "single_sign_on": ("2023-02-06", 4500, Variant(), Variant(trial_rate=0.6)),
    "renewal_reminder": ("2023-03-06", 4500, Variant(), Variant(loyalty=-0.3)),
    "signup_survey": ("2023-04-03", 4500, Variant(), Variant(trial_rate=0.4, engagement=0.05)),
    "guided_setup": ("2025-06-02", 9000, Variant(), Variant(trial_rate=0.6, engagement=0.4)),
}


def write(folder: Path) -> None:
    random = np.random.default_rng(2026)

    def times(first_day: str, days: int, count: int) -> np.ndarray:
        return np.datetime64(first_day, "s") + random.integers(days * DAY, size=count)

    def ids(prefix: str, count: int) -> pa.Array:
        return pa.array([f"subscriber-{prefix}-{number}" for number in range(count)])

    events = [
        simulate_customers(random, count).events(ids(first_day, count), times(first_day, days, count))
        for first_day, days, count in ORDINARY_TRIALS
    ]
    exposures = []
    for name, (start, count, *variants) in EXPERIMENTS.items():
        visitors, exposed_at = ids(start, count), times(start, ENROLMENT_DAYS, count)
        arm = random.integers(2, size=count)
        trial_rate, *traits = np.array([astuple(variant) for variant in variants])[arm].T
        starts = np.flatnonzero(random.random(count) < trial_rate)
        customers = simulate_customers(random, len(starts), *(trait[starts] for trait in traits))
        events.append(customers.events(visitors.take(starts), exposed_at[starts] + 600))
        exposed = {
            "experiment": np.full(count, name),
            "variant": np.array(["current", "new"])[arm],
            "visitor_id": visitors,
            "exposed_at": exposed_at,
            "device": random.choice(["desktop", "mobile"], count),
        }
        exposures.append(pa.table(exposed))
    all_events = pa.concat_tables(events)
    write_feed(
        folder, "events", "subscriptions", all_events.filter(all_events["event_at"].to_numpy() < DATA_END)
    )
    write_feed(folder, "exposures", "subscriptions", pa.concat_tables(exposures))
