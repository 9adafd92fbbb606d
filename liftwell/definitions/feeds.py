"""The entries under `feeds:` in liftwell.yml."""

import codecs
import difflib
import re
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from liftwell.definitions.base import Definition, suggest
from liftwell.feeds.contracts import CONTRACTS
from liftwell.feeds.names import snake_case

PlainKind = Literal["events", "exposures", "identities", "edges", "history", "store_sales", "stores"]


class FileSettings(Definition):
    """How to read a table, where the file itself leaves it open."""

    encoding: str | None = None  # UTF-8, or what the vendor documents
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    sheet: str | None = None
    quoted: bool = True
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
        separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(separator, separator)
        if len(separator) != 1 or separator in '"\r\n':
            raise ValueError("give one character, such as ';', or the word tab")
        return separator


class _Feed(FileSettings):
    columns: dict[str, str] = Field(default_factory=dict)

    @field_validator("columns")
    @classmethod
    def _snake_case_names(cls, columns: dict[str, str]) -> dict[str, str]:
        return _by_our_names(columns)


def _by_our_names(given: dict[str, str]) -> dict[str, str]:
    renamed = {snake_case(name): value for name, value in given.items()}
    if len(renamed) < len(given) or "" in renamed:
        raise ValueError("each column needs a name of its own")
    return renamed


class PlainFeed(_Feed):
    """A table of one kind, in files or in one of the user's dbt models."""

    type: PlainKind
    path: str | None = None
    model: str | None = None
    constants: dict[str, str] = Field(default_factory=dict)

    @property
    def kinds(self) -> tuple[str, ...]:
        return (self.type,)

    @field_validator("constants")
    @classmethod
    def _snake_case_constants(cls, constants: dict[str, str]) -> dict[str, str]:
        return _by_our_names(constants)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.path is None) == (self.model is None):
            raise ValueError("give either `path` or `model`")
        if self.model and self.constants:
            raise ValueError("`constants` is for files; add the column in the model's SQL")
        known = CONTRACTS[self.type].types
        for ours, theirs in self.columns.items():
            if ours in known:
                continue
            if theirs in known and theirs not in self.columns:
                raise ValueError(f"`columns` maps Liftwell's names to yours: write `{theirs}: {ours}`")
            # A mistyped `value` would otherwise pass through, and leave every amount empty.
            if difflib.get_close_matches(ours, set(known) - set(self.columns), cutoff=0.8):
                raise ValueError(f"`columns` has the name '{ours}'. {suggest(ours, known)}")
        return self


class ExposureRule(Definition):
    """Where a vendor's feed says which variant a visitor saw."""

    column: str
    pattern: str | None = None
    experiment: str | None = None
    experiment_column: str | None = None
    event: str | None = None

    @property
    def groups(self) -> Mapping[str, int]:
        return re.compile(self.pattern or "").groupindex

    @property
    def is_target(self) -> bool:
        """Whether the column is one of Adobe Target's, which have a format of their own."""
        return self.column.lower().removeprefix("post_") in ("tnt", "tnt_action") and not self.pattern

    @model_validator(mode="after")
    def _names_both(self) -> Self:
        try:
            groups = self.groups
        except re.error as error:
            raise ValueError(f"`pattern` is not a regular expression: {error}") from None
        if self.pattern and ("variant" not in groups or max(groups.values()) > 9):
            raise ValueError("`pattern` needs a group (?P<variant>...) among its first nine")
        origins = ["experiment" in groups, self.experiment, self.experiment_column, self.is_target]
        if sum(map(bool, origins)) != 1:
            raise ValueError(
                "say once where the experiment's name is: in `experiment`, in `experiment_column`, "
                "or in a group (?P<experiment>...) of `pattern`"
            )
        return self


class VendorFeed(_Feed):
    """An analytics vendor's export, as delivered."""

    type: Literal["adobe", "ga4", "snowplow", "segment"]
    path: str
    exposure: tuple[ExposureRule, ...] = ()
    names: dict[str, str] = Field(default_factory=dict)
    event_names: dict[str, str] = Field(default_factory=dict)
    identities: bool = True

    model: ClassVar[None] = None

    @property
    def kinds(self) -> tuple[str, ...]:
        has_users = self.type != "adobe" or "user_id" in self.columns
        yields = {
            "events": True,
            "exposures": bool(self.exposure) or self.type == "segment",
            "identities": self.identities and has_users,
        }
        return tuple(kind for kind, is_yielded in yields.items() if is_yielded)

    @field_validator("exposure", mode="before")
    @classmethod
    def _one_or_several(cls, given: Any) -> Any:
        return [given] if isinstance(given, dict) else given


Feed = Annotated[PlainFeed | VendorFeed, Field(discriminator="type")]
