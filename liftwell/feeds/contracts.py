"""The columns that each kind of feed hands to the dbt models."""

from dataclasses import dataclass, field
from typing import Literal

ColumnType = Literal["varchar", "timestamp", "date", "double", "boolean"]


@dataclass(frozen=True)
class Contract:
    required: dict[str, ColumnType]
    optional: dict[str, ColumnType] = field(default_factory=dict)

    @property
    def types(self) -> dict[str, ColumnType]:
        return self.required | self.optional


CONTRACTS = {
    "events": Contract(
        {"visitor_id": "varchar", "event_at": "timestamp", "event_name": "varchar"},
        {"value": "double", "event_id": "varchar", "visit_id": "varchar"},
    ),
    "exposures": Contract(
        {"experiment": "varchar", "variant": "varchar", "visitor_id": "varchar", "exposed_at": "timestamp"}
    ),
    "identities": Contract({"anonymous_id": "varchar", "user_id": "varchar"}, {"linked_at": "timestamp"}),
    "edges": Contract({"visitor_id": "varchar", "friend_id": "varchar"}, {"linked_at": "timestamp"}),
    "history": Contract(
        {
            "experiment": "varchar",
            "variant": "varchar",
            "is_control": "boolean",
            "ended_at": "timestamp",
            "metric": "varchar",
            "visitors": "double",
        },
        {"conversions": "double", "mean": "double", "variance": "double"},
    ),
    "store_sales": Contract(
        {"store_id": "varchar", "date": "date", "turnover": "double"},
        {
            "receipts": "double",
            "margin": "double",
            "category": "varchar",
            "receipt_id": "varchar",
            "sold_at": "timestamp",
        },
    ),
    "stores": Contract({"store_id": "varchar"}),
}
