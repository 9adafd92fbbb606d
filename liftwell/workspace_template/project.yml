# An ordinary dbt project. Beside a liftwell.yml, dbt finds the Liftwell package by itself.
name: workspace
profile: liftwell

flags:
  send_anonymous_usage_stats: false
