import subprocess
import sys

import pytest

from liftwell.errors import InputError
from liftwell.expected_revenue.versions import settle_versions
from tests.workspaces import Workspace

BUILD_AND_LIST_MODULES = """
import pathlib, sys
from liftwell.dbt_run import run_dbt
run_dbt(pathlib.Path(sys.argv[1]))
print(*sys.modules)
"""


def test_a_workspace_without_the_block_imports_and_builds_none_of_it(tmp_path):
    workspace = Workspace(tmp_path, feeds=[])
    command = [sys.executable, "-c", BUILD_AND_LIST_MODULES, tmp_path]
    modules = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert "stats_py" in modules
    assert not modules & {"xgboost", "stats_py.expected_revenue", "liftwell.expected_revenue"}
    assert "trials" not in {row["name"] for row in workspace.warehouse("show tables")}
    assert workspace.query("from expected_revenue_models") == []


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    with pytest.raises(InputError, match=r"pip install '.\[expected-revenue\]'"):
        settle_versions(workspace=None, warehouse=None)
