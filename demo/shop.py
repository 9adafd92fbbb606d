"""A shop's checkout test, in which one variant wins, one loses, and one wins on mobile alone."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from demo import write_feed

VISITORS = 60_000
START = np.datetime64("2025-03-01", "s")
DAY = 86_400
# variant -> true lift in conversion on (desktop, mobile)
TRUE_LIFTS = {
    "current": (0.0, 0.0),
    "no_coupon_field": (0.22, 0.22),
    "wallet_first": (0.0, 0.40),
    "progress_bar": (0.0, 0.0),
    "trust_badges": (0.02, 0.02),
    "forced_sign_up": (-0.25, -0.25),
}


def write(folder: Path) -> None:
    random = np.random.default_rng(2025)
    ids = np.char.add("shopper-", np.arange(VISITORS).astype(str))
    arm = random.integers(len(TRUE_LIFTS), size=VISITORS)
    is_mobile = random.random(VISITORS) < 0.5
    exposed_at = START + random.integers(28 * DAY, size=VISITORS)
    exposures = {
        "experiment": np.full(VISITORS, "checkout"),
        "variant": np.array(list(TRUE_LIFTS))[arm],
        "visitor_id": ids,
        "exposed_at": exposed_at,
        "device": np.where(is_mobile, "mobile", "desktop"),
    }
    write_feed(folder, "exposures", "shop", pa.table(exposures))

    rate = 0.1 * random.gamma(2, 0.5, VISITORS)  # keen buyers are keen before the test too
    lift = np.array(list(TRUE_LIFTS.values()))[arm, is_mobile.astype(int)]
    events = []
    for chance, direction in ((rate, -1), (rate * (1 + lift), 1)):
        buyers = np.flatnonzero(random.random(VISITORS) < chance)
        purchases = {
            "visitor_id": ids[buyers],
            "event_at": exposed_at[buyers] + direction * random.integers(1, 7 * DAY, size=len(buyers)),
            "event_name": np.full(len(buyers), "purchase"),
            "value": random.lognormal(3.6, 0.8, len(buyers)).round(2),
        }
        events.append(pa.table(purchases))
    write_feed(folder, "events", "shop", pa.concat_tables(events))
