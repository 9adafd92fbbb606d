"""A metric: one SQL model, with its options in `config(meta=...)`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import jinja2
from jinja2 import nodes
from pydantic import Field, model_validator

from liftwell.definitions.base import Definition, validate
from liftwell.definitions.experiment import MAX_WINDOW_DAYS, WindowDays
from liftwell.errors import InputError

EVENTS_PLACEHOLDER = "liftwell_events"


class MetricOptions(Definition):
    type: Literal["conversion", "count", "sum", "ratio", "first", "category"]
    description: str | None = None
    window_days: WindowDays | None = None
    window_start_days: float | None = Field(default=None, ge=0, le=MAX_WINDOW_DAYS)
    lower_is_better: bool = False
    harm_margin: float | None = Field(default=None, gt=0)
    robust: bool = False
    cap: float | None = Field(default=None, gt=0.5, lt=1)
    in_points: bool = False
    listed_only: bool = False

    @model_validator(mode="after")
    def _options_fit_the_type(self) -> Self:
        if self.window_start_days is not None and self.window_days is None:
            raise ValueError("`window_start_days` needs `window_days`, the window's length")
        if self.cap and self.type in ("conversion", "category"):
            raise ValueError(f"a {self.type} metric has no outliers to cap")
        return self


@dataclass(frozen=True)
class Metric:
    name: str
    options: MetricOptions
    path: str  # for messages
    source: str
    plain_sql: str | None = None  # the SQL itself, when its only Jinja is `config` and a ref of the events
    is_built_in: bool = False  # one of Liftwell's own models, whose rows name their experiment
    delay_days: int = 0  # how long after the fact its rows appear
    reads_own_tables: bool = False  # the user's, which may be loaded later than the events


def read_metric(path: Path, shown_as: str) -> Metric:
    """Read a metric's options from its file without running it, so that they can shape the DAG."""
    try:
        source = path.read_text(encoding="utf-8-sig")
        template = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"]).parse(source)
    except jinja2.TemplateSyntaxError as error:
        raise InputError(f"{shown_as}, line {error.lineno}: {error.message}") from None
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{shown_as}: {error}") from None
    options = validate(_meta(template, shown_as), MetricOptions, source=f"{shown_as}: meta")
    return Metric(
        path.stem,
        options,
        shown_as,
        source,
        _plain_sql(template),
        reads_own_tables=_reads_own_tables(template),
    )


def _called(node: nodes.Node) -> str | None:
    return node.node.name if isinstance(node, nodes.Call) and isinstance(node.node, nodes.Name) else None


def _reads_own_tables(template: nodes.Template) -> bool:
    reads = [call for call in template.find_all(nodes.Call) if _called(call) in ("ref", "source")]
    return not reads or any(_arguments(call)[:-1] != ["liftwell"] for call in reads)


def _arguments(node: nodes.Node) -> list[Any]:
    return [getattr(argument, "value", None) for argument in getattr(node, "args", [])]


def _meta(template: nodes.Template, shown_as: str) -> Any:
    configs = [call for call in template.find_all(nodes.Call) if _called(call) == "config"]
    for keyword in (keyword for call in configs for keyword in call.kwargs if keyword.key == "meta"):
        try:
            return keyword.value.as_const()
        except nodes.Impossible:
            raise InputError(
                f"{shown_as}, line {keyword.lineno}: meta must hold plain values, with text in quotes"
            ) from None
    raise InputError(
        f"{shown_as}: a metric starts with its type, like {{{{ config(meta={{'type': 'sum'}}) }}}}. "
        "To keep a helper model in this folder, start its name with _"
    )


def _plain_sql(template: nodes.Template) -> str | None:
    parts = []
    for statement in template.body:
        if not isinstance(statement, nodes.Output):
            return None
        for node in statement.nodes:
            if isinstance(node, nodes.TemplateData):
                parts.append(node.data)
            elif _is_ref_of_events(node):
                parts.append(EVENTS_PLACEHOLDER)
            elif _called(node) != "config":
                return None
    return "".join(parts)


def _is_ref_of_events(node: nodes.Node) -> bool:
    return _called(node) == "ref" and _arguments(node) == ["liftwell", "events"]
