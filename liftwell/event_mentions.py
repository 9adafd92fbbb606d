"""Which event names a workspace's definitions ask for, so that a health check can look for them in the feeds."""

import re

import pyarrow as pa

from liftwell.workspace import Workspace
from stats_py.tables.checks.names import EventFilter, Names

_TEXT = r"'(?:[^']|'')*'"
_TEXT_OR_REMARK = re.compile(rf"({_TEXT})|--[^\n]*|/\*.*?\*/", re.DOTALL)
_JINJA = re.compile(r"{{.*?}}|{#.*?#}|{%.*?%}", re.DOTALL)
_COMPARED = re.compile(rf"\bevent_name\s*(?:=|in\s*\()\s*({_TEXT}(?:\s*,\s*{_TEXT})*)", re.IGNORECASE)
_COMPUTED = "\0"  # stands for Jinja, whose output is not known here


def names_to_check(workspace: Workspace, feed_names: pa.Table) -> Names:
    # In a table of the user's own, `event_name` may be another column.
    metrics = (one for one in workspace.metrics.values() if not one.reads_own_tables and not one.is_built_in)
    return Names(
        feed_names,
        {metric.name: event_filter(metric.source) for metric in metrics},
        {name: each.trigger for name, each in workspace.experiments.items() if each.trigger},
    )


def event_filter(source: str) -> EventFilter:
    """Find the texts that a metric's SQL compares `event_name` with, by `=` or `in`."""
    sql = _TEXT_OR_REMARK.sub(lambda found: found[1] or " ", _JINJA.sub(_COMPUTED, source))
    return EventFilter(_texts(" ".join(_COMPARED.findall(sql))), _texts(sql))


def _texts(sql: str) -> tuple[str, ...]:
    texts = (text[1:-1].replace("''", "'") for text in re.findall(_TEXT, sql))
    return tuple(dict.fromkeys(text for text in texts if _COMPUTED not in text))
