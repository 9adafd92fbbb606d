"""A test that looks like a win and is broken: its redirect loses Safari visitors who would not have bought."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from demo import write_feed

VISITORS, DAYS, RATE = 30_000, 14, 0.08
START = np.datetime64("2025-05-05", "s")
BUG_FROM_DAY = 4


def write(folder: Path) -> None:
    random = np.random.default_rng(505)
    seconds = random.integers(DAYS * 86_400 - 600, size=VISITORS)
    variant = random.choice(["old_page", "new_page"], VISITORS)
    browser = random.choice(["chrome", "safari", "firefox"], VISITORS, p=[0.55, 0.35, 0.1])
    buys = random.random(VISITORS) < RATE
    meets_bug = (variant == "new_page") & (browser == "safari") & (seconds >= BUG_FROM_DAY * 86_400)
    is_logged = buys | ~meets_bug | (random.random(VISITORS) < 0.3)

    ids = np.char.add("redirect-", np.arange(VISITORS).astype(str))
    exposures = {
        "experiment": np.full(VISITORS, "landing_redirect"),
        "variant": variant,
        "visitor_id": ids,
        "exposed_at": START + seconds,
        "browser": browser,
    }
    write_feed(folder, "exposures", "redirect", pa.table(exposures).filter(is_logged))
    orders = {
        "visitor_id": ids,
        "event_at": START + seconds + 300,
        "event_name": np.full(VISITORS, "purchase"),
        "value": random.lognormal(3.6, 0.8, VISITORS).round(2),
    }
    write_feed(folder, "events", "redirect", pa.table(orders).filter(buys))
