"""What plain dbt prints when a build is cut short."""

import logging
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from dbt_common.events.event_manager_client import get_event_manager


def hide_needless_tracebacks() -> None:
    """dbt takes Ctrl-C and a full disk for bugs. For this command, their tracebacks go only to its log file."""
    logging.raiseExceptions = False  # on a full disk, each line of that file would print one too
    for logger in get_event_manager().loggers:
        if logger.name == "stdout_log":
            logger.filter = partial(_is_shown, logger.filter)


def _is_shown(by_dbt: Callable[[Any], bool], event: Any) -> bool:
    error = sys.exception()
    if isinstance(error, KeyboardInterrupt) and event.info.name == "MainEncounteredError":
        return False
    is_needless = isinstance(error, KeyboardInterrupt | OSError) and event.info.name == "MainStackTrace"
    return not is_needless and by_dbt(event)
