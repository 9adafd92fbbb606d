"""The `postgres` block of liftwell.yml."""

from typing import Any

from pydantic import Field, model_validator

from liftwell.definitions.base import Definition

URL_VARIABLE = "LIFTWELL_POSTGRES_URL"


class Postgres(Definition):
    """Where in the database the tables go. The server and the credentials come only from the environment."""

    target_schema: str = Field(default="liftwell", pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,62}$")

    @model_validator(mode="before")
    @classmethod
    def _no_address(cls, given: Any) -> Any:
        """The usual message would quote the value, which may hold a password."""
        if not isinstance(given, dict | Postgres):
            raise ValueError(
                f"write `postgres: {{target_schema: liftwell}}`, and put the address in {URL_VARIABLE}"
            )
        return given
