"""Reading a YAML definition, with errors that name the file, the key and the nearest valid name."""

import difflib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from liftwell.definitions.text_yaml import load_text_yaml
from liftwell.errors import InputError

_SHOWN_FAULTS = 20


def suggest(name: str, valid: Iterable[str]) -> str:
    """Return a sentence pointing from a wrong name to the nearest valid one, or listing them."""
    by_folded = {option.casefold(): option for option in valid}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1)
    if nearest:
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    return f"Valid names: {', '.join(sorted(by_folded.values())[:30]) or 'none'}."


class Definition(BaseModel):
    """A block of settings. Keys may be typed in any letter case, and a blank value means the default."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        settings = {}
        for typed, value in given.items():
            key = typed.strip().lower().replace(" ", "_").replace("-", "_")
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{typed}'. {suggest(key, cls.model_fields)}")
            if key in settings:
                raise ValueError(f"the key '{key}' is given twice")
            settings[key] = value
        return {key: value for key, value in settings.items() if value is not None}


D = TypeVar("D", bound=Definition)


def read_definition(path: Path, model: type[D]) -> D:
    """Read and validate one YAML file."""
    try:
        settings = load_text_yaml(path)
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"{path}: {error}") from None
    return validate(settings or {}, model, source=str(path))


def validate(settings: Any, model: type[D], source: str) -> D:
    """Validate settings that came from `source`."""
    try:
        return model.model_validate(settings)
    except ValidationError as error:
        faults = error.errors()[:_SHOWN_FAULTS]
        raise InputError("\n".join(f"{source}: {_describe(fault):.2000}" for fault in faults)) from None


def _describe(fault: ErrorDetails) -> str:
    place = ".".join(f"item {part + 1}" if isinstance(part, int) else part for part in fault["loc"])
    context = fault.get("ctx", {})
    if fault["type"] == "missing":
        cause = "this key is required"
    elif fault["type"] == "value_error":
        cause = str(context["error"])
    elif fault["type"] == "too_long":
        cause = f"there may be at most {context['max_length']} items"
    elif fault["type"] in ("literal_error", "union_tag_invalid"):
        given = str(context.get("tag", fault["input"]))
        options = (context.get("expected_tags") or context["expected"]).split("'")[1::2]
        cause = f"'{given}' is not known. {suggest(given, options)}"
    else:
        cause = f"{fault['msg']}, not {fault['input']!r:.80}"
    return f"{place}: {cause}" if place else cause
