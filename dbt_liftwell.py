"""The dbt plugin."""
