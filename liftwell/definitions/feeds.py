"""The entries under `feeds:` in liftwell.yml."""

import codecs
import re
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from liftwell.definitions.base import Definition, suggest
from liftwell.feeds.contracts import CONTRACTS

PlainKind = Literal["events", "exposures", "identities", "edges", "history", "store_sales", "stores"]


class FileSettings(Definition):
    """How to read a table, where the file itself leaves it open."""

    encoding: str = "utf-8"
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    sheet: str | None = None
    header_row: int | None = Field(default=None, ge=1)

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str) -> str:
        try:
            "".encode(encoding)
        except LookupError:
            raise ValueError(f"'{encoding}' is not an encoding; try utf-8, cp1252 or utf-16") from None
        return codecs.lookup(encoding).name

    @field_validator("separator")
    @classmethod
    def _one_character(cls, separator: str) -> str:
        separator = {"tab": "\t", "\\t": "\t"}.get(separator, separator)
        if len(separator) != 1 or separator in '"\r\n':
            raise ValueError("give one character, such as ';', or the word tab")
        return separator


class PlainFeed(FileSettings):
    """A table of one kind, in files or in one of the user's dbt models."""

    type: PlainKind
    path: str | None = None
    model: str | None = None
    columns: dict[str, str] = Field(default_factory=dict)

    @property
    def kinds(self) -> tuple[str, ...]:
        return (self.type,)

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if (self.path is None) == (self.model is None):
            raise ValueError("give either `path` or `model`")
        known = CONTRACTS[self.type].types
        for ours, theirs in self.columns.items():
            if ours not in known and theirs in known:
                raise ValueError(f"`columns` maps Liftwell's names to yours: write `{theirs}: {ours}`")
            if not re.fullmatch(r"[a-z_][a-z0-9_]*", ours):
                raise ValueError(
                    f"the column name '{ours}' must be in lower snake case. {suggest(ours, known)}"
                )
        return self


Feed = Annotated[PlainFeed, Field(discriminator="type")]
