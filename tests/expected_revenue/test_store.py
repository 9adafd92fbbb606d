"""The store beside this file holds a two-round model of trials where annual plans pay 100 and others nothing."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from liftwell.errors import InputError
from liftwell.expected_revenue.store import ModelStore
from stats_py.expected_revenue.trials import Trials


@pytest.fixture
def store(tmp_path):
    shutil.copytree(Path(__file__).parent / "revenue_models", tmp_path / "revenue_models")
    return ModelStore(tmp_path)


def test_a_stored_model_scores_as_it_did_when_it_was_trained(store):
    training, both = store.read(1).training, np.arange(2)
    plans = np.array([["annual"], ["monthly"]], dtype=object)
    trials = Trials(plans, ("event:app_opened",), both, 0 * both, 0 * both + 1, np.ones(2), np.zeros(2))
    scores = training.model.score_on(trials, 1)
    assert scores.mean() == pytest.approx(50)
    error = np.sqrt(np.mean((scores - [100, 0]) ** 2))
    assert error == pytest.approx(training.accuracy[0].root_mean_squared_error)
    assert store.read_pins() == {"offer": 1}


def test_a_new_version_takes_the_next_number_and_reads_back_the_same(store):
    shutil.copy(store.path(1), store.path(10))
    shutil.copy(store.path(1), store.folder / "v11 copy.json")
    assert store.add(store.read(1)) == 11
    assert store.numbers() == [1, 10, 11]
    assert store.read(11) == store.read(1)


def test_a_newer_format_is_refused(store):
    store.path(1).write_text(json.dumps({"format_version": 99}))
    with pytest.raises(InputError, match=r"v1\.json: written by a newer Liftwell"):
        store.read(1)


def test_a_truncated_file_is_named(store):
    store.path(1).write_text(store.path(1).read_text()[:500])
    with pytest.raises(InputError, match=r"v1\.json: cannot be read"):
        store.read(1)


def test_an_experiment_never_moves_because_its_version_was_lost(store):
    store.path(1).unlink()
    with pytest.raises(InputError, match=r"'offer' keeps v1\.json, which is missing"):
        store.read_pins()
