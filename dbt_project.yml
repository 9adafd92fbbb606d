name: liftwell
version: 0.2.0
require-dbt-version: [">=1.11.0", "<1.12.0"]
profile: liftwell

test-paths: []
clean-targets: [target]

flags:
  send_anonymous_usage_stats: false

on-run-start: >-
  {% do liftwell.refuse_samples() %}{% do liftwell.refuse_other_semantics() %}
  {% do liftwell.take_over() %}{{ liftwell.distrust_partial_run() }}
on-run-end: "{% do liftwell.hand_over(results) %}{{ liftwell.say_if_not_published(results) }}"

# A workspace gets a copy without the folders that it does not use. The demo uses everything.
models:
  liftwell:
    +materialized: replaced_table
    results: &results
      +materialized: replaced_view
      +contract: {enforced: true}
    metrics:
      +materialized: view
    rehearsal:
      +enabled: "{{ (env_var('LIFTWELL_REHEARSAL', '') != '') | as_bool }}"
    audiences: {results: *results}
    bandits: {results: *results}
    categories: {results: *results}
    expected_revenue: {results: *results}
    multivariate: {results: *results}
    networks: {results: *results}
    pilots: {results: *results}
    planning: {results: *results}
    robust: {results: *results}
