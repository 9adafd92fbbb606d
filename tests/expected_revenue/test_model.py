from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from stats_py.expected_revenue.calibration import Calibration
from stats_py.expected_revenue.diagnostics import population_stability, score_bins
from stats_py.expected_revenue.features import MAX_EVENT_SIGNALS, Encoding
from stats_py.expected_revenue.simulation import SEGMENTS, simulate_customers
from stats_py.expected_revenue.training import TooLittleHistory, train
from stats_py.expected_revenue.trials import Trials


@pytest.fixture(scope="module")
def history():
    return simulate_customers(np.random.default_rng(1), 20_000)


@pytest.fixture(scope="module")
def training(history):
    return train(history.trials(), history.revenue(), SEGMENTS)


@pytest.fixture(scope="module")
def newcomers():
    return simulate_customers(np.random.default_rng(2), 20_000)


def one_trial(signals, signal, day, value):
    rows = len(day)
    return Trials(
        np.array([["annual"]], dtype=object),
        signals,
        np.zeros(rows, dtype=int),
        np.array(signal),
        np.array(day),
        np.ones(rows),
        np.array(value, dtype=float),
    )


def test_features_are_running_summaries():
    trial = one_trial(("revenue",), [0, 0, 0], day=[2, 2, 6], value=[10, 5, -15])
    features = Encoding((("monthly", "annual"),), ("revenue",)).daily_features(trial, 7)[:, 0]
    # day, plan, events, value, events in the last three days, days since the last one
    assert features[1].tolist() == [1, 1, 0, 0, 0, 32767]
    assert features[2].tolist() == [2, 1, 2, 15, 2, 0]
    assert features[5].tolist() == [5, 1, 2, 15, 0, 3]
    assert features[7].tolist() == [7, 1, 3, 0, 1, 1]


def test_rare_events_make_way_but_a_users_feature_never_does():
    signals = (*(f"event:{number:03}" for number in range(MAX_EVENT_SIGNALS + 1)), "feature:rare")
    signal = [*range(len(signals)), *range(1, MAX_EVENT_SIGNALS + 1)]
    encoding = Encoding.learn(one_trial(signals, signal, [1] * len(signal), [0] * len(signal)))
    assert encoding.signals == signals[1:]


def test_a_cell_is_shrunk_towards_the_days_mean_residual():
    codes = np.repeat([[0], [1]], [200, 600], axis=0)
    residuals = np.repeat([[8.0], [0.0]], [200, 600], axis=0)
    offsets = Calibration.fit(codes, residuals).offsets(np.array([[0], [1], [-1]]))
    assert offsets[:, 0].tolist() == [(8 + 2) / 2, 2 / 4, 2]


@pytest.mark.parametrize("day", [1, 7, 45])
def test_total_on_unseen_cohorts_is_within_five_percent(training, newcomers, day):
    expected = training.model.score_on(newcomers.trials(), day)
    assert expected.sum() == pytest.approx(newcomers.revenue().sum(), rel=0.05)


def test_error_falls_with_trial_day(training):
    errors = [training.accuracy[day - 1].root_mean_squared_error for day in (1, 7, 14, 30, 45)]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < 0.7 * errors[0]


def test_calibrating_on_later_cohorts_follows_a_price_rise(history):
    revenue = history.revenue() * np.where(np.arange(20_000) < 12_000, 1, 1.3)
    day_seven = train(history.trials(), revenue, last_day=7).accuracy[6]
    assert day_seven.mean_expected_revenue == pytest.approx(day_seven.mean_actual_revenue, rel=0.05)


def test_later_events_leave_earlier_scores_unchanged(training, newcomers):
    trials = newcomers.trials().between(0, 500)
    later = trials.day > 10
    changed = replace(trials, events=trials.events + 3 * later, value=trials.value + 50 * later)
    before, after = training.model.score(trials), training.model.score(changed)
    assert_array_equal(before[:, :10], after[:, :10])
    assert (before[:, 10:] != after[:, 10:]).any()


def test_a_score_does_not_depend_on_what_is_scored_with_it(training, newcomers):
    trials = newcomers.trials().between(0, 1500)
    whole = training.model.score(trials)
    part = training.model.score(trials.between(990, 1010), first=5, last=9)
    assert_array_equal(part[:, 4:9], whole[990:1010, 4:9])
    assert np.isnan(np.delete(part, range(4, 9), axis=1)).all()


def test_an_unseen_segment_is_scored_like_the_rest(training, newcomers):
    trials = newcomers.trials().between(0, 3000)
    segments = trials.segments.copy()
    segments[:, SEGMENTS.index("region")] = "antarctica"
    unseen = training.model.score_on(replace(trials, segments=segments), 7)
    assert unseen.mean() == pytest.approx(training.model.score_on(trials, 7).mean(), rel=0.2)


def test_drivers_find_what_the_simulation_put_in(training):
    drivers = {driver.driver: driver for driver in training.drivers}
    assert training.drivers[0].driver == "event:app_opened"
    assert drivers["event:trial_cancelled"].daily_change < 0 < drivers["event:project_saved"].daily_change
    assert drivers["event:plan_switched"].error_increase == 0  # nobody has switched by day 7


@pytest.mark.parametrize(("count", "reason"), [(0, "no_mature_cohort"), (300, "too_few_payers")])
def test_too_little_history_gives_a_reason(history, count, reason):
    with pytest.raises(TooLittleHistory) as raised:
        train(history.trials().between(0, count), history.revenue()[:count])
    assert raised.value.reason == reason


def test_tied_scores_share_a_bin():
    bins = score_bins(np.repeat([1.0, 2.0], [70, 30]))
    assert (bins.edges, bins.trials) == ((1, 2), (70, 30, 0))


def test_population_stability_by_hand():
    index = population_stability(np.array([[74.5, 24.5], [49.5, 49.5]]), np.array([49.5, 49.5]))
    assert_allclose(index, [0.25 * np.log(1.5) - 0.25 * np.log(0.5), 0])
