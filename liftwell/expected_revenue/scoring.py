"""Scoring only the trial-days that no earlier build has scored from the same inputs."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from liftwell.expected_revenue import block_of
from liftwell.expected_revenue.store import ModelStore
from liftwell.expected_revenue.warehouse import Warehouse
from liftwell.workspace import Workspace
from stats_py.expected_revenue.model import RevenueModel
from stats_py.expected_revenue.trials import Trials

SCHEMA = pa.schema(
    {
        "model_version": pa.int64(),
        "visitor_id": pa.string(),
        "known_days": pa.int32(),
        "inputs": pa.uint64(),
        "reused_days": pa.int32(),
        "scores": pa.list_(pa.float32()),
    }
)
NO_SCORES = """
    select 0 as model_version, '' as visitor_id, 0 as known_days, hash(0) as inputs, []::float[] as scores
    where false
"""

# `inputs` is a hash of all that a trial's scores were made from. When the days scored before still hash to
# it, their scores stand; a late or corrected event changes it, and the trial is scored again from day 1.
_PENDING = """
    with kept as (
        select model_version, visitor_id, known_days, inputs, scores from earlier
    ),

    days as (
        select visitor_id, trial_day, hash(hash(signal, trial_day, events, value)) as checksum
        from activity
        where trial_day <= (select max(known_days) from wanted)
    ),

    sums as (
        select
            wanted.model_version,
            wanted.visitor_id,
            sum(days.checksum) filter (where days.trial_day <= wanted.known_days) as to_now,
            sum(days.checksum) filter (where days.trial_day <= kept.known_days) as to_then
        from wanted
        left join kept using (model_version, visitor_id)
        left join days using (visitor_id)
        group by all
    )

    select
        model_version,
        visitor_id,
        wanted.segments,
        wanted.known_days,
        hash(wanted.fingerprint, wanted.segments, sums.to_now) as inputs,
        case
            when
                kept.known_days <= wanted.known_days
                and kept.inputs = hash(wanted.fingerprint, wanted.segments, sums.to_then)
                then kept.known_days
            else 0
        end as reused_days,
        list_slice(kept.scores, 1, reused_days) as reused_scores
    from wanted
    inner join sums using (model_version, visitor_id)
    left join kept using (model_version, visitor_id)
    where reused_days < wanted.known_days
"""
_TRIALS_AT_ONCE = 50_000


def score_pending(workspace: Workspace, warehouse: Warehouse) -> pa.Table:
    """Return a whole new row for each `wanted` trial whose row in `earlier` is missing or out of date."""
    store, segments = ModelStore(workspace.root), block_of(workspace).segments
    pending = warehouse.query(_PENDING)
    parts = [SCHEMA.empty_table()]
    for number in pending["model_version"].unique().to_pylist():
        version = store.read(number)
        rows = pending.filter(pc.field("model_version") == number)
        trials = warehouse.read_trials(rows, [segments.index(name) for name in version.segments])
        parts += [
            _scored(version.training.model, batch, rows.slice(place.start, len(batch)))
            for place, batch in trials.batches(_TRIALS_AT_ONCE)
        ]
    return pa.concat_tables(parts)


def _scored(model: RevenueModel, trials: Trials, rows: pa.Table) -> pa.Table:
    reused, known = rows["reused_days"].to_numpy(), rows["known_days"].to_numpy()
    scores = model.score(trials, reused + 1, known).astype(np.float32)
    column = np.arange(model.last_day)
    scores[column < reused[:, None]] = pc.list_flatten(rows["reused_scores"]).to_numpy()
    lists = pa.ListArray.from_arrays(np.append(0, np.cumsum(known)), scores[column < known[:, None]])
    return rows.append_column("scores", lists).select(SCHEMA.names).cast(SCHEMA)
