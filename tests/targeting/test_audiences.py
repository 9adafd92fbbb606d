import numpy as np
import pytest
from pytest import approx

from tests.targeting.world import DAY, START

# metric -> a visitor's value and denominator, from the amounts of their orders
METRICS = {
    "revenue": lambda orders: (sum(orders), 1),
    "bought": lambda orders: (bool(orders), 1),
    "order_size": lambda orders: (sum(orders), len(orders)),
}


def test_visitors_who_did_not_belong_when_exposed_are_left_out(world):
    assert (
        world.workspace.row("exclusions", experiment="members_only", reason="not_in_audience")["visitors"]
        == 2
    )


@pytest.mark.parametrize("metric", METRICS)
def test_the_site_lift_is_the_audiences_gain_over_everyones_total(world, metric):
    def totals(entries):
        return np.sum([METRICS[metric](world.spend(who, at, at + 7 * DAY)) for who, at in entries], axis=0)

    tested = {
        who: (variant, at)
        for experiment, variant, who, at, _ in world.exposures
        if experiment == "members_only" and who not in ("late", "s1")
    }
    first_seen = {}
    for who, at, *_ in world.events:
        if START <= at < START + 14 * DAY and who not in tested:
            first_seen[who] = min(at, first_seen.get(who, at))
    control, treated = (
        totals((who, at) for who, (arm, at) in tested.items() if arm == each) for each in "AB"
    )
    gain = (treated[0] / treated[1] - control[0] / control[1]) * (control[1] + treated[1]) / 0.5
    site_total = totals(first_seen.items())[0] + control[0] / control[1] * (control[1] + treated[1])

    row = world.workspace.row("site_impact", metric=metric)
    assert (row["experiment"], row["variant"], row["eligible_visitors"]) == (
        "members_only",
        "B",
        2 * len(tested),
    )
    assert (row["total_difference"], row["site_total"]) == approx((gain, site_total))
    assert row["site_lift_low"] < row["site_lift"] == approx(gain / site_total)
