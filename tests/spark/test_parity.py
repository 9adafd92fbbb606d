"""`liftwell build --target spark`, on real local Spark, publishes what a build on DuckDB does."""

import importlib.util
import os
import shutil
import subprocess
import sys

import pytest
import yaml

from demo import write_stories
from tests.spark.awkward_workspace import write_awkward_workspace
from tests.workspaces import Results, assert_same_results

pytestmark = pytest.mark.skipif(
    not importlib.util.find_spec("pyspark") or not shutil.which("java"), reason="needs pyspark and Java"
)

# On a few thousand rows, compiling and planning are nearly all of Spark's work.
FOR_SMALL_DATA = {
    "spark.master": "local[2]",
    "spark.driver.memory": "2g",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC",
    "spark.sql.shuffle.partitions": "2",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.constraintPropagation.enabled": "false",
}


def build_on_spark(root):
    profiles = yaml.safe_load((root / "profiles.yml").read_text())
    profiles["liftwell"]["outputs"]["spark"]["server_side_parameters"] |= FOR_SMALL_DATA
    (root / "profiles.yml").write_text(yaml.safe_dump(profiles))
    command = [
        sys.executable,
        "-c",
        "from liftwell.cli import app; app()",
        "build",
        root,
        "--target",
        "spark",
    ]
    subprocess.run(command, env=os.environ | {"TZ": "Asia/Tokyo", "SPARK_LOCAL_IP": "127.0.0.1"}, check=True)
    return Results(root)


def test_the_hard_cases_come_out_the_same(tmp_path):
    workspace = write_awkward_workspace(tmp_path / "workspace").build()
    on_duckdb = Results(shutil.copytree(workspace.root, tmp_path / "duckdb"))
    warehouse = (workspace.root / "warehouse.duckdb").read_bytes()

    on_spark = build_on_spark(workspace.root)

    build = "select distinct build_id from experiment_results"
    assert on_spark.query(build) != on_duckdb.query(build)
    assert_same_results(on_spark, on_duckdb, skipped=("verdict_history", "visitor_exposures"))
    # Each engine numbers the units in its own order.
    visitors = "select * exclude (unit_key, build_id) from visitor_exposures order by all"
    assert on_spark.query(visitors) == on_duckdb.query(visitors)
    assert (workspace.root / "warehouse.duckdb").read_bytes() == warehouse


@pytest.mark.slow
def test_the_demo_comes_out_the_same(demo, tmp_path):
    stored = ("allocations", "frozen", "revenue_models", "verdict_history")
    built = shutil.ignore_patterns(*stored, "warehouse.duckdb*", "target", ".liftwell", "data")
    root = shutil.copytree(demo.root, tmp_path / "demo", ignore=built, symlinks=True)
    shutil.rmtree(root / "results")
    write_stories(root / "demo" / "data")
    on_spark = build_on_spark(root)
    build = "select distinct build_id from experiment_results"
    assert on_spark.query(build) != demo.query(build)
    assert_same_results(on_spark, demo)
