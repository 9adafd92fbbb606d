import os
import shutil
import traceback
from contextlib import nullcontext
from datetime import timedelta

import pytest

from liftwell.catalog import history_table, result_tables, visitor_tables
from liftwell.errors import InputError
from liftwell.results import query_results
from tests.publishing.builds import VISITORS, now, one_test, publish_rows
from tests.publishing.postgres_server import PASSWORD, free_port

psycopg = pytest.importorskip("psycopg")
pytestmark = pytest.mark.usefixtures("few_tables")
TARGET = {"postgres": {"target_schema": "liftwell"}}


def value(connection, query="select max(visitors) from experiment_results"):
    return connection.execute(query).fetchone()[0]


def before_commit(monkeypatch, action, after="verdict_history"):
    """Run `action` once the rows are in and a table is described, inside the publisher's transaction."""
    from liftwell.publishing import postgres as publisher

    describe = publisher._describe

    def describe_then_act(connection, table):
        describe(connection, table)
        if table.name == after:
            action(connection)

    monkeypatch.setattr(publisher, "_describe", describe_then_act)


@pytest.mark.parametrize("variant", ["O'Brien", 'a,"b"\n\\.\n', "", "=1+1 é 试"])
def test_the_rows_equal_those_of_the_file(tmp_path, postgres, variant):
    publish_rows(tmp_path, one_test(variant=variant, lift=0.1 + 0.2), **TARGET)
    for table in ("experiment_results", "verdict_history"):
        query = f"select * from {table} order by verdict"
        assert postgres.execute(query).fetchall() == [
            tuple(row.values()) for row in query_results(tmp_path, query)
        ]
    assert "One row per" in value(postgres, "select obj_description('experiments'::regclass)")
    assert value(postgres, "select col_description('experiments'::regclass, 1)") == "The experiment's name."


def test_views_keep_working_through_the_swap_and_through_added_columns(tmp_path, postgres, monkeypatch):
    publish_rows(tmp_path, one_test(visitors=100), **TARGET)
    postgres.execute(
        "alter table experiment_results drop column lift"
    )  # as an older Liftwell would have made it
    postgres.execute("create view dashboard as select * from experiment_results; set lock_timeout = '1s'")
    seen_meanwhile = []
    before_commit(
        monkeypatch, lambda _: seen_meanwhile.append(value(postgres, "select max(visitors) from dashboard"))
    )

    publish_rows(tmp_path, one_test(visitors=200), **TARGET)

    assert seen_meanwhile == [100]
    assert value(postgres, "select max(visitors) from dashboard") == 200
    assert value(postgres, "select max(lift) from experiment_results") == 0.05


def test_a_long_transaction_keeps_its_build_and_blocks_nothing(tmp_path, postgres):
    first = publish_rows(tmp_path, one_test(visitors=100), **TARGET)
    postgres.execute("begin isolation level repeatable read")
    assert value(postgres) == 100
    publish_rows(tmp_path, one_test(visitors=200), **TARGET)
    assert value(postgres, "select build_id from experiments") == first.id
    postgres.execute("commit")
    assert value(postgres) == 200


def test_a_lost_connection_publishes_nowhere(tmp_path, postgres, monkeypatch):
    publish_rows(tmp_path, one_test(visitors=100), **TARGET)
    with (
        monkeypatch.context() as patch,
        pytest.raises(InputError, match="Cannot publish to the PostgreSQL schema"),
    ):
        end = "select pg_terminate_backend(%s, 5000)"
        before_commit(
            patch, lambda publisher: postgres.execute(end, [publisher.info.backend_pid]), after="experiments"
        )
        publish_rows(tmp_path, one_test(visitors=200), **TARGET)

    assert value(postgres) == 100
    assert query_results(tmp_path, "select distinct visitors from experiment_results") == [{"visitors": 100}]
    publish_rows(tmp_path, one_test(visitors=300), **TARGET)
    assert value(postgres, "select array_agg(visitors order by recorded_at) from verdict_history") == [
        100,
        300,
    ]


def test_it_never_shows_a_build_that_a_kill_would_keep_out_of_the_history(tmp_path, postgres, monkeypatch):
    root, remains, replace = tmp_path / "workspace", [], os.replace
    publish_rows(root, one_test(visitors=100), **TARGET)

    def note_then_replace(*arguments):
        """A kill here would leave this copy, and what PostgreSQL has committed."""
        remains.append((shutil.copytree(root, tmp_path / str(len(remains)), symlinks=True), value(postgres)))
        replace(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", note_then_replace)
        publish_rows(root, one_test(visitors=200), **TARGET)

    assert {shown for _, shown in remains} == {100, 200}
    for left, shown in remains:
        publish_rows(left, one_test(visitors=300), **TARGET)
        assert shown in value(postgres, "select array_agg(visitors) from verdict_history")


def test_after_a_failed_commit_it_is_one_whole_build_behind_until_the_next(tmp_path, postgres, monkeypatch):
    publish_rows(tmp_path, one_test(visitors=100), **TARGET)
    fail_at_commit = (
        "create temp table late (x int unique initially deferred); insert into late values (1), (1)"
    )
    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"(?s)were published.*PostgreSQL"):
        before_commit(patch, lambda publisher: publisher.execute(fail_at_commit))
        publish_rows(tmp_path, one_test(visitors=200), **TARGET)

    assert value(postgres) == 100
    assert query_results(tmp_path, "select distinct visitors from experiment_results") == [{"visitors": 200}]
    publish_rows(tmp_path, one_test(visitors=300), **TARGET)
    assert value(postgres, "select array_agg(visitors order by visitors) from verdict_history") == [
        100,
        200,
        300,
    ]


def test_nothing_stays_on_a_session_that_a_pooler_shares(tmp_path, postgres, monkeypatch):
    from liftwell.publishing.postgres_connection import connect

    state = """
        select
            current_setting('search_path'), current_setting('lock_timeout'),
            (select count(*) from pg_locks where locktype = 'advisory'), (select count(*) from pg_prepared_statements)
    """
    with connect() as session, monkeypatch.context() as patch:
        before = session.execute(state).fetchall()
        patch.setattr("liftwell.publishing.postgres.connect", lambda: nullcontext(session))
        for visitors in (100, 200):
            publish_rows(tmp_path, one_test(visitors=visitors), **TARGET)
        assert session.execute(state).fetchall() == before


def test_a_database_whose_changes_are_replicated_takes_a_second_build(tmp_path, postgres):
    postgres.execute("create publication everything for all tables")
    try:
        for visitors in (100, 200):
            publish_rows(tmp_path, one_test(visitors=visitors), **TARGET)
    finally:
        postgres.execute("drop publication everything")
    assert value(postgres) == 200


@pytest.mark.parametrize(("lift", "stored"), [(5e-324, 5e-324), (float("inf"), None), (float("nan"), None)])
def test_what_postgres_cannot_hold_is_replaced(tmp_path, postgres, lift, stored):
    publish_rows(tmp_path, one_test(variant="a\0b", lift=lift), **TARGET)
    rows = postgres.execute("select variant, lift from experiment_results where not is_control").fetchall()
    assert rows == [("a\N{REPLACEMENT CHARACTER}b", stored)]


def test_every_name_fits_and_no_tables_name_needs_quotes(postgres):
    tables = [*result_tables().values(), *visitor_tables().values(), history_table()]
    names = [part.name for table in tables for part in (table, *table.columns)]
    assert value(postgres, "select current_setting('max_identifier_length')::int") >= max(map(len, names))
    quoted = "select name from unnest(%s::text[]) as name where quote_ident(name) <> name"
    assert postgres.execute(quoted, [[table.name for table in tables]]).fetchall() == []


def test_a_clock_that_was_wrong_blocks_no_build(tmp_path, postgres):
    publish_rows(tmp_path, one_test(visitors=100), started_at=now() + timedelta(days=400), **TARGET)
    publish_rows(tmp_path, one_test(visitors=200), **TARGET)
    assert value(postgres) == 200


def test_a_slower_build_elsewhere_does_not_replace_a_newer_one(tmp_path, postgres):
    slow_start = now()
    publish_rows(tmp_path / "one", one_test(visitors=200), **TARGET)
    with pytest.raises(InputError, match="started after this one"):
        publish_rows(tmp_path / "other", one_test(visitors=100), started_at=slow_start, **TARGET)
    assert value(postgres) == 200


def test_a_users_table_of_the_same_name_is_left_alone(tmp_path, postgres):
    postgres.execute("create table public.experiments as select 'mine' as experiment")
    with pytest.raises(InputError, match="holds experiments, which Liftwell did not make"):
        publish_rows(tmp_path, one_test(), postgres={"target_schema": "public"})
    assert value(postgres, "select experiment from experiments") == "mine"


def test_visitor_ids_go_once_they_are_switched_off(tmp_path, postgres):
    publish_rows(tmp_path, VISITORS, publish_visitors=True, **TARGET)
    assert value(postgres, "select visitor_id from visitor_cells") == "visitor-8841"
    publish_rows(tmp_path, VISITORS, **TARGET)
    assert value(postgres, "select count(*) from visitor_cells") == 0


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("postgresql://owner:wrong-{password}@127.0.0.1:{port}/postgres", "password is wrong"),
        ("postgresql://owner:{password}@127.0.0.1:{port}/{password}", "does not exist"),
        ("postgresql://owner:{password}@127.0.0.1:{closed_port}/postgres", "nothing is listening"),
        ("postgresql://owner:{password}%zz@127.0.0.1:{port}/postgres", "check the address"),
        ("postgresql+psycopg://owner:{password}@127.0.0.1:{port}/postgres", "check the address"),
        ("", "set LIFTWELL_POSTGRES_URL"),
    ],
)
def test_errors_name_the_cause_and_never_the_password(tmp_path, postgres_port, monkeypatch, address, cause):
    address = address.format(password=PASSWORD, port=postgres_port, closed_port=free_port())
    monkeypatch.setenv("LIFTWELL_POSTGRES_URL", address)
    with pytest.raises(InputError, match=cause) as raised:
        publish_rows(tmp_path, one_test(), **TARGET)
    assert PASSWORD not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize("block", [f"postgresql://owner:{PASSWORD}@127.0.0.1/db", {"password": PASSWORD}])
def test_credentials_in_the_settings_are_refused_unquoted(tmp_path, block):
    with pytest.raises(InputError, match=r"liftwell\.yml: postgres") as raised:
        publish_rows(tmp_path, {}, postgres=block)
    assert PASSWORD not in str(raised.value)
