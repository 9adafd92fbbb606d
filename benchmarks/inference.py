"""Time the inference on moments shaped like the benchmark job's, and on many times as many.

python -m benchmarks.inference [SCALE ...]
"""

import importlib
import resource
import sys
import time

EXPERIMENTS, ARMS, METRICS, DAYS, SEGMENTS = 11, 3, 12, 35, 11


def time_tables(scale: int) -> tuple[int, float]:
    """Return the result rows, and the seconds that the three comparison tables took."""
    import numpy as np

    from stats_py.tables.comparisons import Design
    from stats_py.tables.results import daily_results, experiment_results
    from stats_py.tables.samples import METRIC_DEFAULTS, broadcast_table, moments_of_counts
    from stats_py.tables.segments import segment_results

    rng, variant = np.random.default_rng(0), np.array([f"variant_{i}" for i in range(ARMS)], dtype=object)
    experiment = np.array([f"experiment_{i}" for i in range(EXPERIMENTS * scale)], dtype=object)[:, None]
    metric = np.array([f"metric_{i}" for i in range(METRICS)], dtype=object)
    settings = {
        "type": np.where(np.arange(METRICS) < 4, "conversion", "sum"),
        "role": np.where(np.arange(METRICS) == 0, "primary", "secondary"),
        "sequential": True,
        "cuped": True,
    }
    plan = {"variant": variant, "position": np.arange(ARMS), "is_control": np.arange(ARMS) == 0}
    design = Design(
        broadcast_table({"experiment": experiment, "metric": metric, **METRIC_DEFAULTS, **settings}),
        broadcast_table({"experiment": experiment, **plan}),
    )

    def moments(units: np.ndarray, **slices: object) -> object:
        successes = rng.binomial(units[:, None], 0.1, (len(experiment), METRICS, len(units), ARMS))
        keys = {
            "experiment": experiment[..., None, None],
            "metric": metric[:, None, None],
            "variant": variant,
        }
        before = {"mean_x": 0.1, "cov_xx": 0.09, "cov_yx": 0.03}
        return broadcast_table(
            keys | {"period": 0} | slices | moments_of_counts(successes, units[:, None]) | before
        )

    day = np.arange(1, DAYS + 1)
    overall = moments(np.array([100_000]))
    daily = moments(3000 * day, date=np.datetime64("2025-03-01") + day[:, None])
    segments = moments(
        np.full(SEGMENTS, 9000), dimension="d", segment=np.arange(SEGMENTS).astype(str)[:, None]
    )

    started = time.perf_counter()
    trend = daily_results(daily, design)
    tables = trend, experiment_results(overall, design, trend), segment_results(segments, design)
    return sum(table.num_rows for table in tables), time.perf_counter() - started


def main() -> None:
    started = time.perf_counter()
    for name in ("results", "segments", "health", "experiments", "novelty"):
        importlib.import_module(f"stats_py.tables.{name}")
    print(f"imports, with numpy, Arrow and scipy.special: {time.perf_counter() - started:.2f} s")
    for scale in map(int, sys.argv[1:] or (1, 10, 100)):
        rows, seconds = time_tables(scale)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(f"{scale}x: {rows:,} rows in {seconds:.2f} s, peak {peak:.2f} GB")


if __name__ == "__main__":
    main()
