"""Whatever the cells hold, the tables hold no NaN, give a reason for each gap, and ignore the row order."""

import math

import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from stats_py.tables.results import daily_results, experiment_results
from stats_py.tables.samples import moments_of
from stats_py.tables.segments import segment_results

SHAPES = {
    "zero": lambda rng, n: np.zeros(n),
    "constant": lambda rng, n: np.ones(n),
    "rare": lambda rng, n: rng.random(n) < 0.02,
    "common": lambda rng, n: rng.random(n) < 0.5,
    "signed": lambda rng, n: rng.normal(0, 1, n),
    "negative": lambda rng, n: -rng.lognormal(0, 1, n),
    "huge": lambda rng, n: rng.lognormal(0, 1, n) * 1e200,
    "infinite": lambda rng, n: np.full(n, np.inf),
}
shape = st.sampled_from(list(SHAPES))
place = st.tuples(st.sampled_from("ABC"), st.integers(0, 1))
cell = st.tuples(
    st.sampled_from([1, 2, 30, 400]), shape, st.sampled_from(["zero", "constant", "common"]), shape
)
options = st.fixed_dictionaries(
    {
        name: st.booleans()
        for name in ("cuped", "sequential", "is_final", "is_bandit", "is_clustered", "in_points")
    }
    | {"type": st.sampled_from(["sum", "ratio", "first"]), "role": st.sampled_from(["primary", "secondary"])}
    | {"planned_visitors": st.sampled_from([100, 10**9])}
)


@settings(max_examples=120)
@given(st.dictionaries(place, cell, min_size=1), options)
def test_every_gap_has_a_reason(tables, cells, options):
    rng, parts = np.random.default_rng(0), []
    for (variant, period), (units, *shapes) in cells.items():
        y, w, x = (SHAPES[name](rng, units) for name in shapes)
        with np.errstate(all="ignore"):
            moments = moments_of(y, x=x) if options["type"] == "sum" else moments_of(y * w, w, x)
        day = np.datetime64("2025-03-01")
        parts.append(
            tables.moments({variant: moments}, period=period, date=day, dimension="d", segment=str(period))
        )
    design = tables.design("ABC", **options)

    for build in (experiment_results, daily_results, segment_results):
        table = build(pa.concat_tables(parts), design)
        assert table == build(pa.concat_tables(parts[::-1]), design)
        for row in table.to_pylist():
            assert all(math.isfinite(value) for value in row.values() if isinstance(value, float))
            figures = ["mean", "adjusted_mean"]
            if not row["is_control"]:
                figures += ["lift", "lift_low", "difference_low", "p_value"]
            assert row["reason"] or all(row[name] is not None for name in figures), row
            if row["difference_low"] is not None:
                assert row["difference_low"] <= row["difference"] <= row["difference_high"]
                assert (row["p_value"] < 0.05) == (row["difference_low"] > 0 or row["difference_high"] < 0)
