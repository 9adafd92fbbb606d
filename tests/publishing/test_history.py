import os
import shutil
import threading
from datetime import datetime
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from liftwell.errors import InputError
from liftwell.publishing.history import history_path
from liftwell.results import query_results
from tests.publishing.builds import one_test, publish_rows

pytestmark = pytest.mark.usefixtures("few_tables")


def history(root, columns="visitors"):
    rows = query_results(root, f"select {columns} from verdict_history order by recorded_at")
    return [tuple(row.values()) if len(row) > 1 else row[columns] for row in rows]


def published_visitors(root):
    return query_results(root, "select max(visitors) as visitors from experiment_results")[0]["visitors"]


def test_only_changes_are_recorded(tmp_path):
    first = publish_rows(tmp_path, one_test("running", 100), day=10)
    publish_rows(tmp_path, one_test("running", 100, lift=0.05 + 1e-16), day=11)
    third = publish_rows(tmp_path, one_test("better", 200), day=12)

    assert history(tmp_path, "recorded_build_id, recorded_as_of, previous_verdict, verdict, decision") == [
        (first.id, datetime(2025, 3, 10), None, "running", "keep_running"),
        (third.id, datetime(2025, 3, 12), "running", "better", "ship"),
    ]
    assert history(tmp_path, "build_id") == [third.id] * 2


def test_a_pilot_is_recorded_by_its_one_verdict(tmp_path):
    keys = {"pilot": "shelf", "metric": "turnover"}
    pilot = {"pilot_results": [keys | {"method": "ridge", "verdict": "better"}, keys | {"method": "nearest"}]}
    publish_rows(tmp_path, pilot)
    publish_rows(tmp_path, pilot)
    assert history(tmp_path, "pilot, experiment, verdict") == [("shelf", None, "better")]


def test_it_outlives_the_results_and_the_experiment(tmp_path):
    publish_rows(tmp_path, one_test())
    shutil.rmtree(tmp_path / "results")
    publish_rows(tmp_path, {})
    assert history(tmp_path) == [100]


def test_a_backdated_build_is_kept_apart(tmp_path):
    publish_rows(tmp_path, one_test("better", 200), day=12)
    publish_rows(tmp_path, one_test("running", 50), day=5, as_of="2025-03-05")
    publish_rows(tmp_path, one_test("better", 200), day=12)
    publish_rows(tmp_path, one_test("better", 300), day=13, as_of="2025-03-13")

    assert history(tmp_path, "visitors, is_backdated, previous_verdict") == [
        (200, False, None),
        (50, True, None),
        (300, False, "better"),
    ]


def test_a_kill_at_any_step_records_just_the_builds_that_published(tmp_path, monkeypatch):
    root, remains, one_at_a_time = tmp_path / "workspace", [], threading.Lock()
    publish_rows(root, one_test(visitors=100))

    def copying_first(step):
        def copy_then_step(*arguments):
            with one_at_a_time:
                remains.append(shutil.copytree(root, tmp_path / str(len(remains)), symlinks=True))
            return step(*arguments)

        return copy_then_step

    # A copy made before each step that touches the disk is what a kill there would leave.
    with monkeypatch.context() as patch:
        for name in ("fsync", "replace"):
            patch.setattr(os, name, copying_first(getattr(os, name)))
        publish_rows(root, one_test(visitors=200))

    outcomes = set()
    for left in remains:
        seen = published_visitors(left)
        assert set(
            pq.read_table(left / "results" / "experiment_results.parquet")["visitors"].to_pylist()
        ) == {seen}
        publish_rows(left, one_test(visitors=300))
        assert history(left) == ([100, 200, 300] if seen == 200 else [100, 300])
        outcomes.add(seen)
    assert outcomes == {100, 200}


def test_the_first_format_opens(tmp_path):
    history_path(tmp_path).parent.mkdir()
    shutil.copy(Path(__file__).parent / "fixtures" / "verdicts_v1.parquet", history_path(tmp_path))
    publish_rows(tmp_path, one_test("better", 200))
    assert history(tmp_path, "visitors, previous_verdict") == [(100, None), (200, "running")]


def newer_format(path):
    pq.write_table(pq.read_table(path).replace_schema_metadata({"liftwell_format_version": "2"}), path)


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-40])


@pytest.mark.parametrize(("spoil", "cause"), [(newer_format, "newer Liftwell"), (cut_short, "Restore it")])
def test_an_unreadable_record_is_refused_and_left_alone(tmp_path, spoil, cause):
    publish_rows(tmp_path, one_test(visitors=100))
    spoil(history_path(tmp_path))
    before = history_path(tmp_path).read_bytes()

    with pytest.raises(InputError, match=rf"verdicts\.parquet: .*{cause}"):
        publish_rows(tmp_path, one_test(visitors=200))

    assert (history_path(tmp_path).read_bytes(), published_visitors(tmp_path)) == (before, 100)
