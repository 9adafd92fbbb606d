"""The columns of the `revenue_versions` model, which hold whether or not any version exists."""

from dataclasses import fields
from typing import Any

import pyarrow as pa

from stats_py.expected_revenue.diagnostics import Accuracy, Driver

_TIME = pa.timestamp("us")


def _list_of(record: type) -> pa.DataType:
    types: dict[Any, pa.DataType] = {int: pa.int64(), str: pa.string()}
    return pa.list_(
        pa.struct([(field.name, types.get(field.type, pa.float64())) for field in fields(record)])
    )


SCHEMA = pa.schema(
    {
        "model_version": pa.int64(),
        "fingerprint": pa.string(),
        "is_current": pa.bool_(),
        "experiments": pa.list_(pa.string()),
        "reason": pa.string(),
        "detail": pa.string(),
        "horizon_days": pa.int64(),
        "data_through": _TIME,
        "trained_through": _TIME,
        "calibrated_through": _TIME,
        "training_trials": pa.int64(),
        "calibration_trials": pa.int64(),
        "evaluation_trials": pa.int64(),
        "accuracy": _list_of(Accuracy),
        "drivers": _list_of(Driver),
        "score_bins": pa.struct({"edges": pa.list_(pa.float64()), "trials": pa.list_(pa.int64())}),
        "known_levels": pa.list_(pa.list_(pa.string())),
    }
)


def version_table(rows: list[dict[str, Any]]) -> pa.Table:
    return pa.Table.from_pylist(rows, SCHEMA)
