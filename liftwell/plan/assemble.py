"""Putting the plan together. Macros read each part as JSON through `liftwell.plan(part)`."""

import json
from typing import Any

from liftwell.catalog import table_files, visitor_tables
from liftwell.feeds.contracts import CONTRACTS
from liftwell.package import code_version
from liftwell.plan.experiments import digest, plan_experiments
from liftwell.plan.features import features_in_use
from liftwell.plan.measures import plan_measures
from liftwell.plan.pure_models import pure_models
from liftwell.workspace import Workspace


def assemble_plan(workspace: Workspace, share_scan: bool = True) -> dict[str, Any]:
    settings = workspace.settings
    features = features_in_use(workspace)
    experiments = plan_experiments(workspace)
    used = sorted({row["metric"] for row in experiments["roles"]})
    measures = plan_measures([workspace.metrics[name] for name in used], share_scan)
    # Stored reductions are reused only while their columns mean the same.
    layout = [[metric[part] for part in ("metric", "type", "measures")] for metric in measures["metrics"]]
    aggregates = [measure["aggregate"] for measure in measures["measures"]]
    results = [table for table, path in table_files().items() if features.get(path.parts[0], True)]
    filters = {metric["metric"] for metric in measures["metrics"] if metric["only_filters_events"]}
    return {
        **experiments,
        **measures,
        "features": features,
        "has_trend": True,
        "timezone": settings.timezone,
        "as_of": workspace.as_of,
        "version": digest([code_version(), settings.timezone, layout, aggregates]),
        "feeds_version": digest([code_version(), settings.model_dump_json(exclude={"as_of"})]),
        "pure_models": pure_models(workspace, skipped=filters),
        "feeds": [
            {"feed": position, "name": feed.model or feed.path, "kinds": feed.kinds, "model": feed.model}
            | {"columns": feed.columns if feed.model else {}}
            for position, feed in enumerate(settings.feeds)
        ],
        "contracts": {kind: vars(contract) for kind, contract in CONTRACTS.items()},
        "published": [*results, *visitor_tables()],
        "pilots": {name: pilot.model_dump(mode="json") for name, pilot in workspace.pilots.items()},
        "expected_revenue": settings.expected_revenue and settings.expected_revenue.model_dump(mode="json"),
        "planning_tables": workspace.planning_tables,
        "store_metrics": workspace.models_in("store_metrics"),
        "trial_features": workspace.models_in("trial_features"),
    }


def plan_variables(plan: dict[str, Any]) -> dict[str, str]:
    return {
        f"LIFTWELL_PLAN_{part.upper()}": json.dumps(content, default=str) for part, content in plan.items()
    }
