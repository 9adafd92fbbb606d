"""What Liftwell takes from dbt beyond its documentation, and the settings of dbt's that could undo it."""

import json
import os
import resource
import signal

import pytest

from liftwell.dbt_run import invoke_dbt, run_dbt, working_in
from liftwell.errors import InputError
from tests.faults.shop import deliver, finish, new_shop, start
from tests.workspaces import EVENTS

SOURCE_WITH_A_TEST = """
sources:
  - name: system
    database: system
    schema: information_schema
    tables: [{name: schemata, columns: [{name: schema_name, data_tests: [not_null]}]}]
"""


@pytest.fixture
def shop(tmp_path):
    shop = new_shop(tmp_path / "shop")
    deliver(shop, 1)
    (shop.root / "experiments" / "adaptive.yml").unlink()
    return shop


def parse(shop):
    with working_in(shop.root):
        return invoke_dbt(["parse"]).nodes


def add_to_project(shop, settings):
    shop.write("dbt_project.yml", (shop.root / "dbt_project.yml").read_text() + settings)


def test_only_a_changed_plan_is_parsed_again(shop, monkeypatch):
    monkeypatch.setenv("DBT_PROJECT_DIR", str(shop.root / "another project"))
    add_to_project(shop, "packages-install-path: \"{{ env_var('VENDOR_FOLDER', 'vendor') }}\"\n")
    parse(shop)
    parse(shop)
    assert json.loads((shop.root / "target" / "perf_info.json").read_bytes())["parsed_path_count"] == 0
    assert (shop.root / "vendor" / "liftwell" / "dbt_project.yml").exists()
    assert not [name for name in os.environ if name.startswith("LIFTWELL_PLAN")]

    sql = f"select distinct visitor_id, event_at from {EVENTS}"
    shop.metric("visited", sql=sql, type="count", description="Too long for a variable. " * 6000)
    assert "model.workspace.visited" in parse(shop)["model.liftwell.metric_rows"].depends_on_nodes


def test_a_copy_from_dbt_deps_is_refused_and_left_alone(shop):
    theirs = shop.write("dbt_packages/liftwell/dbt_project.yml", "name: liftwell")
    with pytest.raises(InputError, match=r"Take Liftwell out of packages\.yml"):
        parse(shop)
    assert list(theirs.parent.iterdir()) == [theirs]


@pytest.mark.parametrize(
    "models",
    [
        "{+materialized: table}",
        "{liftwell: {moments: {materialized: view}}}",
        "{+incremental_strategy: append}",
    ],
)
def test_a_materialization_that_would_replace_ours_is_refused(shop, models):
    shop.configure(expected_revenue={"start_event": "trial_start", "revenue_event": "purchase"})
    add_to_project(shop, f"models: {models}\n")
    with pytest.raises(InputError, match="Set it under your project's name"):
        parse(shop)


@pytest.mark.parametrize("setting", ["settings: {integer_division: true}", "settings: {default_order: desc}"])
def test_a_setting_that_changes_what_sql_means_is_refused(shop, setting):
    profile = (shop.root / "profiles.yml").read_text()
    shop.write("profiles.yml", profile.replace("type: duckdb", f"type: duckdb\n      {setting}"))
    with pytest.raises(InputError, match=r"profiles\.yml: the setting \w+ would make"):
        shop.build()


def test_an_ephemeral_feed_model_is_named(shop):
    shop.write("models/staged.sql", "{{ config(materialized='ephemeral') }} select 1 as one")
    shop.configure(feeds=[{"type": "exposures", "model": "staged"}])
    with pytest.raises(InputError, match=r"the model staged, .* is ephemeral"):
        run_dbt(shop.root, ["run", "--select", "+feed_days"])


def test_a_default_selector_does_not_pass_for_a_whole_build(shop):
    shop.write("selectors.yml", "selectors: [{name: nightly, default: true, definition: 'fqn:feed_files'}]")
    with pytest.raises(InputError, match=r"nothing was published.*default selector"):
        shop.build()


def test_a_run_that_is_not_whole_neither_publishes_nor_is_trusted(shop):
    shop.write("models/sources.yml", SOURCE_WITH_A_TEST)
    shop.write("models/orders.sql", "select 1 as one from {{ source('system', 'schemata') }}")
    shop.metric(
        "spend", type="sum", sql=f"select visitor_id, event_at, value from {EVENTS}, {{{{ ref('orders') }}}}"
    )
    run_dbt(shop.root, ["build", "--select", "fqn:*", "--exclude", "test_name:not_null,source:system"])
    assert not (shop.root / "results").exists()
    assert shop.warehouse("select is_reduced from experiment_status") == [{"is_reduced": True}]

    # Nothing commits after a hook, so listing relations in one must open no transaction.
    run_dbt(shop.root, ["run", "--select", "moments", "--no-populate-cache"])
    assert shop.warehouse("select is_reduced from experiment_status") == [{"is_reduced": False}]


@pytest.mark.parametrize("folder", ["why?", "a\\b"])
def test_a_path_that_duckdb_misreads_is_refused(tmp_path, folder):
    with pytest.raises(InputError, match="DuckDB cannot write a database under a path with"):
        new_shop(tmp_path / folder).build()


def test_retry_from_another_folder_is_refused(shop, tmp_path):
    code, output = finish(
        start("dbt", "retry", "--project-dir", "shop", "--profiles-dir", "shop", cwd=tmp_path)
    )
    assert code == 2
    assert "Run `dbt retry` in" in output


def test_plain_dbt_prints_no_traceback_on_ctrl_c(shop):
    build = start(
        "dbt", "build", cwd=shop.root, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    assert any("START sql" in line for line in build.stdout)
    build.send_signal(signal.SIGINT)
    code, output = finish(build)
    assert code == 2
    assert "Encountered an error" not in output


def test_plain_dbt_prints_no_traceback_when_its_manifest_does_not_fit(shop):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    code, output = finish(start("dbt", "build", cwd=shop.root, preexec_fn=fill_the_disk))
    assert code == 2
    assert "File too large" in output
