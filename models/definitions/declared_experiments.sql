-- One row per file in experiments/.
{{ config(materialized='replaced_view') }}

select * from {{ liftwell.plan_rows('experiments', '
    experiment string, description string, starts_at timestamp, ends_at timestamp, control string,
    alpha double, sequential boolean, cuped boolean, planned_visitors bigint, window_days double,
    keeps_multi_variant boolean, trigger_event string, audience string, traffic_share double,
    is_clustered boolean, cluster_column string, is_bandit boolean, bandit_dimension string,
    factors string[], max_segment_values int, definition string
') }} as declared
