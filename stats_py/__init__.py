"""Statistics for experiments: arrays in, arrays out, with no dbt and no files."""
