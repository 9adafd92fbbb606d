"""After any sequence of changes, a refresh gives the tables of a build from scratch."""

import shutil
from datetime import timedelta

import pytest

from liftwell.errors import InputError
from tests.spine.reference import assert_matches_reference
from tests.spine.world import FIRST_DAY, World
from tests.workspaces import Workspace, assert_same_results


def some_experiment(world):
    return world.random.choice(sorted(world.experiments))


def late_events(world):
    day = world.random.randrange(-10, 20)
    world.events[f"late_{world.random.random()}".replace(".", "")] = [world.event(day, 1) for _ in range(5)]


def earlier_delivery_of_an_event(world):
    visitor, _, *rest = next(row for row in world.events["part_3"] if row[0] and row[4])
    world.events["earlier"] = [(visitor, FIRST_DAY - timedelta(days=60), *rest)]


def late_exposures(world):
    name = some_experiment(world)
    world.exposures += [world.exposure(name) for _ in range(5)]


def second_variant(world):
    for name, variant, *rest in world.random.sample(world.exposures, 3):
        world.exposures.append((name, "B" if variant == "A" else "A", *rest))


def replaced_file(world):
    world.events["part_2"] = [world.event(4, 10) for _ in range(300)]


def deleted_file(world):
    world.events.pop(world.random.choice(sorted(set(world.events) - {"part_3"})))


def new_identity_link(world):
    world.links.append((world.visitor(), f"person_{world.random.randrange(12)}"))


def removed_identity_link(world):
    world.links.pop(0)


def edited_metric(world):
    metric = world.metrics[world.random.choice(["revenue", "own_sql"])]
    metric["event"] = "view" if metric["event"] == "purchase" else "purchase"


def added_metric(world):
    world.metrics["answers"] = {"type": "count", "event": "answer"}


def edited_experiment(world):
    world.experiments[some_experiment(world)]["window_days"] = world.random.choice([0.5, 3, 4])


def deleted_experiment(world):
    del world.experiments[some_experiment(world)]


def next_day(world):
    world.as_of += timedelta(days=1)


CHANGES = [
    *(late_events, earlier_delivery_of_an_event, late_exposures, second_variant, replaced_file, deleted_file),
    *(new_identity_link, removed_identity_link, edited_metric, added_metric, edited_experiment),
    *(deleted_experiment, next_day),
]


def interrupt(workspace, world):
    """Stop a build of other data half way, then put the data back."""
    kept = list(world.exposures)
    world.exposures += [world.exposure(name) for name in world.experiments]
    world.write(workspace)
    workspace.build("--select", world.random.choice(["+first_exposures", "+visitor_states", "+moments"]))
    world.exposures = kept


def fail_at_the_last_step(workspace, world):
    late_exposures(world)
    world.write(workspace)
    failing = workspace.write("tests/fails.sql", "select * from {{ ref('liftwell', 'moments') }} limit 1")
    with pytest.raises(InputError, match="The test fails failed"):
        workspace.build()
    failing.unlink()
    del world.exposures[-5:]


def test_random_changes_and_interruptions(tmp_path):
    world, workspace = World(seed=11, as_of=FIRST_DAY + timedelta(days=21)), Workspace(tmp_path / "refreshed")
    world.write(workspace)
    workspace.build()
    for change in world.random.sample([*CHANGES, interrupt, fail_at_the_last_step], len(CHANGES) + 2):
        change(world) if change in CHANGES else change(workspace, world)
        world.write(workspace)
        assert_matches_reference(
            workspace.build("--vars", "{liftwell_batch_days: 6, liftwell_slice_exposures: 99}"), world
        )

    late_exposures(world)
    world.write(workspace)
    workspace.build()
    assert len(workspace.warehouse("from experiment_status where is_stale")) == 1
    scratch = Workspace(tmp_path / "scratch")
    world.write(scratch)
    assert_same_results(workspace, scratch.build())
    overlaps = "select * exclude (own_key, other_key, mean_y, cov_yy) from overlap_moments order by all"
    assert workspace.warehouse(overlaps) == scratch.warehouse(overlaps) != []


def test_late_rows_reach_the_results_and_spare_finished_experiments(tmp_path):
    workspace = Workspace(tmp_path)
    workspace.metric("revenue", type="sum")
    workspace.experiment("running", metrics={"primary": "revenue"})
    workspace.experiment("finished", metrics={"primary": "revenue"}, start="2025-01-01", end="2025-01-15")
    exposures = [("finished", "A", "v1", "2025-01-02 10:00"), ("running", "A", "v1", "2025-03-06 10:00")]
    exposures += [
        ("running", arm, visitor, "2025-03-02 10:00")
        for visitor, arm in (("v2", "A"), ("v3", "B"), ("v4", "B"))
    ]
    orders = [("v1", "2025-03-03 10:00", "purchase", 40), ("v3", "2025-03-03 10:00", "purchase", 10)]

    def means_after_a_build():
        workspace.write_rows("data/exposures.csv", "experiment variant visitor_id exposed_at", exposures)
        workspace.write_rows("data/events.csv", "visitor_id event_at event_name value", orders)
        rows = workspace.build().query(
            "from experiment_results where experiment = 'running' order by variant"
        )
        return [row["mean"] for row in rows]

    assert means_after_a_build() == [0, 5]
    exposures.append(("running", "A", "v1", "2025-03-02 10:00"))
    orders += [("v4", "2025-03-04 10:00", "purchase", 30), ("v4", "2099-01-01 10:00", "purchase", 1)]
    assert means_after_a_build() == [20, 20]
    assert workspace.warehouse("select experiment from experiment_status where is_stale") == [
        {"experiment": "running"}
    ]
    assert workspace.row("exclusions", reason="future_dated")["rows"] == 1
    assert workspace.row("experiment_results", experiment="running", variant="B")["is_partial"]

    shutil.rmtree(tmp_path / ".liftwell")
    assert means_after_a_build() == [20, 20]
    assert workspace.warehouse("from experiment_status where is_stale") == []
