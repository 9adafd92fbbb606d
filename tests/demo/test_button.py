import pytest

from demo.button import GRID_RATE, HOLDOUT_RATE, TRUE_EFFECTS


@pytest.mark.parametrize(("factor", "matters"), [("color", True), ("size", False), ("label", True)])
def test_the_planted_effects_are_recovered(demo, factor, matters):
    for level, truth in TRUE_EFFECTS[factor].items():
        row = demo.row("factor_effects", experiment="button", factor=factor, level=level)
        assert row["effect_low"] < truth < row["effect_high"]
        assert (row["p_value"] < 0.05) == matters


def test_the_best_button_is_found_and_the_grid_beats_the_holdout(demo):
    best = demo.row("cell_results", experiment="button", is_best=True)
    assert "color=green" in best["cell"] and "label=Buy now" in best["cell"]
    grid = demo.row("cell_results", experiment="button", kind="all_cells")
    assert 0 < grid["lift_low"] < GRID_RATE / HOLDOUT_RATE - 1 < grid["lift_high"]
