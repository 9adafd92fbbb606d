"""Liftwell inside a dbt project that has its own models called events and exposures, driven by plain dbt."""

import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from typer.testing import CliRunner

from liftwell.cli import app
from liftwell.dbt_run import run_dbt
from liftwell.errors import InputError
from tests.workspaces import EVENTS, Workspace

VARIANTS = ["O'Brien", "{{ 1 }}", "=1+1", "[bold]<script>\\"]
EVENTS_SQL = """
select range as shopper, timestamptz '2025-03-03 10:00:00+00' as at_time, 'purchase' as event_name, range as value
from range(8)"""
# Liftwell has macros of these names too, and dbt would prefer the project's.
OWN_MACROS = """
{% macro default__checksum(columns) %}no_such_column{% endmacro %}
{% macro duckdb__text(value) %}no_such_column{% endmacro %}
{% macro default__datediff(first, last, part) %}no_such_column{% endmacro %}"""
# Common overrides: every model in one schema, under another name, and read without its database.
OWN_NAMING = """
{% macro generate_schema_name(custom, node) %}{{ target.schema }}{% endmacro %}
{% macro generate_alias_name(custom, node) %}dev_{{ node.name }}{% endmacro %}
{% macro ref() %}{{ return(builtins.ref(*varargs, **kwargs).include(database=false)) }}{% endmacro %}"""
OWN_SETTINGS = """
quoting: {schema: false, identifier: false}
models: {+schema: marts, +persist_docs: {relation: true}, +pre-hook: select 1, +post-hook: select 1}"""


def dbt(workspace, *arguments):
    command = [Path(sys.executable).with_name("dbt"), "--no-use-colors", *arguments]
    finished = subprocess.run(command, cwd=workspace.root, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout
    return finished.stdout


def build_id(workspace):
    return workspace.query("select build_id from experiments")[0]["build_id"]


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    feeds = [
        {"type": "events", "model": "events", "columns": {"visitor_id": "shopper", "event_at": "at_time"}},
        {"type": "exposures", "model": "exposures"},
    ]
    host = Workspace(tmp_path_factory.mktemp("host") / "café [d'été] 1", feeds=feeds, as_of="2025-04-01")
    host.write("models/events.sql", EVENTS_SQL)
    host.write("macros/own.sql", OWN_MACROS + OWN_NAMING)
    host.write("dbt_project.yml", (host.root / "dbt_project.yml").read_text() + OWN_SETTINGS)
    host.write("models/exclusions.sql", "select count(*) as visits from {{ ref('liftwell', 'visits') }}")
    host.write("models/exposures.sql", "select * from {{ ref('assignments') }}")
    rows = [("offer", VARIANTS[visitor % 4], visitor, "2025-03-02 10:00:00") for visitor in range(8)]
    host.write_rows("seeds/assignments.csv", "experiment variant visitor_id exposed_at", rows)
    host.metric("conversion", type="conversion")
    host.experiment("offer", control=VARIANTS[0], variants=VARIANTS, metrics={"primary": "conversion"})
    dbt(host, "compile", "--warn-error")  # before anything is built
    dbt(host, "build", "--warn-error")
    return host


def test_the_models_stay_in_their_own_schema(host):
    assert host.warehouse("select sum(seconds) as seconds from visits") == [{"seconds": 0}]


def test_one_new_file_adds_a_metric_while_a_reader_holds_the_results(host):
    host.metric("revenue", type="sum")
    with duckdb.connect(str(host.root / "results" / "liftwell.duckdb"), read_only=True) as reader:
        assert "did not publish" not in dbt(host, "build")
        assert reader.sql("select distinct metric from experiment_results").fetchall() == [("conversion",)]
    rows = host.query("select variant, mean from experiment_results where metric = 'revenue' order by mean")
    assert rows == [
        {"variant": variant, "mean": mean} for variant, mean in zip(VARIANTS, (2, 3, 4, 5), strict=True)
    ]
    assert "liftwell.results.experiment_results" in dbt(host, "ls", "--select", "revenue+")


def test_a_partial_run_succeeds_and_says_that_it_did_not_publish(host):
    published = build_id(host)
    assert "did not publish" in dbt(host, "build", "--empty")
    run_dbt(host.root, ["run"])
    run_dbt(host.root, ["build", "--select", "publish"])
    assert build_id(host) == published


def test_a_sampled_run_is_refused(host):
    with pytest.raises(InputError, match="cannot run with --sample"):
        run_dbt(host.root, ["build", "--sample", "3 days"])


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("visitor_id, event_at, value as valeu", "there is no column 'value'. The nearest is 'valeu'"),
        (
            "visitor_id, event_at::varchar as event_at, value",
            "the column 'event_at' is VARCHAR and must be a timestamp",
        ),
        ("visitor_id, event_at, price as value", '.*"price" not found'),
    ],
)
def test_a_broken_metric_is_named_and_the_last_results_stay(host, columns, message):
    published = build_id(host)
    broken = host.write(
        "models/metrics/profit.sql",
        f"{{{{ config(meta={{'type': 'sum'}}) }}}} select {columns} from {EVENTS}",
    )
    with pytest.raises(InputError, match=f"(?s)^models/metrics/profit.sql: {message}.*the last results stay"):
        host.build()
    broken.unlink()
    assert build_id(host) == published


def test_a_mistyped_segment_is_named_without_a_traceback(host):
    definition = host.root / "experiments" / "offer.yml"
    original = definition.read_text()
    definition.write_text(original + "segments: [varient]\n")
    outcome = CliRunner().invoke(app, ["build", str(host.root)])
    definition.write_text(original)
    assert outcome.exit_code == 1
    assert (
        "experiments/offer.yml: segments: there is no column 'varient'. The nearest is 'variant'"
        in outcome.output
    )
    assert "Traceback" not in outcome.output


def test_the_command_recovers_and_prints_names_as_typed(host):
    outcome = CliRunner().invoke(app, ["build", str(host.root)])
    assert outcome.exit_code == 0, outcome.output
    assert all(variant in outcome.output for variant in VARIANTS[1:])
