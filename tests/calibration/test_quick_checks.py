import numpy as np
import pytest

from calibration import QUICK_RUNS, discover, false_positives, rate


@pytest.mark.parametrize(
    "check", [check for check in discover() if check.is_quick], ids=lambda check: check.name
)
def test_figures_are_within_their_bands(check):
    measurements = check.run(QUICK_RUNS)
    assert measurements
    assert [measured for measured in measurements if not measured.is_in_band(errors_allowed=3)] == []


def test_a_figure_outside_its_band_is_caught():
    assert not false_positives("", np.arange(10_000) < 610).is_in_band()
    assert not rate("", "power", np.arange(1000) < 700, low=0.76).is_in_band(errors_allowed=3)
    assert not rate("", "power", np.full(10, np.nan), low=0.76).is_in_band()
