"""Real customers of the CDNOW shop (Fader and Hardie): spend after day 30, up to a year, from the first 30.

All began within 84 days, so holding out the latest fifth is a retrospective split.
"""

import duckdb
import numpy as np
import pytest

from stats_py.expected_revenue.training import train
from stats_py.expected_revenue.trials import Trials

SCORING_DAY = 30


@pytest.fixture(scope="module")
def held_out(reference_data):
    customer, day, _, dollars = np.loadtxt(
        reference_data / "cdnow/CDNOW_master.txt.gz", skiprows=1, unpack=True
    )
    purchases = {"customer": customer, "day": day, "dollars": dollars}  # noqa: F841
    trial, day, dollars = (
        duckdb.sql("""
            with dated as (
                select
                    customer,
                    dollars,
                    strptime(day::int::text, '%Y%m%d')::date as bought_on,
                    min(bought_on) over (partition by customer) as began_on
                from purchases
            )
            select dense_rank() over (order by began_on, customer) - 1, bought_on - began_on + 1, dollars
            from dated
            order by all
        """)
        .fetchnumpy()
        .values()
    )
    early = np.bincount(trial, dollars * (day <= SCORING_DAY))
    later = np.bincount(trial, dollars * ((day > SCORING_DAY) & (day <= 365)))
    assert len(later) == 23_570
    no_segments = np.empty((len(later), 0), dtype=object)
    trials = Trials(no_segments, ("revenue",), trial, np.zeros_like(trial), day, np.ones(len(day)), dollars)

    training = train(trials, later, last_day=SCORING_DAY, scoring_day=SCORING_DAY)
    seen = len(trials) - training.evaluation_trials
    predicted = training.model.score_on(trials.between(seen, len(trials)), SCORING_DAY)
    scaled_up = early[seen:] * later[:seen].sum() / early[:seen].sum()
    return later[seen:], predicted, scaled_up


def test_the_interval_of_actual_over_predicted_covers_one(held_out):
    actual, predicted, _ = held_out
    ratio = actual.sum() / predicted.sum()
    margin = 1.96 * np.std(actual - ratio * predicted, ddof=1) / predicted.mean() / np.sqrt(len(actual))
    assert abs(ratio - 1) < margin < 0.1


@pytest.mark.parametrize("power", [1, 2])
def test_the_error_per_customer_is_lower_than_from_scaling_up_early_spend(held_out, power):
    actual, predicted, scaled_up = held_out
    assert np.mean(np.abs(actual - predicted) ** power) < np.mean(np.abs(actual - scaled_up) ** power)
