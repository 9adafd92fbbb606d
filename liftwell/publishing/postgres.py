"""Replacing the rows of the published tables in PostgreSQL, in one transaction.

Tables are never dropped or renamed, so users' views, grants and indexes stay. Rows go by DELETE, because TRUNCATE
would block readers, and show empty tables to one whose snapshot is older. Nothing is set on the session, which
a pooler such as PgBouncer shares with other clients.
"""

import io
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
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

Files = dict[str, pq.ParquetFile]  # by table

# Lists the tables that are Liftwell's to empty, so that a user's table of the same name never is.
REGISTER = "_liftwell_tables"
# Readers queue behind a statement that waits for a table, so it gives up soon.
LOCK_TIMEOUT = "10s"
_TYPES = {
    "string": "text",
    "bool": "boolean",
    "int32": "integer",
    "int64": "bigint",
    "double": "double precision",
    "date32[day]": "date",
    "timestamp[us]": "timestamp",
}


@contextmanager
def loaded_into_postgres(
    target: Postgres, tables: Sequence[Table], folder: Path, build: Build
) -> Iterator[None]:
    """Load the tables from their Parquet files in `folder`, and commit if the block ends without an error."""
    schema = target.target_schema
    files = {table.name: pq.ParquetFile(folder / f"{table.name}.parquet") for table in tables}
    try:
        with connect() as connection:
            _add_new_columns(connection, schema, files)
            with _transaction_in(connection, schema):
                _replace_rows(connection, schema, files, build)
                for table in tables:
                    _describe(connection, table.stamped())
                yield
    except psycopg.Error as error:
        cause = error.diag.message_primary or "the connection was lost"
        if isinstance(error, psycopg.errors.LockNotAvailable):
            cause = f"another session has held one of the tables for {LOCK_TIMEOUT}"
        raise InputError(f"Cannot publish to the PostgreSQL schema {schema}: {cause}.") from None


@contextmanager
def _transaction_in(connection: psycopg.Connection, schema: str) -> Iterator[None]:
    """Builds take turns. Each statement must see what the build before committed, whatever the server's default."""
    with connection.transaction():
        connection.execute("set transaction isolation level read committed")
        connection.execute("select pg_advisory_xact_lock(%s)", [zlib.crc32(f"liftwell {schema}".encode())])
        connection.execute(
            f"set local lock_timeout = '{LOCK_TIMEOUT}'; set local search_path = {identifier(schema)}"
        )
        if not connection.execute("select 1 from pg_namespace where nspname = %s", [schema]).fetchone():
            connection.execute(f"create schema {identifier(schema)}")
        connection.execute(
            f"create table if not exists {identifier(schema)}.{REGISTER} (name text primary key, started_at timestamp)"
        )
        yield


def _add_new_columns(connection: psycopg.Connection, schema: str, files: Files) -> None:
    """Adding one locks readers out until its transaction ends, so each table gets its own, ahead of the rows."""
    existing = _existing_columns(connection, schema)
    for name in sorted(files.keys() & existing.keys()):
        definitions = _definitions(files[name])
        if new := [definitions[column] for column in definitions if column not in existing[name]]:
            with _transaction_in(connection, schema):
                if name in _owned(connection):
                    additions = ", ".join(f"add column if not exists {definition}" for definition in new)
                    connection.execute(f"alter table {name} {additions}")


def _replace_rows(connection: psycopg.Connection, schema: str, files: Files, build: Build) -> None:
    existing, owned = _existing_columns(connection, schema), _owned(connection)
    # A start in the future comes from a wrong clock, and must not block every build until then.
    now = datetime.now(UTC).replace(tzinfo=None)
    if any(build.started_at < other <= now for other in owned.values()):
        raise InputError(
            f"A build that started after this one has already published to the PostgreSQL schema {schema}."
        )
    if taken := [name for name in files if name in existing and name not in owned]:
        raise InputError(
            f"The PostgreSQL schema {schema} holds {taken[0]}, which Liftwell did not make. "
            "Choose another target_schema."
        )
    for name in sorted(owned.keys() & existing.keys()):  # also those no longer published, such as visitors'
        connection.execute(f"delete from {identifier(name)}")
    for name, file in files.items():
        if name not in existing:
            connection.execute(f"create table {name} ({', '.join(_definitions(file).values())})")
            # Where changes are replicated, a table with no key refuses DELETE without this.
            connection.execute(f"alter table {name} replica identity full")
        _copy(connection, name, file)
    connection.execute(
        f"insert into {REGISTER} select unnest(%s::text[]), %s "
        "on conflict (name) do update set started_at = excluded.started_at",
        [list(files), build.started_at],
    )


def _owned(connection: psycopg.Connection) -> dict[str, datetime]:
    """Return Liftwell's tables, each with the start of the build that last filled it."""
    return dict(connection.execute(f"select name, started_at from {REGISTER}").fetchall())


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
            # PostgreSQL's text cannot hold NUL.
            copy.write(text.getvalue().replace(b"\0", "\N{REPLACEMENT CHARACTER}".encode()))


def _describe(connection: psycopg.Connection, table: Table) -> None:
    comments = [sql.SQL("comment on table {} is {}").format(sql.Identifier(table.name), table.description)]
    for column in table.columns:
        name = sql.Identifier(table.name, column.name)
        comments.append(sql.SQL("comment on column {} is {}").format(name, column.description))
    connection.execute(sql.SQL("; ").join(comments))
