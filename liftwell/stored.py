"""Files that a workspace keeps and no build can make again: versioned JSON or Parquet, replaced in one step."""

import json
import os
from pathlib import Path
from typing import TypeVar

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel, ValidationError

from liftwell.errors import InputError

FORMAT_VERSION = 1
_VERSION_KEY = b"liftwell_format_version"


class Stored(BaseModel):
    format_version: int = FORMAT_VERSION


S = TypeVar("S", bound=Stored)


def read_stored(path: Path, model: type[S]) -> S:
    try:
        content = json.loads(path.read_bytes())
        _refuse_newer(path, Stored.model_validate(content).format_version)
        return model.model_validate(content)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"
    except (OSError, ValueError) as error:
        cause = str(error)
    raise InputError(f"{path}: cannot be read ({cause}). Restore it from a backup.")


def write_stored(path: Path, content: Stored, indent: int | None = 2) -> None:
    _replace(path, as_json(content, indent))


def as_json(content: Stored, indent: int | None = 2) -> bytes:
    return f"{content.model_dump_json(indent=indent)}\n".encode()


def read_stored_table(path: Path, remedy: str) -> pa.Table:
    """`remedy` tells the user what to do about a damaged file."""
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            _refuse_newer(path, int((file.schema_arrow.metadata or {}).get(_VERSION_KEY, b"")))
            return file.read()
    except (OSError, ValueError, pa.ArrowException):
        raise InputError(f"{path}: not a whole table written by Liftwell. {remedy}") from None


def write_stored_table(path: Path, table: pa.Table) -> None:
    content = pa.BufferOutputStream()
    versioned = table.replace_schema_metadata({_VERSION_KEY: str(FORMAT_VERSION)})
    pq.write_table(versioned, content, write_page_checksum=True)
    _replace(path, content.getvalue().to_pybytes())


def flush(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _refuse_newer(path: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise InputError(f"{path}: written by a newer Liftwell. Upgrade Liftwell to use it.")


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    try:
        partial.write_bytes(content)
        flush(partial)
        partial.replace(path)
        flush(path.parent)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise InputError(f"{path}: cannot be written ({error.strerror})") from None
