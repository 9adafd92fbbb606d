"""Connecting to PostgreSQL, with errors that repeat nothing of the address."""

import os

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from liftwell.definitions.postgres import URL_VARIABLE
from liftwell.errors import InputError

# libpq's messages quote parts of the address, and a mistyped one puts the password among those parts.
_CAUSES = {
    "authentication failed": "the user or the password is wrong",
    "no password supplied": "the server needs a password",
    "pg_hba.conf": "the server's pg_hba.conf does not admit this user from here",
    "does not exist": "the database or the user does not exist",
    "permission denied": "the user may not connect to this database",
    "resolve host": "the host was not found",
    "translate host": "the host was not found",
    "refused": "nothing is listening at that host and port",
    "timeout": "the server did not answer in time",
    "too many": "the server has no free connection",
    "ssl": "SSL could not be agreed",
}
_DEFAULTS = {"connect_timeout": "15", "application_name": "liftwell"}


def connect() -> psycopg.Connection:
    """Return a connection in autocommit mode."""
    url = os.environ.get(URL_VARIABLE, "").strip()
    if not url:
        raise InputError(
            f"liftwell.yml: postgres: set {URL_VARIABLE}, like postgresql://user:password@host/database"
        )
    try:
        address = make_conninfo("", **_DEFAULTS | conninfo_to_dict(url))
        # A pooler may give each transaction another session, where a prepared statement is unknown.
        return psycopg.connect(address, autocommit=True, client_encoding="utf8", prepare_threshold=None)
    except (psycopg.Error, UnicodeError) as error:
        causes = [cause for phrase, cause in _CAUSES.items() if phrase in str(error).lower()]
    cause = causes[0] if causes else "check the address, and write special characters in it as %XX"
    raise InputError(f"Cannot connect to PostgreSQL at {URL_VARIABLE}: {cause}.")
