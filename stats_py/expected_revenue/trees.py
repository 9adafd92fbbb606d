"""Gradient-boosted trees, kept as XGBoost's JSON, which later releases promise to read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from stats_py.arrays import Flags, Floats
from stats_py.expected_revenue.features import Features

ROUNDS = 60
SETTINGS = {"max_depth": 5, "learning_rate": 0.12, "max_bin": 64, "reg_lambda": 20}
# The least curvature in a leaf. A row adds about 1 to the gamma loss's and at most 1/4 to the logistic's.
LEAF_WEIGHT = {"binary:logistic": 10, "reg:gamma": 100}


@dataclass(frozen=True)
class Trees:
    """One boosted model. XGBoost is imported only when it is fitted or asked to predict."""

    json: str

    @classmethod
    def fit(
        cls,
        features: Features,
        column_types: list[str],
        label: Floats | Flags,
        objective: Literal["binary:logistic", "reg:gamma"],
    ) -> Self:
        import xgboost

        rows = xgboost.DMatrix(features, label, feature_types=column_types, enable_categorical=True)
        settings = {**SETTINGS, "objective": objective, "min_child_weight": LEAF_WEIGHT[objective]}
        return cls(xgboost.train(settings, rows, ROUNDS).save_raw("json").decode())

    def predict(self, features: Features) -> Floats:
        return np.asarray(self._booster.inplace_predict(features), dtype=np.float64)

    @cached_property
    def _booster(self) -> Any:
        import xgboost

        return xgboost.Booster(model_file=bytearray(self.json.encode()))
