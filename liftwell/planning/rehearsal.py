"""A rehearsal: pretend experiments on past traffic, which the ordinary models reduce to moments."""

import math
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from typing import Any

from liftwell.definitions.base import suggest
from liftwell.definitions.experiment import Experiment, MetricRoles
from liftwell.definitions.metric import Metric
from liftwell.errors import InputError
from liftwell.plan.assemble import assemble_plan
from liftwell.planning.request import Request, current_request
from liftwell.workspace import Workspace

BUCKETS = 1_000
"""To validate, visitors are hashed into this many variants. Every A/A split is then a sum of their moments."""
_BEFORE_ALL_DATA = datetime(1971, 1, 1)  # the model rehearsed_experiments sets the real dates


def rehearsal_plan(workspace: Workspace, features: dict[str, bool]) -> dict[str, Any]:
    """Return the plan with pretend experiments in place of the declared ones."""
    request = current_request()
    is_validation = request.table == "metric_validation"
    buckets = BUCKETS if is_validation else 1
    experiments, rehearsals = {}, []
    for days_after_end, metrics in _by_wait(chosen_metrics(workspace, request), request).items():
        for weeks in [request.weeks] if is_validation else range(1, request.weeks + 1):
            name = f"{weeks} weeks and {days_after_end} days"
            rehearsals.append({"experiment": name, "weeks": weeks, "days_after_end": days_after_end})
            experiments[name] = Experiment(
                start=_BEFORE_ALL_DATA,
                control="0",
                variants={str(bucket): 1 for bucket in range(buckets)},
                metrics=MetricRoles(primary=tuple(metrics), other=()),
                **request.model_dump(include={"audience", "window_days", "alpha"}),
            )
    plan = assemble_plan(replace(workspace, experiments=experiments))
    # The user's own models may refer to any feature that the workspace uses.
    in_use = {name: is_used or plan["features"][name] for name, is_used in features.items()}
    return plan | {
        "features": in_use | {"rehearsal": True},
        "has_trend": is_validation,
        "history_roles": [],
        "rehearsals": rehearsals,
        "rehearsal": {"buckets": buckets, "event": request.event},
    }


def chosen_metrics(workspace: Workspace, request: Request) -> list[Metric]:
    """Return the named metrics, or all that have a mean for every visitor."""
    usable = {
        name: metric
        for name, metric in workspace.metrics.items()
        if metric.options.type != "category" and not metric.is_built_in
    }
    if not usable:
        raise InputError(f"{workspace.root / workspace.settings.metrics_path} holds no metric with a mean")
    for name in request.metrics:
        if name not in usable:
            raise InputError(f"--metric: '{name}' is not a metric with a mean. {suggest(name, usable)}")
    return [usable[name] for name in request.metrics or usable]


def _by_wait(metrics: list[Metric], request: Request) -> dict[int, list[str]]:
    """Group metrics by the days that their last window stays open, so that each gets the newest data it can."""
    groups = defaultdict(list)
    for metric in metrics:
        window_days = metric.options.window_days or request.window_days or 0
        groups[math.ceil((metric.options.window_start_days or 0) + window_days)].append(metric.name)
    return groups
