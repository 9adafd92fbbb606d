import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from liftwell.bandits.log import read_entries
from liftwell.bandits.publish import publish_weights
from liftwell.bandits.schedule import next_start, weight_changes
from liftwell.errors import InputError
from liftwell.workspace import load_workspace
from tests.workspaces import Workspace

VERSION_1 = (Path(__file__).parent / "log_v1.json").read_text()
START = datetime(2025, 3, 1, tzinfo=UTC)


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path)
    (tmp_path / "results").mkdir(exist_ok=True)
    workspace.metric("bought", type="conversion")
    workspace.experiment("e", end=None, metrics={"primary": "bought"}, bandit={})
    return workspace


def publish(workspace, share, reason=None, **settings):
    """Publish a share for B, and return the shares in the log after the planned one."""
    workspace.configure(**settings)
    rows = [
        {"experiment": "e", "segment": None, "variant": variant, "weight": weight, "reason": reason}
        for variant, weight in (("A", 1 - share), ("B", share))
    ]
    pq.write_table(pa.Table.from_pylist(rows), workspace.root / "results/allocations.parquet")
    publish_weights(load_workspace(workspace.root))
    return logged(workspace)


def logged(workspace):
    return [entry.weights["B"] for entry in read_entries(workspace.root, "e") if entry.starts_at > START]


def test_a_version_1_log_gives_one_period_for_each_split_that_was_served(workspace):
    workspace.write("allocations/e.json", VERSION_1)
    assert weight_changes(load_workspace(workspace.root), "e") == {
        datetime(2025, 3, 1): {None: {"A": 0.5, "B": 0.5}},
        datetime(2025, 3, 3): {None: {"A": 0.2, "B": 0.8}},
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (VERSION_1.replace('version": 1', 'version": 2'), "newer Liftwell"),
        (VERSION_1[:90], "cannot be read"),
        (VERSION_1.replace('"B"', '"C"'), "'C' was served"),
    ],
)
def test_a_log_that_cannot_be_trusted_is_refused_and_left_alone(workspace, text, message):
    path = workspace.write("allocations/e.json", text)
    with pytest.raises(InputError, match=message):
        publish(workspace, 0.6)
    assert path.read_text() == text


def test_live_weights_start_at_the_coming_midnight_and_can_be_superseded_until_then(workspace):
    publish(workspace, 0.6)
    assert publish(workspace, 0.7) == [0.6, 0.7]
    flag = json.loads((workspace.root / "results/allocations.json").read_text())["experiments"]["e"]
    assert [split["weights"]["B"] for split in flag["schedule"]] == [0.5, 0.7]
    assert (
        timedelta(0)
        < datetime.fromisoformat(flag["schedule"][1]["starts_at"]) - datetime.now(UTC)
        <= timedelta(1)
    )


def test_a_withheld_build_takes_back_the_weights_that_are_due(workspace):
    publish(workspace, 1.0)
    assert publish(workspace, 0.5, reason="withheld") == [1.0, 0.5]
    assert publish(workspace, 0.5, reason="withheld") == [1.0, 0.5]
    flag = json.loads((workspace.root / "results/allocations.json").read_text())["experiments"]["e"]
    assert [split["weights"]["B"] for split in flag["schedule"]] == [0.5]


@pytest.mark.parametrize(
    ("edit", "shares"),
    [
        ({"variants": {"A": 1, "B": 1, "C": 1}}, {1: 0.5, 3: 0.6, 5: 0.7}),
        ({"variants": {"A": 1, "B": 0}}, {1: 0.5, 3: 0.6, 5: 0.7}),
        ({"start": "2025-03-03"}, {3: 0.6, 5: 0.7}),
        ({"start": "2025-03-04"}, {4: 0.6, 5: 0.7}),
        ({"start": "2025-03-08"}, {8: 0.5}),
    ],
)
def test_an_edit_changes_no_weights_that_were_served(workspace, edit, shares):
    publish(workspace, 0.6, as_of="2025-03-03")
    publish(workspace, 0.7, as_of="2025-03-05")
    workspace.configure(as_of="2025-03-06")
    workspace.experiment("e", end=None, metrics={"primary": "bought"}, bandit={}, **edit)
    changes = weight_changes(load_workspace(workspace.root), "e")
    assert {start.day: weights[None]["B"] for start, weights in changes.items()} == shares


@pytest.mark.parametrize("renames", range(4))
def test_the_log_holds_what_the_flag_file_served_wherever_a_build_is_killed(workspace, monkeypatch, renames):
    publish(workspace, 0.6, as_of="2025-03-05")
    rename, left = Path.replace, iter(range(renames))

    def rename_until_killed(path, target):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return rename(path, target)

    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(Path, "replace", rename_until_killed)
        publish(workspace, 0.7, as_of="2025-03-06")
    flag = json.loads((workspace.root / "results/allocations.json").read_text())["experiments"]["e"]
    was_served = [0.6, 0.7] if renames >= 2 else [0.6]
    assert flag["schedule"][-1]["weights"]["B"] == was_served[-1]
    assert logged(workspace) == was_served
    assert publish(workspace, 0.8, as_of="2025-03-07") == [*was_served, 0.8]
    assert [path.name for path in (workspace.root / "allocations").iterdir()] == ["e.json"]


def test_a_look_at_the_past_adds_nothing_to_a_live_log(workspace):
    workspace.write("allocations/e.json", VERSION_1)
    assert publish(workspace, 0.6, as_of="2025-03-10") == [0.7, 0.8, 0.8]


def test_a_replay_only_moves_forward_and_only_while_the_experiment_is_sound_and_enrolling(workspace):
    workspace.experiment("e", metrics={"primary": "bought"}, bandit={})
    assert publish(workspace, 0.4, as_of="2025-02-20") == []
    assert publish(workspace, 0.6, as_of="2025-03-05") == [0.6]
    assert publish(workspace, 0.7, as_of="2025-03-05") == [0.6]
    assert publish(workspace, 0.7, as_of="2025-03-04") == [0.6]
    assert publish(workspace, 0.7, reason="withheld", as_of="2025-03-06") == [0.6]
    assert publish(workspace, 0.8, as_of="2025-03-06") == [0.6, 0.8]
    assert publish(workspace, 0.9, as_of="2025-03-15") == [0.6, 0.8]


def test_midnight_is_local_across_a_change_of_clocks(workspace):
    workspace.configure(timezone="America/New_York", as_of="2025-03-09 01:00")
    assert next_start(load_workspace(workspace.root)) == datetime(2025, 3, 10, 4, tzinfo=UTC)
