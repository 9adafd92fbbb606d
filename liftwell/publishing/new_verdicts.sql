-- This build's rows of verdict_history: the comparisons whose figures differ from their last record.
with reached as (
    select arg_max(recorded_as_of, recorded_at) as as_of
    from verdict_history
    where not is_backdated
),

build as (
    select
        cast($started_at as timestamp) as recorded_at,
        $build_id as recorded_build_id,
        cast($as_of as timestamp) as recorded_as_of,
        coalesce($is_as_of_set and recorded_as_of < reached.as_of, false) as is_backdated
    from reached
),

verdicts as (
    select
        results.experiment,
        results.metric,
        results.variant,
        experiments.decision,
        results.verdict,
        results.reason,
        results.visitors,
        results.lift,
        results.lift_low,
        results.lift_high,
        results.p_value
    from experiment_results as results
    inner join experiments on results.experiment = experiments.experiment
    where results.verdict is not null

    union all by name

    select pilot, metric, verdict, reason, lift, lift_low, lift_high, p_value
    from pilot_results
    where verdict is not null
),

last_records as (
    select history.*
    from verdict_history as history
    inner join build on history.is_backdated = build.is_backdated
    qualify history.recorded_at = max(history.recorded_at) over (partition by experiment, pilot, metric, variant)
)

select
    build.*,
    verdicts.*,
    last_records.verdict as previous_verdict
from verdicts
cross join build
left join last_records
    on verdicts.experiment is not distinct from last_records.experiment
    and verdicts.pilot is not distinct from last_records.pilot
    and verdicts.metric = last_records.metric
    and verdicts.variant is not distinct from last_records.variant
where
    verdicts.verdict is distinct from last_records.verdict
    or verdicts.decision is distinct from last_records.decision
    or verdicts.reason is distinct from last_records.reason
    or verdicts.visitors is distinct from last_records.visitors
    -- Sums of doubles differ in their last digits from one build to the next.
    or round(verdicts.lift, 9) is distinct from round(last_records.lift, 9)
    or round(verdicts.p_value, 9) is distinct from round(last_records.p_value, 9)
