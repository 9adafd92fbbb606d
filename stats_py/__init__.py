"""Statistics for experiments: arrays in, arrays out, with no dbt and no files.

The functions in `__all__` are for notebooks. They load on first use, so that a submodule imports only its own needs.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stats_py.notebook import (
        check_sample_ratio,
        compare_proportions,
        compare_robustly,
        compare_samples,
        probability_best,
        sample_size,
    )

__all__ = [
    "check_sample_ratio",
    "compare_proportions",
    "compare_robustly",
    "compare_samples",
    "probability_best",
    "sample_size",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("stats_py.notebook"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
