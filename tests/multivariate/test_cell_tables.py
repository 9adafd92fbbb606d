import numpy as np
import pyarrow as pa
import pytest

from stats_py.multivariate.design import fractional_design
from stats_py.multivariate.space import Space
from stats_py.tables.cell_results import cell_results
from stats_py.tables.comparisons import Design
from stats_py.tables.factor_effects import factor_effects
from stats_py.tables.samples import METRIC_DEFAULTS, broadcast_table, moments_of_summary

KEYS = {"experiment": "e", "metric": "m"}


def tables(cells, means, units=1000, variance=1.0, **settings):
    """Return the cells by name, and the factor rows. A cell of None is the control, outside the grid."""
    levels = [None if cell is None else [str(level) for level in cell] for cell in cells]
    variants = np.array(["A" if cell is None else "B" for cell in cells], dtype=str)
    summary = moments_of_summary(units, np.array(means, dtype=float), variance, units)
    moments = broadcast_table(KEYS | {"variant": variants, "period": 0} | summary)
    moments = moments.append_column("levels", pa.array(levels, pa.list_(pa.string())))
    plan = {"experiment": "e", "variant": ["A", "B"], "position": [0, 1], "is_control": [True, False]}
    design = Design(broadcast_table(KEYS | METRIC_DEFAULTS | settings), broadcast_table(plan))
    facts = pa.table(
        {"experiment": ["e"], "factors": [list("abcdefghijkl"[: len(cells[0]) if cells else 2])]}
    )
    by_name = {row["cell"]: row for row in cell_results(moments, design, facts).to_pylist()}
    return by_name, factor_effects(moments, design, facts).to_pylist()


@pytest.mark.parametrize(("lower_is_better", "best"), [(False, "a=1, b=1"), (True, "a=0, b=0")])
def test_an_untested_cell_is_predicted_and_can_be_the_best(lower_is_better, best):
    cells, _ = tables([(0, 0), (0, 1), (1, 0), None], [10, 11, 12, 10], lower_is_better=lower_is_better)
    untested = cells["a=1, b=1"]
    assert (untested["is_tested"], untested["mean"], untested["lack_of_fit_reason"]) == (
        False,
        None,
        "saturated",
    )
    assert untested["predicted_high"] == pytest.approx(13 + 1.959964 * np.sqrt(3 / 1000))
    assert [(name, row["prob_best"]) for name, row in cells.items() if row["is_best"]] == [(best, 1)]
    assert cells["all_cells"]["lift"] == pytest.approx(0.1)
    assert cells["all_cells"]["verdict"] == ("worse" if lower_is_better else "better")


def test_a_model_that_does_not_fit_predicts_no_untested_cell():
    cells, _ = tables([(0, 0), (0, 1), (1, 0), (1, 1), (2, 0)], [0, 1, 1.5, 0, 1])
    assert (cells["a=2, b=1"]["predicted_mean"], cells["a=2, b=1"]["reason"]) == (None, "model_misfit")
    assert [name for name, row in cells.items() if row["is_best"]] == ["a=1, b=0"]


def test_an_effect_of_two_levels_is_the_t_test_of_their_difference():
    _, effects = tables([(0, 0), (0, 1), (1, 0), (1, 1)], [10, 10, 10.1, 10.1])
    row = next(row for row in effects if (row["factor"], row["level"]) == ("a", "1"))
    assert (row["effect"], row["standard_error"]) == pytest.approx((0.05, np.sqrt(1 / 4000)))
    assert row["classic_p_value"] == pytest.approx(0.0015654, rel=1e-3)
    assert row["p_value"] == pytest.approx(3 * row["classic_p_value"])
    assert 0 < row["effect_low"] < row["classic_effect_low"]


def test_a_huge_space_lists_only_tested_and_promising_cells():
    space = Space((4,) * 12)
    tested = fractional_design(space, 74, np.random.default_rng(0))
    cells, _ = tables(list(tested), (tested == 2).sum(axis=1) * 0.02)
    assert 74 < len(cells) <= 174
    assert [name for name, row in cells.items() if row["is_best"]] == [
        ", ".join(f"{f}=2" for f in "abcdefghijkl")
    ]


def test_visitors_who_lack_a_level_are_counted_apart():
    cells, effects = tables([(0, 0), (1, 0), (1, "unknown")], [1, 2, 9])
    assert (cells["unplaced"]["visitors"], cells["unplaced"]["reason"]) == (1000, "missing_level")
    assert [(row["level"], row["reason"]) for row in effects if row["factor"] == "b"] == [(None, "one_level")]


@pytest.mark.parametrize(
    ("units", "variance", "reason"),
    [(1, np.nan, "too_few_units"), (500, 0.0, "zero_variance"), (20, 1.0, "too_early")],
)
def test_thin_data_gives_a_reason_and_no_p_value(units, variance, reason):
    cells, effects = tables([(0, 0), (0, 1), (1, 0), (1, 1)], [1, 1, 1, 1], units, variance)
    assert {(row["p_value"], row["reason"]) for row in effects} == {(None, reason)}
    assert {row["reason"] for row in cells.values()} == {reason}


def test_a_test_with_no_visitor_yet_builds():
    cells, effects = tables([], [])
    assert not cells
    assert [row["reason"] for row in effects] == ["no_units"] * 2
