"""The plan: a workspace's definitions as the plain data that the dbt models read."""
