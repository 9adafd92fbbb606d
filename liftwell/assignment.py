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
    total = sum(weight for _, weight in sorted(variants.items()))
    if not 0 < total < math.inf or min(variants.values()) < 0:
        raise ValueError("the weights must be 0 or more, and one above 0")
    if not 0 < traffic_share <= 1:
        raise ValueError("the traffic share must be above 0 and at most 1")
    if unit_id in (None, "") or _draw(f"{experiment}:share:{unit_id}") >= int(traffic_share * _DRAWS):
        return None
    draw, so_far = _draw(f"{experiment}:variant:{unit_id}"), 0.0
    *others, (last, _) = sorted(item for item in variants.items() if item[1] > 0)
    for variant, weight in others:
        so_far += weight
        if draw < int(so_far / total * _DRAWS):
            return variant
    return last


def _draw(text: str) -> int:
    return int(hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()[:8], 16)
