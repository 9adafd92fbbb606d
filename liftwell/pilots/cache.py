"""Judgements kept between builds, each under a fingerprint of all that it was made from."""

import hashlib
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pyarrow as pa

import liftwell
import stats_py
from liftwell.errors import InputError
from liftwell.plan.experiments import digest
from liftwell.stored import read_stored_table, write_stored_table


class JudgementCache:
    """Without `reuses`, every judgement is made again."""

    def __init__(self, folder: Path, reuses: bool) -> None:
        self._folder, self._reuses = folder, reuses
        self._used: set[Path] = set()

    def recall(self, inputs: Any) -> pa.Table | None:
        """Return None for a judgement that is absent or damaged."""
        with suppress(InputError):
            if self._reuses:
                return read_stored_table(self._path(inputs), remedy="").replace_schema_metadata()
        return None

    def keep(self, inputs: Any, judgement: pa.Table) -> None:
        write_stored_table(self._path(inputs), judgement)

    def forget_unused(self) -> None:
        for path in set(self._folder.glob("*")) - self._used:
            path.unlink()

    def _path(self, inputs: Any) -> Path:
        path = self._folder / f"{digest([_code_version(), inputs])}.parquet"
        self._used.add(path)
        return path


@cache
def _code_version() -> list[str]:
    folders = [Path(liftwell.__file__).parent / "pilots", Path(stats_py.__file__).parent]
    source = b"".join(path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py")))
    return [hashlib.sha256(source).hexdigest(), *map(version, ("duckdb", "numpy", "scipy"))]
