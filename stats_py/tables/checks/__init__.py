"""The health checks. Each gives one `Finding` for one experiment."""

import math
from typing import NamedTuple

from stats_py.alarms import ALARM


class Finding(NamedTuple):
    passed: bool | None
    """None when the check could not be made."""
    detail: str
    reason: str | None = None
    """Why it failed, or why it could not be made."""
    p_value: float = math.nan
    classic_p_value: float = math.nan
    withholds: str | None = None
    """Which verdicts a failure invalidates: 'all', 'segments' or 'cells'."""


def unchecked(reason: str, detail: str) -> Finding:
    return Finding(None, detail, reason)


def tested(
    p_value: float, reason: str, if_failed: str, if_passed: str, withholds: str | None = None
) -> Finding:
    if p_value < ALARM:
        return Finding(False, if_failed, reason, p_value, withholds=withholds)
    return Finding(True, if_passed, p_value=min(p_value, 1))
