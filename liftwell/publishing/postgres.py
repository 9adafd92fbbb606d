"""Replacing the rows of the published tables in PostgreSQL, in one transaction.

Tables are never dropped or renamed, so users' views, grants and indexes stay. Rows go by DELETE, because TRUNCATE
would block readers, and show empty tables to one whose snapshot is older.
"""

import io
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet as pq

from liftwell.catalog import Table
from liftwell.definitions.postgres import Postgres
from liftwell.errors import InputError
from liftwell.publishing.build import Build
from liftwell.sql import identifier

try:
    import psycopg
    from psycopg import sql

    from liftwell.publishing.postgres_connection import connect
except ImportError:
    raise InputError("liftwell.yml: postgres: install Liftwell with its `postgres` extra") from None

# Lists the tables that are Liftwell's to empty, so that a user's table of the same name never is.
REGISTER = "_liftwell_tables"
# Readers queue behind a statement that waits for a table, so it gives up soon.
LOCK_TIMEOUT = "10s"
_TYPES = {
    "string": "text",
    "bool": "boolean",
    "int32": "integer",
    "int64": "bigint",
    "uint64": "numeric",
    "double": "double precision",
    "date32[day]": "date",
    "timestamp[us]": "timestamp",
}


def publish_to_postgres(target: Postgres, tables: Sequence[Table], folder: Path, build: Build) -> None:
    """Load the tables from their Parquet files in `folder`."""
    try:
        with connect() as connection:
            _publish(connection, target.target_schema, tables, folder, build)
    except psycopg.Error as error:
        cause = error.diag.message_primary or "the connection was lost"
        if isinstance(error, psycopg.errors.LockNotAvailable):
            cause = f"another session has held one of the tables for {LOCK_TIMEOUT}"
        raise InputError(
            f"Cannot publish to the PostgreSQL schema {target.target_schema}: {cause}."
        ) from None


def _publish(
    connection: psycopg.Connection, schema: str, tables: Sequence[Table], folder: Path, build: Build
) -> None:
    connection.execute("select pg_advisory_lock(hashtext(%s))", [f"liftwell {schema}"])
    connection.execute(f"set lock_timeout = '{LOCK_TIMEOUT}'; set search_path = {identifier(schema)}")
    existing = _existing_columns(connection, schema)
    owned: dict[str, datetime] = {}
    if REGISTER in existing:
        owned = dict(connection.execute(f"select name, started_at from {REGISTER}").fetchall())
    build.refuse_if_overtaken(max(owned.values(), default=None), f"the PostgreSQL schema {schema}")
    if taken := [table.name for table in tables if table.name in existing and table.name not in owned]:
        raise InputError(
            f"The PostgreSQL schema {schema} holds {taken[0]}, which Liftwell did not make. "
            "Choose another target_schema."
        )
    files = {table.name: pq.ParquetFile(folder / f"{table.name}.parquet") for table in tables}

    # Adding a column locks readers out until its transaction ends, so each is added at once, ahead of the rows.
    for name in files.keys() & existing.keys():
        for column, definition in _definitions(files[name]).items():
            if column not in existing[name]:
                connection.execute(f"alter table {name} add column {definition}")

    with connection.transaction():
        if not connection.execute("select 1 from pg_namespace where nspname = %s", [schema]).fetchone():
            connection.execute(f"create schema {identifier(schema)}")
        connection.execute(
            f"create table if not exists {REGISTER} (name text primary key, started_at timestamp)"
        )
        for name in sorted(
            owned.keys() & existing.keys()
        ):  # also those no longer published, such as visitors'
            connection.execute(f"delete from {identifier(name)}")
        for table in tables:
            if table.name not in existing:
                columns = ", ".join(_definitions(files[table.name]).values())
                connection.execute(f"create table {table.name} ({columns})")
            _copy(connection, table.name, files[table.name])
            _describe(connection, table.stamped())
        connection.execute(
            f"insert into {REGISTER} select unnest(%s::text[]), %s "
            "on conflict (name) do update set started_at = excluded.started_at",
            [list(files), build.started_at],
        )


def _existing_columns(connection: psycopg.Connection, schema: str) -> dict[str, list[str]]:
    query = """
        select relname, array(select attname::text from pg_attribute where attrelid = pg_class.oid)
        from pg_class inner join pg_namespace on relnamespace = pg_namespace.oid
        where nspname = %s
    """
    return dict(connection.execute(query, [schema]).fetchall())


def _definitions(file: pq.ParquetFile) -> dict[str, str]:
    return {field.name: f"{identifier(field.name)} {_TYPES[str(field.type)]}" for field in file.schema_arrow}


def _copy(connection: psycopg.Connection, name: str, file: pq.ParquetFile) -> None:
    columns = ", ".join(map(identifier, file.schema_arrow.names))
    with connection.cursor().copy(f"copy {name} ({columns}) from stdin (format csv)") as copy:
        for batch in file.iter_batches():
            text = io.BytesIO()
            pyarrow.csv.write_csv(batch, text, pyarrow.csv.WriteOptions(include_header=False))
            copy.write(
                text.getvalue().replace(b"\0", "\N{REPLACEMENT CHARACTER}".encode())
            )  # text cannot hold NUL


def _describe(connection: psycopg.Connection, table: Table) -> None:
    comments = [sql.SQL("comment on table {} is {}").format(sql.Identifier(table.name), table.description)]
    for column in table.columns:
        name = sql.Identifier(table.name, column.name)
        comments.append(sql.SQL("comment on column {} is {}").format(name, column.description))
    connection.execute(sql.SQL("; ").join(comments))
