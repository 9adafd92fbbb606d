"""Every variant against its control: the columns that overall, daily and segment results share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from stats_py.alarms import ALARM, alarm_p_value
from stats_py.arms import Arms
from stats_py.arrays import Flags, Floats
from stats_py.groups import group_total
from stats_py.missing import is_given, only
from stats_py.model_error import PredictedComparison
from stats_py.tables.arms import METRIC_KEYS, ArmRows, arm_columns, planned_arms, read_arms
from stats_py.tables.columns import (
    Columns,
    columns_of,
    distinct,
    equals,
    flags,
    floats,
    group_ids,
    look_up,
    matching_rows,
    texts,
    to_table,
)
from stats_py.tables.verdicts import Evidence, judge, read_rules, withholding_reasons

BATCH_ROWS = 40_000


@dataclass(frozen=True)
class Design:
    """What is known of the experiments apart from their moments."""

    metrics: pa.Table
    """`experiment_metrics`."""
    variants: pa.Table
    """`experiment_variants`."""
    health: pa.Table | None = None
    """`experiment_health`, whose failures withhold verdicts."""
    model_errors: pa.Table | None = None
    """For predicted metrics: experiment, metric, model_error_sd, neutral_margin, note and reason."""

    @property
    def numeric_metrics(self) -> pa.Table:
        return distinct(self.metrics.filter(~equals(self.metrics, "type", "category")), METRIC_KEYS)

    def of(self, experiments: pa.Array) -> "Design":
        def keep(table: pa.Table) -> pa.Table:
            return table.filter(pc.is_in(table["experiment"], experiments))

        return replace(self, metrics=keep(self.metrics), variants=keep(self.variants))

    def read(self, moments: pa.Table, by: Sequence[str] = ()) -> ArmRows:
        """Return every planned variant of every metric, for each value of `by` that its experiment has."""
        groups = self.numeric_metrics.select(METRIC_KEYS)
        if by:
            values = distinct(moments.select(["experiment", *by]), ["experiment", *by])
            metric, value = matching_rows(groups, values, ["experiment"])
            groups = to_table(columns_of(groups.take(metric)) | columns_of(values.take(value)))
        return read_arms(moments, planned_arms(groups, self.variants), self.metrics, [*METRIC_KEYS, *by])


def by_batch(build: Callable[[pa.Table, Design], pa.Table], moments: pa.Table, design: Design) -> pa.Table:
    """Build a table a few whole experiments at a time, so that working memory does not grow with their number."""
    if moments.num_rows <= BATCH_ROWS:
        return build(moments, design)
    experiment = group_ids(moments, ["experiment"])
    batch = (np.cumsum(np.bincount(experiment)) // BATCH_ROWS)[experiment]
    order = np.argsort(batch, kind="stable")
    parts = (moments.take(rows) for rows in np.split(order, np.flatnonzero(np.diff(batch[order])) + 1))
    return pa.concat_tables(build(part, design.of(part["experiment"].unique())) for part in parts)


def compare_with_control(
    rows: ArmRows,
    design: Design,
    by: Sequence[str] = (),
    is_final: Flags | None = None,
    segments: Floats | None = None,
    is_biased: Flags | bool = False,
) -> Columns:
    """Return the result columns of `rows`.

    `segments`, given when the last key of `by` splits the visitors, is the number that share alpha.
    `is_biased` marks parts of a comparison whose respondents differ as a whole: a part is too small to show it.
    """
    keys, settings, arms = rows
    is_split = segments is not None
    whole = group_ids(keys, [*METRIC_KEYS, *by[:-1]]) if is_split else arms.layout.group
    size = np.where(
        flags(settings, "is_bandit"),
        arms.stratified.effective_units,
        group_total(arms.totals.visitors, whole),
    )
    is_final = flags(settings, "is_final") if is_final is None else is_final
    rules = read_rules(
        keys, settings, by, size, is_final, np.ones_like(size) if segments is None else segments
    )
    withheld = withholding_reasons(keys, design.health, "all", *["segments"] * is_split)
    is_biased = is_biased | has_response_bias(rows)
    withheld = np.where(is_biased & ~is_given(withheld), "response_bias", withheld)

    evidence = _evidence(arms, is_biased)
    errors = None if design.model_errors is None else look_up(keys, design.model_errors, METRIC_KEYS)
    if errors is not None:
        evidence = _with_model_error(evidence, arms, errors)
    columns = {
        **columns_of(keys),
        "role": settings["role"],
        "metric_type": settings["type"],
        "lower_is_better": flags(settings, "lower_is_better"),
        "is_proportion": arms.is_proportion,
        **arm_columns(arms),
        **judge(keys, settings, evidence, rules, withheld),
        **_error_columns(arms, ~np.isnan(evidence.lift) & ~flags(settings, "in_points")),
        "is_partial": flags(settings, "is_partial"),
        "is_predicted": np.zeros(keys.num_rows, dtype=bool),
    }
    return columns if errors is None else _with_model_remarks(columns, errors)


def response_p_value(rows: ArmRows) -> Floats:
    """Test whether each variant changes who has a value of a `first` metric."""
    is_survey = equals(rows.settings, "type", "first") & ~rows.arms.is_clustered
    return alarm_p_value(only(is_survey, rows.arms.response_rates.z), rows.arms.totals.visitors)


def has_response_bias(rows: ArmRows) -> Flags:
    """A difference between unlike groups of respondents is not the variant's effect on the answers."""
    return response_p_value(rows) < ALARM


def _evidence(arms: Arms, is_biased: Flags) -> Evidence:
    return Evidence(
        tests=arms.tests,
        classic_test=arms.classic_test,
        difference=arms.difference,
        lift=arms.lift,
        control_mean=arms.stratified.test.control,
        faults=arms.faults,
        shortfalls=arms.shortfalls,
        notes=arms.notes | {"response_bias": is_biased},
    )


def _error_columns(arms: Arms, has_lift: Flags) -> Columns:
    unguarded = arms.stratified.unguarded
    return {
        "standard_error": arms.stratified.test.standard_error,
        "lift_standard_error": only(has_lift, np.sqrt(unguarded.lift_variance)),
        "log_lift": only(has_lift, unguarded.log_lift),
        "log_lift_variance": only(has_lift, unguarded.log_lift_variance),
    }


def _with_model_error(evidence: Evidence, arms: Arms, errors: pa.Table) -> Evidence:
    sampled, error_sd = arms.stratified.test, floats(errors, "model_error_sd")
    predicted = PredictedComparison(sampled.log_lift, sampled.log_lift_variance, error_sd, sampled.control)
    is_predicted = ~np.isnan(error_sd)
    is_not_positive = (
        is_predicted & ~np.isnan(evidence.difference) & np.isnan(sampled.log_lift + evidence.lift)
    )
    # A prediction is rarely there before exposure, so going without CUPED is not worth a note.
    notes = {name: evidence.notes[name] & ~is_predicted for name in ("too_few_for_cuped", "no_pre_period")}
    return replace(
        evidence,
        notes=evidence.notes | notes,
        tests=[(is_predicted, predicted), *evidence.tests],
        faults=evidence.faults
        | {"non_positive_mean": is_not_positive, "no_model": is_given(texts(errors, "reason"))},
        neutral_margin=floats(errors, "neutral_margin"),
    )


def _with_model_remarks(columns: Columns, errors: pa.Table) -> Columns:
    """Add the model's note. Where there is no model, its reason replaces every figure."""
    note, reason = texts(errors, "note"), texts(errors, "reason")
    is_noted, has_no_model = is_given(note), is_given(reason)
    columns["note"][is_noted] = [
        ", ".join(filter(None, notes))
        for notes in zip(columns["note"][is_noted], note[is_noted], strict=True)
    ]
    for name, values in columns.items():
        if isinstance(values, np.ndarray) and values.dtype.kind == "f":
            columns[name] = only(~has_no_model, values)
    return columns | {
        "is_predicted": ~np.isnan(floats(errors, "model_error_sd")),
        "reason": np.where(has_no_model, reason, columns["reason"]),
        "note": np.where(has_no_model, note, columns["note"]),
    }
