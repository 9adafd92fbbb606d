"""The first formats of designs/ and planning/, and what all stored files share."""

import json
import resource
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from liftwell.errors import InputError
from liftwell.rounds import Round
from liftwell.stored import read_stored, write_stored
from liftwell.workspace import load_workspace
from tests.workspaces import Workspace

ROUND, PLAN = "designs/page/round_1.json", "planning/detectable_lifts.parquet"


@pytest.fixture
def root(tmp_path):
    shutil.copytree(Path(__file__).with_name("fixtures"), Workspace(tmp_path).root, dirs_exist_ok=True)
    return tmp_path


def test_the_first_formats_open(root):
    assert read_stored(root / ROUND, Round).cells == [{"colour": "red"}, {"colour": "blue"}]
    assert load_workspace(root).planning_tables == {"detectable_lifts": root / PLAN}


def test_newer_formats_are_refused(root):
    (root / ROUND).write_text(json.dumps({"format_version": 2, "cells": "in some new shape"}))
    with pytest.raises(InputError, match=f"{ROUND}: written by a newer Liftwell"):
        read_stored(root / ROUND, Round)
    pq.write_table(
        pq.read_table(root / PLAN).replace_schema_metadata({"liftwell_format_version": "2"}), root / PLAN
    )
    with pytest.raises(InputError, match=f"{PLAN}: written by a newer Liftwell"):
        _ = load_workspace(root).planning_tables


def test_a_changed_number_in_a_table_is_noticed(root):
    content, number = (root / PLAN).read_bytes(), (14_000).to_bytes(8, "little")
    (root / PLAN).write_bytes(content.replace(number, (15_000).to_bytes(8, "little"), 1))
    with pytest.raises(InputError, match=f"{PLAN}: not a whole table.*Delete it"):
        _ = load_workspace(root).planning_tables


def test_a_full_disk_leaves_the_last_version_and_nothing_else(root):
    last, limits = read_stored(root / ROUND, Round), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(InputError, match=f"{ROUND}: cannot be written"):
            write_stored(root / ROUND, last.model_copy(update={"round": 2}))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert read_stored(root / ROUND, Round) == last
    assert list((root / ROUND).parent.iterdir()) == [root / ROUND]
