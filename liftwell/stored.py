"""Files that a workspace keeps and no build can make again: versioned JSON, replaced in one step."""

import json
import os
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from liftwell.errors import InputError

FORMAT_VERSION = 1


class Stored(BaseModel):
    format_version: int = FORMAT_VERSION


S = TypeVar("S", bound=Stored)


def read_stored(path: Path, model: type[S]) -> S:
    try:
        content = json.loads(path.read_bytes())
        if Stored.model_validate(content).format_version > FORMAT_VERSION:
            raise InputError(f"{path}: written by a newer Liftwell. Upgrade Liftwell to use it.")
        return model.model_validate(content)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"
    except (OSError, ValueError) as error:
        cause = str(error)
    raise InputError(f"{path}: cannot be read ({cause}). Restore it from a backup.")


def write_stored(path: Path, content: Stored, indent: int | None = 2) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    with partial.open("w", encoding="utf-8") as file:
        file.write(content.model_dump_json(indent=indent) + "\n")
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)
