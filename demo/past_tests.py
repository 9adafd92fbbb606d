"""Totals of the shop's eighty earlier tests, from which the priors are fitted."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from demo import write_feed

TESTS = 80
TRUE_RATE_PRIOR = (30, 270)
TRUE_LIFT_SCALE = 0.05


def write(folder: Path) -> None:
    random = np.random.default_rng(2024)
    rows = []
    for test in range(TESTS):
        base_rate, visitors = random.beta(*TRUE_RATE_PRIOR), int(random.integers(2_000, 30_000))
        for arm in range(random.integers(2, 4)):
            rate = base_rate * np.exp(TRUE_LIFT_SCALE * random.standard_t(4) * (arm > 0))
            rows.append(
                {
                    "experiment": f"past_{test:02}",
                    "variant": "ABC"[arm],
                    "is_control": arm == 0,
                    "ended_at": (np.datetime64("2023-06-01", "s") + test * 7 * 86_400).item(),
                    "metric": "conversion",
                    "visitors": visitors,
                    "conversions": int(random.binomial(visitors, rate)),
                }
            )
    write_feed(folder, "history", "shop", pa.Table.from_pylist(rows))
