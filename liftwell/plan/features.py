"""Which optional parts of the package a workspace uses. Each is a folder under models/."""

from liftwell.workspace import Workspace


def features_in_use(workspace: Workspace) -> dict[str, bool]:
    """The models of an unused feature are never parsed, and its tables are published empty."""
    settings, experiments = workspace.settings, workspace.experiments.values()
    metrics = [metric.options for metric in workspace.metrics.values()]
    return {
        "audiences": any(experiment.audience for experiment in experiments),
        "bandits": any(experiment.bandit for experiment in experiments),
        "categories": any(metric.type == "category" for metric in metrics),
        "clusters": any(experiment.cluster for experiment in experiments),
        "expected_revenue": settings.expected_revenue is not None,
        "multivariate": any(experiment.factor_names for experiment in experiments),
        "networks": settings.has_feed("edges"),
        "pilots": settings.has_feed("store_sales"),
        "planning": bool(workspace.planning_tables),
        "rehearsal": False,  # only while `liftwell plan` or `liftwell validate` runs
        "robust": any(metric.robust for metric in metrics),
        "triggers": any(experiment.trigger for experiment in experiments),
        "visits": workspace.refs_any("visits", "visit_events"),
    }
