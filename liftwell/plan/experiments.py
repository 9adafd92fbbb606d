"""Experiments as flat rows, with every default resolved and every time in UTC."""

import hashlib
import json
from datetime import datetime
from typing import Any

from liftwell.bandits.schedule import weight_changes
from liftwell.definitions.experiment import NETWORK, Experiment, dimension_columns
from liftwell.definitions.metric import Metric
from liftwell.definitions.values import to_utc
from liftwell.event_mentions import event_filter
from liftwell.feeds.names import snake_case
from liftwell.networks.record import record_path
from liftwell.workspace import Workspace

Row = dict[str, Any]
Weights = dict[str, Any]


def plan_experiments(workspace: Workspace) -> dict[str, list[Row]]:
    """Return a list of rows for each part of the experiments' definitions."""
    tables: dict[str, list[Row]] = {
        part: [] for part in ("experiments", "weights", "roles", "dimensions", "levels", "attributes")
    }
    for name, experiment in workspace.experiments.items():
        parts = {
            "weights": _weights(name, experiment, workspace),
            "roles": _roles(experiment, workspace),
            "dimensions": _dimensions(experiment),
            "levels": [
                {"variant": variant, "levels": [levels[factor] for factor in experiment.factor_names]}
                for variant, levels in experiment.levels.items()
            ],
            "attributes": _attributes(experiment),
        }
        options = _options(experiment, workspace)
        parts["experiments"] = [options | {"definition": digest([options, parts])}]
        for part, rows in parts.items():
            tables[part] += [{"experiment": name} | row for row in rows]
    return tables | {
        "history_roles": _history_roles(workspace),
        "networks": _networks(workspace),
        "metric_events": _metric_events(workspace),
    }


def digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, default=str).encode()).hexdigest()[:24]


def _options(experiment: Experiment, workspace: Workspace) -> Row:
    as_typed = {"description", "control", "alpha", "sequential", "cuped", "planned_visitors", "window_days"}
    return experiment.model_dump(include=as_typed | {"audience", "traffic_share", "max_segment_values"}) | {
        "starts_at": workspace.utc(experiment.start),
        "ends_at": experiment.end and workspace.utc(experiment.end),
        "keeps_multi_variant": experiment.multiple_variants == "first",
        "trigger_event": experiment.trigger,
        "cluster_column": _cluster_column(experiment),
        "is_clustered": experiment.cluster is not None,
        "is_bandit": experiment.bandit is not None,
        "bandit_dimension": experiment.bandit and experiment.bandit.segment,
        "factors": list(experiment.factor_names),
    }


def _cluster_column(experiment: Experiment) -> str | None:
    return snake_case(experiment.cluster) if experiment.cluster and experiment.cluster != NETWORK else None


def _networks(workspace: Workspace) -> list[Row]:
    by_network = {name: each for name, each in workspace.experiments.items() if each.cluster == NETWORK}
    return [
        {
            "experiment": name,
            "position": position,
            "starts_at": workspace.utc(experiment.start),
            "ends_at": experiment.end and workspace.utc(experiment.end),
            "is_recorded": record_path(workspace.root, name).exists(),
        }
        for position, (name, experiment) in enumerate(by_network.items(), start=1)
    ]


def _weights(name: str, experiment: Experiment, workspace: Workspace) -> list[Row]:
    """One row per period and variant. A period is a span of constant weights, for everyone or one segment."""
    changes = _weight_changes(name, experiment, workspace)
    starts = sorted(changes)
    periods = [
        (start, end, segment, weights)
        for start, end in zip(starts, [*starts[1:], None], strict=True)
        for segment, weights in changes[start].items()
    ]
    rows = []
    for period, (start, end, segment, weights) in enumerate(periods):
        total = sum(weight or 0 for weight in weights.values())
        rows += [
            {
                "period": period,
                "starts_at": start,
                "ends_at": end,
                "segment": segment,
                "variant": variant,
                "position": position,
                "is_control": variant == experiment.control,
                "weight": weights.get(variant, 0) / total if total else None,
            }
            for position, variant in enumerate(experiment.variants)
        ]
    return rows


def _weight_changes(
    name: str, experiment: Experiment, workspace: Workspace
) -> dict[datetime, dict[str | None, Weights]]:
    if experiment.bandit:
        return weight_changes(workspace, name)
    start, timezone = workspace.utc(experiment.start), workspace.settings.timezone
    changes: dict[datetime, dict[str | None, Weights]] = {start: {None: experiment.variants}}
    for step in experiment.ramp:
        changes[workspace.utc(step.start)] = {None: step.variants}
    for day in experiment.design.rounds if experiment.design else ():
        if (begins := to_utc(day, timezone)) > start:
            changes[begins] = changes[max(earlier for earlier in changes if earlier <= begins)]
    return changes


def _roles(experiment: Experiment, workspace: Workspace) -> list[Row]:
    roles = experiment.metrics.listed
    if experiment.metrics.other is None:
        unlisted = [name for name, metric in workspace.metrics.items() if not metric.options.listed_only]
        roles |= {name: "other" for name in unlisted if name not in roles}
    return [_role(workspace.metrics[name], role, experiment) for name, role in roles.items()]


def _history_roles(workspace: Workspace) -> list[Row]:
    """What to measure in experiments that only the feed knows of: whatever declared ones decide on."""
    primary = {name for experiment in workspace.experiments.values() for name in experiment.metrics.primary}
    metrics = [workspace.metrics[name] for name in sorted(primary)]
    return [_role(metric, "primary", None) for metric in metrics if not metric.is_built_in]


def _metric_events(workspace: Workspace) -> list[Row]:
    """The events that each metric on the feeds asks for by name, or None."""
    return [
        {"metric": name, "event_name": event_name}
        for name, metric in workspace.metrics.items()
        if not metric.reads_own_tables and not metric.is_built_in
        for event_name in event_filter(metric.source).wanted or [None]
    ]


def _role(metric: Metric, role: str, experiment: Experiment | None) -> Row:
    options = metric.options
    window_days = options.window_days or (experiment.window_days if experiment else None)
    waits = bool(experiment and (experiment.closed_windows_only or (experiment.bandit and window_days)))
    return options.model_dump(exclude={"listed_only"}) | {
        "metric": metric.name,
        "role": role,
        "window_days": window_days,
        "window_start_days": options.window_start_days or 0,
        "delay_days": metric.delay_days,
        "closed_windows_only": waits or options.window_start_days is not None,
        "definition": digest([metric.name, metric.source]),
    }


def _dimensions(experiment: Experiment) -> list[Row]:
    return [
        {"dimension": dimension, "position": position, "attribute": column}
        for dimension in experiment.segments
        for position, column in enumerate(dimension_columns(dimension))
    ]


def _attributes(experiment: Experiment) -> list[Row]:
    """The columns of the first exposure that the experiment reads, and under which key it names them."""
    rows: list[Row] = [{"attribute": row["attribute"], "key": "segments"} for row in _dimensions(experiment)]
    if not experiment.levels:
        rows += [
            {"attribute": snake_case(factor), "key": "factors", "position": position}
            for position, factor in enumerate(experiment.factor_names)
        ]
    if column := _cluster_column(experiment):
        rows.append({"attribute": column, "key": "cluster"})
    return rows
