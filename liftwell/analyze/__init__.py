"""From a table with a row per visitor to a workspace, which then builds like any other."""
