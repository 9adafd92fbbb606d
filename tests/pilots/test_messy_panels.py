"""Whatever the sales look like, a pilot ends in a result or a reason."""

from contextlib import suppress
from datetime import date

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from stats_py.pilots.judge import judge
from stats_py.pilots.panel import CannotJudge, Panel
from stats_py.pilots.trial import Trial
from stats_py.pilots.validation import validate
from tests.pilots.panels import design_at


@st.composite
def pilots(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    step = draw(st.sampled_from([1, 7]))
    stores, history = draw(st.sampled_from([40, 26, 7, 2])), draw(st.sampled_from([119, 63, 21, 7])) // step
    days = draw(st.sampled_from([28, 7, 1]))
    shape = (stores, history + draw(st.sampled_from([28, 7, 0])) // step)
    is_open = rng.random(shape) >= draw(st.sampled_from([0, 0.05, 0.5]))
    is_open[:, history:] &= rng.random((stores, 1)) >= draw(st.sampled_from([0, 0.3, 0.95]))
    series = {
        "turnover": rng.lognormal(5, draw(st.sampled_from([0.1, 3, 0])), shape),
        "receipts": rng.poisson(draw(st.sampled_from([50, 0.2, 0.02])), shape),
        "margin": rng.normal(draw(st.sampled_from([3, 0.3, -1])), 1, shape),
    }
    store_ids = np.array([f"{store:02}" for store in range(stores)])
    panel = Panel(
        store_ids,
        date(2025, 1, 6),
        step,
        {name: np.where(is_open, values, np.nan) for name, values in series.items()},
    )
    primary = draw(st.sampled_from([metric.name for metric in panel.metrics]))
    return panel, design_at(
        panel, history, days, store_ids[: draw(st.sampled_from([1, 2, 6]))], primary=primary
    )


@given(pilots())
def test_every_row_has_a_test_that_agrees_with_its_interval_or_a_reason(pilot):
    panel, design = pilot
    validation = None
    with suppress(CannotJudge):
        validation = validate(Trial(panel, design), runs=40)
    results = judge(panel, design, validation).results
    assert sum(row.verdict is not None for row in results) == 1
    for row in results:
        assert (row.reason is None) == np.isfinite(row.p_value)
        if np.isfinite(row.lift_low) and min(abs(row.lift_low), abs(row.lift_high)) > 1e-9:
            assert row.lift_low - 1e-9 <= row.lift <= row.lift_high + 1e-9
            assert (row.p_value <= design.alpha) == (row.lift_low * row.lift_high > 0)
