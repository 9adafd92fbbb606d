"""Judgements as Arrow. One fit yields many tables and a dbt model returns one, so they travel nested."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple, get_args, get_type_hints

import numpy as np
import pyarrow as pa

from stats_py.pilots.judge import Judgement
from stats_py.pilots.validation import MethodCheck, Validation
from stats_py.tables.columns import to_table

ARROW_TYPES = {str: pa.string(), int: pa.int64(), bool: pa.bool_(), date: pa.date32()}


class Judged(NamedTuple):
    pilot: str
    start_date: date
    end_date: date
    alpha: float
    judgement: Judgement
    validation: Validation | None


def judgements_table(judged: Sequence[Judged]) -> pa.Table:
    """Return a row per pilot, with a list of structs for each result table."""
    judgements, validations = [row.judgement for row in judged], [row.validation for row in judged]
    nested = {
        name: _lists([getattr(judgement, name) for judgement in judgements], get_args(rows)[0])
        for name, rows in get_type_hints(Judgement).items()
    }
    frozen = {
        name: _column([validation and getattr(validation, name) for validation in validations], kind)
        for name, kind in get_type_hints(Validation).items()
        if name != "checks"
    }
    checks = _lists([validation.checks if validation else () for validation in validations], MethodCheck)
    return to_table(
        {
            "pilot": _column([row.pilot for row in judged], str),
            "start_date": _column([row.start_date for row in judged], date),
            "end_date": _column([row.end_date for row in judged], date),
            "alpha": _column([row.alpha for row in judged], float),
            **nested,
            "validation": checks,
            **{f"validation_{name}": column for name, column in frozen.items()},
        }
    )


def _lists(groups: Sequence[Sequence[Any]], row_type: type) -> pa.ListArray:
    rows = [row for group in groups for row in group]
    columns = {
        name: _column([getattr(row, name) for row in rows], kind)
        for name, kind in get_type_hints(row_type).items()
    }
    offsets = np.cumsum([0, *map(len, groups)], dtype=np.int32)
    return pa.ListArray.from_arrays(offsets, to_table(columns).to_struct_array().combine_chunks())


def _column(values: list[Any], annotation: Any) -> Any:
    kind = next(iter(get_args(annotation)), annotation)
    return np.array(values, dtype=float) if kind is float else pa.array(values, ARROW_TYPES[kind])
