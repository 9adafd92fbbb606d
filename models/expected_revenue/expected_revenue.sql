-- The metric: each trial's score on the scoring day, from the model version that the experiment keeps.
-- It is dated when the score became known, so neither the trend nor CUPED's pre-period sees the future.
{% set scoring_day = liftwell.plan('expected_revenue').scoring_day %}

select
    trials.experiment,
    trials.visitor_id,
    trials.scored_at as event_at,
    cast(scores.scores[{{ scoring_day }}] as double) as value
from {{ ref('liftwell', 'experiment_trials') }} as trials
inner join {{ ref('liftwell', 'trial_scores') }} as scores
    on trials.model_version = scores.model_version and trials.visitor_id = scores.visitor_id
where scores.known_days >= {{ scoring_day }}
