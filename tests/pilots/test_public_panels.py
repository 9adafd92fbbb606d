from dataclasses import replace

import pytest

from benchmarks.pilot_accuracy import INJECTED_LIFT, STUDIES, public_panel, run_study
from stats_py.pilots.judge import judge
from tests.pilots.panels import design_at, result_of


def test_synthetic_control_reproduces_the_geolift_example(reference_data):
    cities = public_panel(reference_data, "geolift")
    found = judge(cities, design_at(cities, 90, 15, ["chicago", "portland"]))
    row = result_of(found, method="synthetic_control")
    assert (round(row.lift, 3), round(row.difference, 3)) == (0.054, 155.556)
    weights = {match.control_store_id: match.weight for match in found.matches if match.method == row.method}
    published = {"cincinnati": 0.2272, "miami": 0.2028, "baton rouge": 0.1335}
    assert {city: round(weights[city], 4) for city in published} == published
    assert sum(weights.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("study", "variance_ratio"), list(zip(STUDIES, (0.6, 0.5), strict=True)), ids=["recruit", "walmart"]
)
def test_made_up_pilots_on_real_sales(reference_data, study, variance_ratio):
    study = replace(study, launches=study.launches[::2])
    found = run_study(public_panel(reference_data, study.panel), study, ("time_weights", "nearest_levels"))
    best, runs = found["time_weights"], len(study.launches) * study.runs_per_launch
    assert 0.02 <= best.false_positives <= 0.08
    assert best.mean_lift_found == pytest.approx(INJECTED_LIFT, abs=3 * best.error_sd / runs**0.5)
    assert (best.error_sd / found["nearest_levels"].error_sd) ** 2 < variance_ratio
