"""Which engine builds what. It needs dbt's DAG, and no Spark."""

import pytest

from liftwell.dbt_run import invoke_dbt, working_in
from liftwell.errors import InputError
from liftwell.spark.build import selector_of
from liftwell.spark.steps import divide
from tests.workspaces import Workspace

FROM_MODELS = [{"type": kind, "model": f"my_{kind}"} for kind in ("events", "exposures")]


def steps_of(root, feeds, **experiment):
    workspace = Workspace(root, feeds=feeds)
    for name in ("my_events", "my_exposures", "my_sales", "unrelated"):
        workspace.write(f"models/{name}.sql", "select 1 as one")
    workspace.write(
        "models/tests.yml", "models: [{name: my_events, columns: [{name: one, data_tests: [unique]}]}]"
    )
    workspace.metric("revenue", type="sum", robust=True)
    workspace.experiment("checkout", metrics={"primary": ["revenue"]}, **experiment)
    with working_in(root) as loaded:
        nodes = invoke_dbt(["parse"]).nodes
    return [
        [{nodes[id_].name for id_ in ids} for ids in (step.builds, step.takes)]
        for step in divide(nodes, loaded)
    ]


def test_spark_reduces_and_only_small_tables_come_back(tmp_path):
    (before, _), (on_spark, for_spark), (after, from_spark) = steps_of(tmp_path, FROM_MODELS)
    assert before == for_spark == {"feed_files"}
    assert {"my_events", "unique_my_events_one", "revenue", "visitor_states", "overlap_moments"} <= on_spark
    assert {"inferred_experiment_results", "publish"} <= after
    assert {"moments", "robust_statistics"} <= from_spark
    per_visitor = {"events", "exposures", "person_links", "first_exposures", "capped_outcomes", "unit_totals"}
    assert not [name for name in from_spark | after if name in per_visitor or name.startswith("visitor_")]
    assert "unrelated" not in before | on_spark | after


def test_a_selector_names_its_model_whatever_the_folder_is_called(tmp_path):
    workspace = Workspace(tmp_path)
    workspace.write("models/raw data, [new]/csv.sql", "select 1 as one")
    with working_in(tmp_path):
        selector = selector_of(["workspace", "raw data, [new]", "csv"])
        assert invoke_dbt(["ls", "--select", selector, "--output", "name"]) == ["csv"]


def test_a_network_test_on_feed_models_is_refused(tmp_path):
    with pytest.raises(InputError, match="the model my_events is in Spark"):
        steps_of(tmp_path, [*FROM_MODELS, {"type": "edges", "path": "edges.csv"}], cluster="network")


def test_store_sales_from_a_model_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"the model workspace\.my_sales is in Spark"):
        steps_of(tmp_path, [*FROM_MODELS, {"type": "store_sales", "model": "workspace.my_sales"}])
