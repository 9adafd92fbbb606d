"""A 3 x 2 x 4 test of the buy button against a holdout. Colour and label matter; size does not."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from demo import write_feed

VISITORS = 60_000
START = np.datetime64("2025-04-07", "s")
DAY = 86_400
HOLDOUT_RATE, GRID_RATE = 0.10, 0.12
# factor -> level -> what it truly adds to the conversion rate
TRUE_EFFECTS = {
    "color": {"green": 0.015, "blue": 0.0, "grey": -0.015},
    "size": {"regular": 0.0, "large": 0.0},
    "label": {"Buy now": 0.018, "Add to basket": 0.0, "Get it": -0.004, "Continue": -0.014},
}


def write(folder: Path) -> None:
    random = np.random.default_rng(2026)
    ids = np.char.add("button-", np.arange(VISITORS).astype(str))
    is_holdout = random.random(VISITORS) < 0.2
    exposed_at = START + random.integers(14 * DAY, size=VISITORS)
    exposures = {
        "experiment": np.full(VISITORS, "button"),
        "variant": np.where(is_holdout, "holdout", "redesign"),
        "visitor_id": ids,
        "exposed_at": exposed_at,
    }
    rate = np.full(VISITORS, GRID_RATE)
    for factor, effects in TRUE_EFFECTS.items():
        level = random.integers(len(effects), size=VISITORS)
        exposures[factor] = pa.array(np.array(list(effects))[level], mask=is_holdout)
        rate += np.array(list(effects.values()))[level]
    write_feed(folder, "exposures", "button", pa.table(exposures))

    buys = random.random(VISITORS) < np.where(is_holdout, HOLDOUT_RATE, rate)
    purchases = {
        "visitor_id": ids[buys],
        "event_at": exposed_at[buys] + random.integers(1, 3_600, size=buys.sum()),
        "event_name": np.full(buys.sum(), "purchase"),
        "value": random.lognormal(3.6, 0.8, buys.sum()).round(2),
    }
    write_feed(folder, "events", "button", pa.table(purchases))
