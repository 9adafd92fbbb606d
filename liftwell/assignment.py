"""Deterministic assignment by hashing. The dbt macro `liftwell.assign_variant` gives the same answers."""

import hashlib
import math
from collections.abc import Mapping

_DRAWS = 16**8


def assign_variant(
    unit_id: str | int | None, experiment: str, variants: Mapping[str, float], traffic_share: float = 1
) -> str | None:
    """Return the variant of a visitor or cluster, or None when it is outside the traffic share or has no id.

    Share and variant are drawn apart, so raising the share adds units and moves none. Variants take their
    ranges in the order of their names.

    >>> assign_variant("visitor-17", "checkout", {"A": 1, "B": 1})
    'A'
    """
    names = sorted(variants)
    weights = [variants[name] for name in names]
    if not 0 < sum(weights) < math.inf or min(weights) < 0:
        raise ValueError("the weights must be 0 or more, and one above 0")
    if not 0 < traffic_share <= 1:
        raise ValueError("the traffic share must be above 0 and at most 1")
    if unit_id in (None, "") or _draw(f"{experiment}:share:{unit_id}") >= int(traffic_share * _DRAWS):
        return None
    draw = _draw(f"{experiment}:variant:{unit_id}")
    ends = (int(sum(weights[: i + 1]) / sum(weights) * _DRAWS) for i in range(len(names)))
    return next(name for name, end in zip(names, ends, strict=True) if draw < end)


def _draw(text: str) -> int:
    return int(hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()[:8], 16)
