name: liftwell
version: 0.1.0
require-dbt-version: [">=1.11.0", "<1.12.0"]
profile: liftwell

test-paths: []
clean-targets: [target]

flags:
  send_anonymous_usage_stats: false

on-run-start: "{% do liftwell.take_over() %}{{ liftwell.distrust_partial_run() }}"
on-run-end: "{% do liftwell.hand_over(results) %}{{ liftwell.say_if_not_published(results) }}"

# The plugin sets LIFTWELL_USES_* for the project that imports the package. The demo uses everything.
models:
  liftwell:
    # `liftwell plan` and `liftwell validate` run the models apart, sharing only the feeds.
    +schema: "{{ 'liftwell_rehearsal' if env_var('LIFTWELL_REHEARSAL', '') else 'liftwell' }}"
    +materialized: replaced_table
    results: &results
      +materialized: replaced_view
      +contract: {enforced: true}
    feeds:
      +schema: liftwell
    metrics:
      +enabled: "{{ env_var('LIFTWELL_USES_METRICS', 'True') | as_bool }}"
      +materialized: view
    audiences:
      +enabled: "{{ env_var('LIFTWELL_USES_AUDIENCES', 'True') | as_bool }}"
      results: *results
    bandits:
      +enabled: "{{ env_var('LIFTWELL_USES_BANDITS', 'True') | as_bool }}"
      results: *results
    categories:
      +enabled: "{{ env_var('LIFTWELL_USES_CATEGORIES', 'True') | as_bool }}"
      results: *results
    clusters:
      +enabled: "{{ env_var('LIFTWELL_USES_CLUSTERS', 'True') | as_bool }}"
    expected_revenue:
      +enabled: "{{ env_var('LIFTWELL_USES_EXPECTED_REVENUE', 'True') | as_bool }}"
      results: *results
    multivariate:
      +enabled: "{{ env_var('LIFTWELL_USES_MULTIVARIATE', 'True') | as_bool }}"
      results: *results
    networks:
      +enabled: "{{ env_var('LIFTWELL_USES_NETWORKS', 'True') | as_bool }}"
      results: *results
    pilots:
      +enabled: "{{ env_var('LIFTWELL_USES_PILOTS', 'True') | as_bool }}"
      results: *results
    planning:
      +enabled: "{{ env_var('LIFTWELL_USES_PLANNING', 'True') | as_bool }}"
      results: *results
    rehearsal:
      +enabled: "{{ (env_var('LIFTWELL_REHEARSAL', '') != '') | as_bool }}"
    robust:
      +enabled: "{{ env_var('LIFTWELL_USES_ROBUST', 'True') | as_bool }}"
      results: *results
    triggers:
      +enabled: "{{ env_var('LIFTWELL_USES_TRIGGERS', 'True') | as_bool }}"
    visits:
      +enabled: "{{ env_var('LIFTWELL_USES_VISITS', 'True') | as_bool }}"
