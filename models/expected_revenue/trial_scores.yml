models:
  - name: trial_scores
    description: >
      One row per model version and trial. `scores[d]` is its expected revenue as known at the end of trial
      day d. `reused_days` of them were kept from an earlier build when the row was last written.
    config:
      materialized: incremental
      incremental_strategy: delete+insert
      unique_key: [model_version, visitor_id]
      post_hook: >
        delete from {{ this }} as scores
        where not exists (
            select 1 from {{ ref('liftwell', 'trials_to_score') }} as wanted
            where scores.model_version = wanted.model_version and scores.visitor_id = wanted.visitor_id
        )
