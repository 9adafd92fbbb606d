"""On random inputs, the tuned SQL equals the plain reference."""

from datetime import timedelta

import pytest

from tests.spine.reference import Reference, assert_matches_reference
from tests.spine.world import FIRST_DAY, World
from tests.workspaces import Workspace


@pytest.mark.parametrize(
    "world",
    [
        World(seed=1),
        World(seed=2, timezone="America/New_York", as_of=FIRST_DAY + timedelta(days=18, hours=12)),
        World(seed=3, timezone="Asia/Kolkata"),
    ],
    ids=lambda world: world.timezone,
)
def test_moments_and_visitor_tables_equal_the_reference(tmp_path, world):
    workspace = Workspace(tmp_path)
    world.write(workspace)
    # From six batches of one slice to one batch of several.
    pieces = {"liftwell_batch_days": 3**world.seed, "liftwell_slice_exposures": 300 // world.seed}
    workspace.build("--vars", str(pieces))

    assert_matches_reference(workspace, world)
    reference, expected = Reference(world), {}
    for name, test in world.experiments.items():
        visitors, _ = reference.enrol(name)
        for visitor, values in reference.outcomes(test, world.metrics["revenue"], visitors, world.as_of):
            expected[name, visitor.id, visitor.variant] = values[0]
    rows = workspace.warehouse("select * from visitor_conversions where metric = 'revenue'")
    assert len(rows) == len(expected)
    assert {
        (row["experiment"], row["visitor_id"], row["variant"]): row["value"] for row in rows
    } == pytest.approx(expected)
