# Paths are relative to this file.
timezone: UTC # for dates, days, and times that name no zone
# as_of: 2025-04-01 # use data up to here, and take it as complete

# A feed is CSV, TSV, JSON Lines, Parquet or Excel, or `model: my_model` in place of `path`.
# `columns` maps Liftwell's names to yours; other columns pass through.
feeds:
#  - type: events # visitor_id, event_at, event_name, and optionally value and event_id
#    path: data/events/*.parquet
#    columns: {visitor_id: user, event_at: ts}
#  - type: exposures # experiment, variant, visitor_id, exposed_at
#    path: data/exposures.csv
