"""What users declare in YAML, validated before any SQL runs."""
