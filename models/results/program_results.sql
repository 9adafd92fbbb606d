with experiments as (
    select * from {{ ref('liftwell', 'experiments') }}
),

results as (
    select * from {{ ref('liftwell', 'experiment_results') }}
),

posteriors as (
    select * from {{ ref('liftwell', 'posteriors') }}
),

trends as (
    select
        experiment,
        metric,
        variant,
        max(date) as last_date,
        min(date) filter (where verdict = 'safe') as first_safe_date
    from {{ ref('liftwell', 'daily_results') }}
    group by all
),

metric_ends as (
    select
        experiment,
        metric,
        max(last_date) as last_date
    from trends
    group by all
),

-- A win waits for every guardrail's margin, and a stop for harm waits for the last variant to show some.
waits as (
    select
        experiment,
        variant,
        max(trends.first_safe_date) as cleared_on,
        max(min(results.first_crossing_date) filter (where results.verdict = 'worse'))
            over (partition by experiment) as all_harm_on
    from results
    left join trends using (experiment, metric, variant)
    where results.role in ('primary', 'guardrail')
    group by experiment, variant
),

decisions as (
    select
        experiments.experiment,
        experiments.decision,
        experiments.metric,
        experiments.start_date,
        experiments.decision = 'ship' as is_win,
        coalesce(
            case
                when is_win then greatest(results.first_crossing_date, waits.cleared_on)
                when results.verdict = 'worse' then waits.all_harm_on
            end,
            metric_ends.last_date,
            experiments.last_date,
            experiments.start_date
        ) as decision_date,
        case when is_win then results.lift end as lift,
        case when is_win then posteriors.shrunken_lift end as shrunken_lift,
        case when is_win then posteriors.shrunken_reason end as reason
    from experiments
    left join results
        on experiments.experiment = results.experiment
        and experiments.metric = results.metric
        and experiments.leading_variant = results.variant
    left join posteriors
        on results.experiment = posteriors.experiment
        and results.metric = posteriors.metric
        and results.variant = posteriors.variant
    left join waits on results.experiment = waits.experiment and results.variant = waits.variant
    left join metric_ends on experiments.experiment = metric_ends.experiment and experiments.metric = metric_ends.metric
    where experiments.decision in ('ship', 'stop')
),

program as (
    select
        *,
        decision_date - start_date + 1 as days_to_decision,
        count(*) over so_far as decisions,
        count_if(is_win) over so_far as wins,
        avg(cast(is_win as int)) over so_far as win_rate,
        median(decision_date - start_date + 1) over so_far as median_days_to_decision,
        product(1 + shrunken_lift) over metric_so_far - 1 as cumulative_shrunken_lift,
        count_if(is_win and shrunken_lift is null) over metric_so_far as unshrunken_wins
    from decisions
    window
        so_far as (order by decision_date, experiment),
        metric_so_far as (partition by metric order by decision_date, experiment)
)

{{ liftwell.result_table('program') }}
