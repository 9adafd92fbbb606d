from collections import defaultdict

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from tests.targeting.world import ACCOUNTS, CLIQUES, DAY, START


def account_totals(world, variant, until=START + 21 * DAY):
    """Revenue, members, orders and earlier revenue of each account, from the rows themselves."""
    members = defaultdict(list)
    for experiment, arm, visitor, at, account in world.exposures:
        if (experiment, arm) == ("accounts", variant) and account.startswith("account") and at < until:
            members[account].append((visitor, at))
    totals = []
    for people in members.values():
        assigned = min(at for _, at in people)
        after = [value for who, at in people for value in world.spend(who, at, min(at + 7 * DAY, until))]
        before = [value for who, _ in people for value in world.spend(who, assigned - 14 * DAY, assigned)]
        totals.append((sum(after), len(people), len(after), sum(before)))
    return np.array(totals).T


def linearised(y, w):
    ratio = y.sum() / w.sum()
    return ratio + (y - ratio * w) / w.mean()


@pytest.mark.parametrize(("metric", "denominator"), [("revenue", 1), ("order_size", 2)])
def test_the_account_is_the_unit(world, metric, denominator):
    control, treated = (account_totals(world, variant) for variant in "AB")
    row = world.workspace.row("experiment_results", experiment="accounts", metric=metric, variant="B")
    welch = stats.ttest_ind(
        *(linearised(arm[0], arm[denominator]) for arm in (treated, control)), equal_var=False
    )
    assert (row["units"], row["visitors"]) == (ACCOUNTS, treated[1].sum())
    assert row["mean"] == approx(treated[0].sum() / treated[denominator].sum())
    assert row["classic_p_value"] == approx(welch.pvalue)


@pytest.mark.parametrize("days", [3, 9, 16])
def test_the_trend_knows_only_the_members_and_orders_so_far(world, days):
    until = START + days * DAY
    control, treated = (account_totals(world, variant, until) for variant in "AB")
    date = (until - DAY).item().date()
    row = world.workspace.row(
        "daily_results", experiment="accounts", metric="revenue", variant="B", date=date
    )
    welch = stats.ttest_ind(linearised(*treated[:2]), linearised(*control[:2]), equal_var=False)
    assert (row["units"], row["visitors"]) == (treated.shape[1], treated[1].sum())
    assert row["mean"] == approx(treated[0].sum() / treated[1].sum())
    assert row["classic_p_value"] == approx(welch.pvalue)


def test_cuped_uses_what_the_account_spent_before_its_first_member_was_exposed(world):
    arms = [account_totals(world, variant) for variant in "AB"]
    earlier_mean = sum(arm[3].sum() for arm in arms) / sum(arm[1].sum() for arm in arms)
    y, x = [linearised(*arm[:2]) for arm in arms], [arm[3] - earlier_mean * arm[1] for arm in arms]
    slope = stats.linregress(
        *(np.concatenate([arm - arm.mean() for arm in values]) for values in (x, y))
    ).slope
    control, treated = (y[arm] - slope * x[arm] for arm in range(2))
    row = world.workspace.row("experiment_results", experiment="accounts", metric="revenue", variant="B")
    assert row["difference"] == approx(treated.mean() - control.mean())
    assert row["standard_error"] == approx(np.hypot(stats.sem(treated), stats.sem(control)))
    assert row["standard_error"] < 0.9 * np.hypot(*map(stats.sem, y))


def test_split_and_missing_clusters_are_left_out_and_counted(world):
    rows = world.workspace.query("select reason, visitors from exclusions where experiment = 'accounts'")
    assert {row["reason"]: row["visitors"] for row in rows} == {
        "cluster_in_several_variants": 2,
        "missing_cluster": 1,
    }


def test_a_cluster_is_assigned_at_its_first_exposure_though_that_member_is_left_out(world):
    windows = world.workspace.warehouse(
        "select assigned_at, opens_at from visitor_windows where experiment = 'teams'"
    )
    assert windows == [{"assigned_at": (START + DAY).item(), "opens_at": (START + 8 * DAY + 60).item()}] * 40
    assert world.workspace.row("experiment_health", experiment="teams", check_name="sample_ratio")["passed"]
    assert world.workspace.row("exclusions", experiment="teams", reason="not_triggered")["visitors"] == 40


def test_cliques_become_clusters_and_a_device_joins_its_person(world):
    rows = world.workspace.warehouse("select visitor_id, cluster_id from visitor_clusters")
    assert {row["visitor_id"]: row["cluster_id"] for row in rows} == {
        f"n{clique:03}-{member}": f"n{clique:03}-0" for clique in range(CLIQUES) for member in range(3)
    }
    summary = world.workspace.row("network_summary")
    assert (summary["edges"], summary["share_inside"], summary["clusters"]) == (3 * CLIQUES, 1, CLIQUES)
    assert (summary["repeated_rows"], summary["self_link_rows"]) == (2, 1)


def test_someone_without_edges_is_a_cluster_alone(world):
    row = world.workspace.row("experiment_results", experiment="friends", metric="revenue", variant="A")
    assert (row["units"], row["visitors"]) == (CLIQUES // 2 + 1, CLIQUES // 2 * 3 + 1)
