import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

CHECKOUT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of public data sets, which their licences keep out of this repository."""
    folder = os.environ.get("LIFTWELL_REFERENCE_DATA")
    if not folder:
        pytest.skip("LIFTWELL_REFERENCE_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo, built once for all test processes in a copy of the checkout's dbt project."""
    from demo import write_stories
    from liftwell.dbt_run import run_dbt
    from tests.workspaces import Results

    shared = tmp_path_factory.getbasetemp()
    root = (shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / "demo"
    with FileLock(root.with_suffix(".lock")):
        if not (root / "results" / "liftwell.duckdb").exists():
            for folder in ("macros", "models", "experiments", "pilots"):
                if (CHECKOUT / folder).exists():
                    stored = shutil.ignore_patterns("frozen")
                    shutil.copytree(CHECKOUT / folder, root / folder, ignore=stored, dirs_exist_ok=True)
            for name in ("dbt_project.yml", "liftwell.yml", "profiles.yml"):
                shutil.copy(CHECKOUT / name, root)
            write_stories(root / "demo" / "data")
            run_dbt(root)
    return Results(root)
