"""Bandits over two days of real builds, with a flag service that follows results/allocations.json."""

import json
import shutil
from itertools import product

import numpy as np
import pytest

from liftwell.errors import InputError
from tests.workspaces import Results, Workspace, assert_same_results

# experiment -> device -> each variant's conversion rate
RATES = {
    "retiring": {"mobile": (0.3, 0.4, 0.05), "desktop": (0.3, 0.4, 0.05)},
    "personal": {"mobile": (0.5, 0.7, 0.5), "desktop": (0.1, 0.1, 0.3)},
    "spending": {"mobile": (0.3, 0.3, 0.5), "desktop": (0.3, 0.3, 0.5)},
    "sparse": {"mobile": (0.0, 0.002, 0.0)},
}

# day -> visitors of each tier. The commonest of the first day is only third by the second.
TIERS = {1: {1: 90, 2: 12} | dict.fromkeys(range(3, 14), 6), 2: {2: 120, 3: 120}}


def flags(workspace):
    return json.loads((workspace.root / "results/allocations.json").read_text())["experiments"]


def logs(workspace):
    return {path.name: path.read_text() for path in (workspace.root / "allocations").iterdir()}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    workspace, random = Workspace(tmp_path_factory.mktemp("bandits")), np.random.default_rng(0)
    workspace.metric("bought", type="conversion")
    workspace.metric("spend", type="sum")
    workspace.metric("per_item", columns="1 / value as value", type="sum", listed_only=True)
    common = {
        "end": None,
        "variants": dict.fromkeys("ABC", 1),
        "metrics": {"primary": "bought", "secondary": "spend"},
    }
    workspace.experiment("retiring", bandit={"floor": "20%"}, window_days=0.25, **common)
    workspace.experiment(
        "personal", bandit={"segment": "device", "retire": False}, segments=["device"], **common
    )
    workspace.experiment("spending", bandit={"metric": "spend"}, **common)
    workspace.experiment("sparse", bandit={}, **common)
    by_tier = {"bandit": {"segment": "tier"}, "segments": ["tier"], "max_segment_values": 2}
    workspace.experiment("tiered", **by_tier, **common)
    workspace.experiment("lost", bandit={}, **common)
    workspace.experiment("grown", bandit={}, **common)
    by_device = {"bandit": {"segment": "device", "retire": False}, "segments": ["device"]}
    workspace.experiment("infinite", **by_device, **common | {"metrics": {"primary": "per_item"}})
    exposures, events = [], []
    for day in (1, 2):
        for name, devices in RATES.items():
            for device, rates in devices.items():
                split = flags(workspace)[name]["schedule"][-1] if day > 1 else None
                weights = (
                    split["segments"].get(device, split["weights"]) if split else dict.fromkeys("ABC", 1 / 3)
                )
                for arm in random.choice(3, 1500, p=[weights[variant] for variant in "ABC"]):
                    exposures.append((name, "ABC"[arm], len(exposures), f"2025-03-0{day} 10:00", device, 0))
                    if random.random() < rates[arm]:
                        events.append(
                            (exposures[-1][2], f"2025-03-0{day} 11:00", "purchase", random.lognormal())
                        )
        exposures += [
            ("tiered", "ABC"[i % 3], f"{day} {tier} {i}", f"2025-03-0{day} 10:00", "", tier)
            for tier, visitors in TIERS[day].items()
            for i in range(visitors)
        ]
        # On the second day these gain an infinite value, lose their exposures, and gain a variant.
        for name, i in product(("infinite", "lost", "grown"), range(1500) if day == 1 else ()):
            exposures.append((name, "ABC"[i % 3], f"{name} {i}", "2025-03-01 10:00", "mobile", 0))
            if i // 3 < (150, 250, 25)[i % 3]:
                events.append((f"{name} {i}", "2025-03-01 11:00", "purchase", 1))
        if day == 2:
            exposures.append(("infinite", "B", "free", "2025-03-02 10:00", "mobile", 0))
            events.append(("free", "2025-03-02 11:00", "purchase", 0))
            exposures = [row for row in exposures if row[0] != "lost"]
            workspace.experiment("grown", bandit={}, **common | {"variants": dict.fromkeys("ABCD", 1)})
        workspace.write_rows(
            "data/exposures.csv", "experiment variant visitor_id exposed_at device tier", exposures
        )
        workspace.write_rows("data/events.csv", "visitor_id event_at event_name value", events)
        workspace.configure(as_of=f"2025-03-0{day + 1}")
        workspace.build()
    return workspace


def weights(workspace, experiment, segment=None):
    return [
        workspace.row("allocations", experiment=experiment, segment=segment, variant=v)["weight"]
        for v in "ABC"
    ]


def test_the_loser_is_retired_and_the_control_keeps_the_floor(built):
    assert weights(built, "retiring") == pytest.approx([0.1, 0.9, 0], abs=1e-3)
    assert built.row("allocations", experiment="retiring", variant="C")["is_retired"]
    # On the second day an even split would have earned 0.25 a visitor, and the bandit 0.39.
    [total] = built.query("select sum(regret_avoided) as gain from allocations where experiment = 'retiring'")
    assert total["gain"] == pytest.approx(3000 * 0.14, rel=0.2)


def test_revenue_moves_traffic_and_thin_data_does_not(built):
    assert weights(built, "spending")[2] > 0.9
    assert weights(built, "sparse") == pytest.approx([1 / 3] * 3)
    assert built.row("allocations", experiment="sparse", variant="A")["reason"] == "too_early"


@pytest.mark.parametrize("name", ["infinite", "lost"])
def test_broken_data_freezes_the_weights(built, name):
    [split] = flags(built)[name]["schedule"]
    assert split["starts_at"] == "2025-03-02T00:00:00Z"
    assert split["weights"]["B"] > 0.9
    rows = built.query("select variant, weight, reason from allocations where experiment = ?", name)
    assert sorted(tuple(row.values()) for row in rows) == [
        (variant, weight, "withheld") for variant, weight in split["weights"].items()
    ]


def test_an_added_variant_gets_its_planned_share_and_a_retired_one_stays_out(built):
    assert flags(built)["grown"]["schedule"][-1]["weights"] == pytest.approx(
        {"A": 1 / 3, "B": 1 / 3, "C": 0, "D": 1 / 3}
    )


def test_each_segment_gets_its_own_winner_without_confounding_the_whole(built):
    assert weights(built, "personal", "mobile")[1] > 0.9 < weights(built, "personal", "desktop")[2]
    assert flags(built)["personal"]["schedule"][-1]["segments"]["desktop"]["C"] == pytest.approx(
        weights(built, "personal", "desktop")[2]
    )
    # C is mostly shown on desktop, where few buy: pooled, it would look no better than the control.
    result = built.row("experiment_results", experiment="personal", metric="bought", variant="C")
    assert result["classic_p_value"] > 0.5
    assert result["difference"] == pytest.approx(0.1, abs=0.04)
    # Each device's winner earns 0.2 more than the others, on 93% of the second day in place of a third.
    [total] = built.query("select sum(regret_avoided) as gain from allocations where experiment = 'personal'")
    assert total["gain"] == pytest.approx(3000 * 0.6 * 0.2, rel=0.2)


def test_a_bandits_segments_are_the_values_that_the_flag_service_knows(built):
    rows = built.query(
        "from segment_results where experiment = 'tiered' and metric = 'bought' and is_control"
    )
    assert {row["segment"]: row["visitors"] for row in rows} == {"1": 30, "2": 44, "3": 42, "other": 20}
    assert flags(built)["tiered"]["schedule"][-1]["segments"].keys() == {"1", "2", "3"}


def test_the_last_weight_is_the_one_that_the_last_visitors_met(built):
    met = json.loads(logs(built)["spending.json"])["entries"][1]["weights"]["C"]
    assert built.row("variants", experiment="spending", variant="C")["last_weight"] == pytest.approx(met)


def test_the_sample_ratio_check_follows_the_published_weights(built):
    rows = built.query("from experiment_health where check_name = 'sample_ratio' and experiment <> 'lost'")
    assert [row["passed"] for row in rows] == [True] * 7


def test_neither_a_rebuild_from_nothing_nor_a_failed_build_touches_the_log(built, tmp_path):
    before, served = logs(built), flags(built)
    shutil.copytree(built.root / "results", tmp_path / "results")
    (built.root / "warehouse.duckdb").unlink()
    shutil.rmtree(built.root / "results")
    built.build("--full-refresh")
    assert_same_results(built, Results(tmp_path))
    assert (logs(built), flags(built)) == (before, served)

    built.configure(as_of="2025-03-04")
    built.write("tests/fails.sql", "select * from {{ ref('liftwell', 'allocations') }}")
    with pytest.raises(InputError, match="fails"):
        built.build()
    assert (logs(built), flags(built)) == (before, served)
