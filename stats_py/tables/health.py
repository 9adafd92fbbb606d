"""`experiment_health`: every check on every experiment."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from stats_py.tables.checks import Finding, allocation, effects, feed, levels, outcomes
from stats_py.tables.checks.names import Names, check_event_names, check_exposure_names
from stats_py.tables.columns import equals, sort_rows
from stats_py.tables.comparisons import Design

SCHEMA = pa.schema(
    {
        "experiment": pa.string(),
        "check_name": pa.string(),
        "position": pa.int64(),
        "passed": pa.bool_(),
        "detail": pa.string(),
        "reason": pa.string(),
        "p_value": pa.float64(),
        "classic_p_value": pa.float64(),
        "withholds": pa.string(),
    }
)


def experiment_health(
    facts: pa.Table,
    enrolment: pa.Table,
    moments: pa.Table,
    design: Design,
    novelty: pa.Table | None = None,
    overlaps: pa.Table | None = None,
    names: Names | None = None,
) -> pa.Table:
    """Return one row per experiment and check, gravest check first.

    `moments` is `variant_moments`. `novelty` (`novelty_results`), `overlaps` (`overlap_moments`)
    and `names` each add their checks.
    """
    experiments = sort_rows(facts, ["experiment"])
    each = experiments.to_pylist()
    is_cell = equals(enrolment, "dimension", "")
    allocations = list(allocation.read_allocations(experiments, design.variants, enrolment.filter(~is_cell)))
    rows = design.read(moments)

    checks: dict[str, Iterable[Finding]] = {}
    if names is not None:
        checks["exposure_names"] = check_exposure_names(experiments, design, names)
        checks["event_names"] = check_event_names(experiments, design, names)
    checks |= {
        "sample_ratio": map(allocation.check_sample_ratio, allocations),
        "empty_variant": map(allocation.check_empty_variant, allocations),
        "split_change": map(allocation.check_split_change, allocations),
        "contamination": map(feed.check_contamination, each),
        "level_change": levels.check_level_change(experiments, enrolment.filter(is_cell)),
        "segment_sample_ratio": map(allocation.check_segment_ratio, allocations),
        "undeclared_variant": map(feed.check_undeclared_variant, each),
        "stale_feed": map(feed.check_stale_feed, each, allocations),
        "stale_metric": feed.check_stale_metric(experiments, design.metrics),
        "feed_gap": map(feed.check_feed_gap, each),
        "empty_metric": outcomes.check_empty_metric(experiments, rows),
        "pre_period_imbalance": outcomes.check_pre_period(experiments, rows),
        "dominant_visitor": outcomes.check_dominant_visitor(experiments, rows, moments),
        "response_bias": outcomes.check_response_bias(experiments, rows),
    }
    if novelty is not None:
        checks["novelty"] = effects.check_novelty(experiments, novelty)
    if overlaps is not None:
        checks["interaction"] = effects.check_interaction(experiments, overlaps, design)
    table = [
        _row(experiment["experiment"], name, position, finding)
        for experiment, *findings in zip(each, *checks.values(), strict=True)
        for position, (name, finding) in enumerate(zip(checks, findings, strict=True), start=1)
    ]
    return pa.Table.from_pylist(table, SCHEMA)


def _row(experiment: str, check_name: str, position: int, finding: Finding) -> dict[str, object]:
    values = finding._asdict()
    values |= {name: None for name in ("p_value", "classic_p_value") if np.isnan(values[name])}
    return {"experiment": experiment, "check_name": check_name, "position": position, **values}
