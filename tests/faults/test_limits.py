"""Each stated limit of a definition: accepted at its edge, and refused just past it."""

from datetime import date, timedelta

import pytest

from liftwell.errors import InputError
from liftwell.plan.experiments import plan_experiments
from liftwell.workspace import load_workspace
from tests.workspaces import Workspace


def names(count):
    return ["A", *(f"n{number}" for number in range(1, count))]


def days(count):
    return [str(date(2025, 3, 2) + timedelta(day)) for day in range(count)]


def ramp(steps):
    return {"variants": names(2000), "ramp": [{"start": day, "variants": {"A": 1}} for day in days(steps)]}


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path, timezone="America/New_York")
    workspace.metric("bought", type="conversion")
    return workspace


def plan(workspace, definition):
    workspace.experiment("test", **{"end": None, "metrics": {"primary": "bought"}} | definition)
    return plan_experiments(load_workspace(workspace.root))


@pytest.mark.parametrize(
    ("definition", "edge", "message"),
    [
        (lambda size: {"variants": names(size)}, 2000, "variants: .*at most 2000"),
        (lambda size: {"segments": names(size)}, 50, "segments: .*at most 50"),
        (lambda size: {"factors": names(size)}, 150, "factors: .*at most 150"),
        (lambda size: {"max_segment_values": size}, 1000, "max_segment_values: .*1000"),
        (lambda size: {"window_days": size}, 3660, "window_days: .*3660"),
        (lambda size: {"planned_visitors": size}, 10**12, "planned_visitors: .*1000000000000"),
        (lambda size: {"variants": {"A": size, "B": size}}, 10**12, "variants.A: .*1000000000000"),
        (lambda size: {"end": f"{size}-12-31 23:00"}, 2199, "end: .*years 1900 to 2199"),
        (lambda size: {"start": f"{-size}-01-01"}, -1900, "start: .*years 1900 to 2199"),
        (lambda size: {"design": {"levels": {"colour": names(size)}}}, 300, "the limit is 300"),
        (lambda size: {"design": {"levels": {"a": names(2)}, "rounds": days(size)}}, 1000, "rounds: .*1000"),
        (ramp, 50, "past the limit of 100,000"),
    ],
)
def test_a_setting(workspace, definition, edge, message):
    assert plan(workspace, definition(edge))["experiments"]
    with pytest.raises(InputError, match=f"test.yml: .*{message}"):
        plan(workspace, definition(edge + 1))


@pytest.mark.parametrize(
    ("folder", "suffix", "limit"),
    [("experiments", "yml", 5000), ("pilots", "yml", 5000), ("models/metrics", "sql", 500)],
)
def test_too_many_files_are_refused_unread(workspace, folder, suffix, limit):
    (workspace.root / folder).mkdir(exist_ok=True)
    for name in names(limit + 1):
        (workspace.root / folder / f"{name}.{suffix}").touch()
    with pytest.raises(InputError, match=f"{folder} holds .* the limit is {limit:,}"):
        load_workspace(workspace.root)


def test_a_very_long_date_is_refused_unparsed(workspace):
    with pytest.raises(InputError, match=r"start: '.{100}\.\.\.' is not a date"):
        plan(workspace, {"start": "1" * 100_000})
