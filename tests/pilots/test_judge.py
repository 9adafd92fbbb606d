from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from stats_py.pilots.judge import judge
from stats_py.pilots.panel import Panel
from stats_py.pilots.simulate import inject, simulate_chain
from stats_py.pilots.tables import Judged, judgements_table
from stats_py.pilots.trial import Trial
from stats_py.pilots.validation import validate
from tests.pilots.panels import design_at, result_of

LAUNCH = 196
CHAIN = simulate_chain(np.random.default_rng(5), stores=200, days=LAUNCH + 28)
DESIGN = design_at(CHAIN, LAUNCH, 28, CHAIN.store_ids[:20])


def with_values(panel, where, value):
    series = {name: values.copy() for name, values in panel.series.items()}
    for values in series.values():
        values[where] = value
    return replace(panel, series=series)


def until(periods):
    return replace(CHAIN, series={name: values[:, :periods] for name, values in CHAIN.series.items()})


def failed(judgement):
    return {check.check_name: check.detail for check in judgement.health if not check.passed}


def the_verdict(judgement):
    [row] = [row for row in judgement.results if row.verdict]
    return row.verdict, row.reason


@pytest.fixture(scope="module")
def dearer():
    """Prices went up: more turnover from fewer customers, and less margin."""
    return judge(inject(CHAIN, DESIGN, turnover=0.05, receipts=-0.04, margin=-0.05), DESIGN)


def test_injected_lifts_are_found_and_average_check_is_their_ratio(dearer):
    truths = {"turnover": 0.05, "traffic": -0.04, "margin": -0.05, "average_check": 1.05 / 0.96 - 1}
    rows = {metric: result_of(dearer, metric) for metric in truths}
    for metric, truth in truths.items():
        assert rows[metric].lift_low < truth < rows[metric].lift_high
        assert rows[metric].bootstrap_low < rows[metric].lift < rows[metric].bootstrap_high
        assert (rows[metric].p_value, rows[metric].placebos) == (1 / 200, 199)
    assert 1 + rows["average_check"].lift == pytest.approx(
        (1 + rows["turnover"].lift) / (1 + rows["traffic"].lift)
    )
    assert the_verdict(dearer) == ("better", None)


def test_a_rise_that_costs_traffic_or_margin_is_flagged(dearer):
    assert set(failed(dearer)) == {"check_costs_traffic", "turnover_costs_margin", "not_validated"}
    all_up = judge(inject(CHAIN, DESIGN, turnover=0.05, receipts=0.02, margin=0.05), DESIGN)
    assert set(failed(all_up)) == {"not_validated"}


def test_the_days_add_up_to_the_result(dearer):
    days = [day for day in dearer.daily if day.metric == "turnover" and day.is_default]
    assert len(days) == 28
    assert sum(day.actual for day in days) == pytest.approx(
        1.05 * CHAIN.series["turnover"][:20, LAUNCH:].sum()
    )
    ratio = sum(day.actual for day in days) / sum(day.counterfactual for day in days)
    assert ratio - 1 == pytest.approx(result_of(dearer).lift)


def test_chain_totals_cover_what_a_roll_out_would_earn(dearer):
    totals = {row.estimator: row for row in dearer.extrapolation if row.metric == "turnover"}
    chain = CHAIN.series["turnover"][:, LAUNCH:].sum()
    assert totals["undiscounted"].baseline == pytest.approx(chain, rel=0.002)
    for row in totals["undiscounted"], totals["stratified"]:
        assert row.total_low < 0.05 * chain * row.chain_share < row.total_high
    discounted = totals["overlap_discounted"]
    assert discounted.total == pytest.approx(discounted.chain_share * totals["undiscounted"].total)


def test_a_pilot_of_the_largest_stores_speaks_only_for_them():
    largest = CHAIN.store_ids[np.argsort(CHAIN.series["turnover"][:, LAUNCH - 84 : LAUNCH].sum(axis=1))[-8:]]
    found = judge(CHAIN, design_at(CHAIN, LAUNCH, 28, largest, selection=("size",)))
    totals = {row.estimator: row for row in found.extrapolation if row.metric == "turnover"}
    assert totals["overlap_discounted"].chain_share == pytest.approx(0.2)
    assert totals["stratified"].baseline == totals["size_5"].baseline
    assert (totals["size_1"].reason, np.isnan(totals["size_1"].total)) == ("no_pilot_support", True)


def test_a_missing_day_is_reported_and_is_not_zero_sales():
    sales = [[100, 100, 102, 102], [200, 200, 204, 204], [100, 100, 110, 114], [200, 200, 208, np.nan]]
    panel = Panel(np.array(["C1", "C2", "P1", "P2"]), date(2025, 3, 1), 1, {"turnover": np.array(sales)})
    found = judge(panel, design_at(panel, 2, 2, ["P1", "P2"]))
    row = result_of(found, method="linearized")
    assert (row.difference, row.is_default, row.reason) == (7, True, "short_history")
    assert [(gap.store_id, gap.first_date, gap.last_date) for gap in found.gaps] == [
        ("P2", date(2025, 3, 4), date(2025, 3, 4))
    ]


def test_gaps_openings_and_closures_do_not_dilute_the_lift():
    panel = inject(CHAIN, DESIGN, turnover=0.1)
    for where in np.s_[:8, LAUNCH + 7 :], np.s_[10, : LAUNCH - 20], np.s_[11, 6::7], np.s_[50, 100:103]:
        panel = with_values(panel, where, np.nan)
    found = judge(panel, DESIGN)
    row = result_of(found)
    assert (row.stores, row.lift) == (19, pytest.approx(0.1, abs=0.015))
    assert {gap.store_id: (gap.kind, gap.missed_periods) for gap in found.gaps} == {
        **dict.fromkeys(CHAIN.store_ids[:8], ("closure", 21)),
        "s011": ("opening", LAUNCH - 20),
        "s051": ("gap", 3),
    }
    assert "s011 (incomplete_history)" in failed(found)["pilot_stores_left_out"]
    assert "s001 from 2024-07-22" in failed(found)["pilot_store_gaps"]


def test_a_win_that_rests_on_one_mistyped_amount_is_flagged():
    turnover = CHAIN.series["turnover"].copy()
    turnover[3, LAUNCH + 5] *= 100
    found = judge(replace(CHAIN, series={"turnover": turnover}), replace(DESIGN, stores=DESIGN.stores[:5]))
    assert "Without s004" in failed(found)["one_store_dominates"]


def test_stores_of_another_pilot_are_no_donors():
    other = replace(DESIGN, stores=tuple(CHAIN.store_ids[20:60]))
    design = replace(DESIGN, stores_in_other_pilots=frozenset(other.stores))
    disturbed = result_of(judge(inject(CHAIN, other, turnover=1.0), design))
    assert disturbed == result_of(judge(CHAIN, design))
    assert disturbed.donors == 140


NORTH = tuple(CHAIN.store_ids[CHAIN.attributes["region"] == "north"])


@pytest.mark.parametrize(
    ("panel", "changes", "expected"),
    [
        (until(LAUNCH - 30), {}, ("running", "not_started")),
        (until(LAUNCH + 27), {}, ("running", "not_ended")),
        (CHAIN, {"stores": ("s001", "typo")}, ("withheld", "unknown_store")),
        (CHAIN, {"primary": "profit"}, ("withheld", "unknown_metric")),
        (CHAIN, {"selection": ("climate",)}, ("withheld", "unknown_attribute")),
        (CHAIN, {"stores": tuple(CHAIN.store_ids[:51])}, ("withheld", "too_few_donors")),
        (CHAIN, {"stores": NORTH, "selection": None}, ("withheld", "too_few_placebos")),
        (CHAIN, {"start": CHAIN.date_of(55), "end": CHAIN.date_of(83)}, ("withheld", "short_history")),
        (CHAIN, {"start": date(2020, 1, 1), "end": date(2020, 2, 1)}, ("withheld", "no_history")),
        (with_values(CHAIN, np.s_[:20, LAUNCH:], np.nan), {}, ("withheld", "no_pilot_data")),
        (with_values(CHAIN, np.s_[20:, LAUNCH:], np.nan), {}, ("withheld", "no_pilot_data")),
        (with_values(CHAIN, np.s_[0], -5.0), {}, ("withheld", "non_positive_baseline")),
        (with_values(CHAIN, np.s_[:], 100.0), {}, ("withheld", "zero_variance")),
    ],
)
def test_what_cannot_be_tested_has_a_reason_and_no_p_value(panel, changes, expected):
    found = judge(panel, replace(DESIGN, **changes))
    assert the_verdict(found) == expected
    [rows] = judgements_table([Judged("pilot", DESIGN.start, DESIGN.end, 0.05, found, None)])[
        "results"
    ].to_pylist()
    assert [row["p_value"] for row in rows if row["verdict"]] == [None]


def test_validation_fails_the_store_day_test_and_picks_the_fewest_misses():
    validation = validate(Trial(CHAIN, DESIGN))
    checks = {check.method: check for check in validation.checks}
    assert checks["store_day_t_test"].type_1_error > 0.15
    assert not checks["store_day_t_test"].is_valid
    assert 0.02 <= checks["ridge"].type_1_error <= 0.08
    assert checks["ridge"].runs == 400
    assert checks[validation.method].type_2_error == min(
        c.type_2_error for c in checks.values() if c.is_valid
    )
    assert checks[validation.method].type_2_error < checks["nearest_levels"].type_2_low


def test_validation_never_sees_the_pilot_period():
    assert validate(Trial(inject(CHAIN, DESIGN, turnover=0.5), DESIGN)) == validate(
        Trial(until(LAUNCH), DESIGN)
    )


def test_stores_that_stand_out_without_any_change_get_no_verdict():
    turnover = CHAIN.series["turnover"].copy()
    turnover[:20] *= np.exp(0.004 * np.arange(LAUNCH + 28))
    growing = replace(CHAIN, series={"turnover": turnover})
    validation = validate(Trial(growing, DESIGN))
    found = judge(growing, DESIGN, validation)
    assert validation.method is None
    assert the_verdict(found) == ("withheld", "no_valid_method")
    assert "unstable_group" in failed(found)
