"""The hard cases, and one more experiment for each thing that the two engines could read differently."""

from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tests.spine.test_hard_cases import write_cases
from tests.workspaces import EVENTS

VISITORS = 600
ODD_VARIANT = "it's ${b} \\n"
EXPERIMENTS = {
    "segmented": {"segments": ["plan", "spend", "day_type", "new_visitor"], "window_days": 2.5},
    "triggered": {"trigger": "page_view", "audience": "buyers"},
    "clustered": {"cluster": "team"},
    "factorial": {"factors": ["colour", "size"]},
    "ramped": {"ramp": [{"start": "2025-03-08", "variants": {"A": 1, ODD_VARIANT: 2}}]},
}
LOCAL_EXPOSURES = """
select
    'clock_changes' as experiment, variant, variant as visitor_id,
    cast(shown as {{ 'timestamp_ntz' if target.type == 'spark' else 'timestamp' }}) as exposed_at
from (values ('A', '2024-11-03 01:30:00'), ('B', '2025-03-09 02:30:00')) as clocks (variant, shown)
"""


def write_awkward_workspace(root):
    workspace = write_cases(root)
    folder = root / "data" / "a {b,c} [d] 10:00"
    folder.mkdir()
    generator = np.random.default_rng(0)
    pq.write_table(_exposures(generator), folder / "exposures.parquet")
    pq.write_table(_events(generator), folder / "events.parquet")
    (root / "data" / "a {e,f} [g]").mkdir()
    pq.write_table(_events(generator), root / "data" / "a {e,f} [g]" / "events.parquet")
    feeds = [{"type": kind, "path": f"data/a*/{kind}.parquet"} for kind in ("events", "exposures")]
    feeds.append({"type": "exposures", "model": "local_exposures"})
    workspace.write("models/local_exposures.sql", LOCAL_EXPOSURES)
    workspace.experiment("clock_changes", start="2024-11-01", metrics={"primary": ["revenue"]})
    # The clocks there change on 3 November and 9 March.
    workspace.configure(
        feeds=workspace.settings["feeds"] + feeds, timezone="America/New_York", publish_visitors=True
    )
    listed = {"listed_only": True}
    workspace.metric("order_size", columns="value, 1 as denominator", type="ratio", cap=0.9, **listed)
    workspace.metric("first_order", type="first", **listed)
    workspace.metric("typical", type="sum", robust=True, window_days=3, **listed)
    workspace.metric("genre", columns="genre as value", type="category", **listed)
    visits = "select visitor_id, closed_at as event_at, seconds as value from {{ ref('liftwell', 'visits') }}"
    workspace.metric("seconds", sql=visits, type="sum", **listed)
    workspace.write("models/audiences/buyers.sql", f"select visitor_id from {EVENTS} where value > 5")
    secondary = ["order_size", "first_order", "typical", "genre", "seconds"]
    for name, options in EXPERIMENTS.items():
        metrics = {"primary": ["revenue"], "secondary": secondary}
        workspace.experiment(name, variants={"A": 1, ODD_VARIANT: 1}, metrics=metrics, **options)
    return workspace


def _times(generator, count, first, days):
    """Whole hours, so that many rows tie."""
    times = [first + timedelta(hours=int(hour)) for hour in generator.integers(24 * days, size=count)]
    return pa.array(times, pa.timestamp("us", "UTC"))


def _exposures(generator):
    names = [*EXPERIMENTS, "undeclared"]
    count = 2 * VISITORS * len(names)
    visitors = generator.integers(VISITORS, size=count)
    experiments = generator.choice(names, count)
    during, earlier = (_times(generator, count, datetime(2025, month, 1), 5 * month) for month in (3, 2))
    exposed_at = np.where(experiments == "undeclared", earlier.to_pylist(), during.to_pylist())
    return pa.table(
        {
            "experiment": experiments,
            "variant": np.where(visitors % 2, ODD_VARIANT, "A"),
            "visitor_id": visitors + 1000,
            "exposed_at": pa.array(exposed_at, pa.timestamp("ns", "UTC")),
            "plan": generator.choice(["free", "\u00a0paid ", "é'\\", "", None], count).tolist(),
            "spend": generator.choice([0.5, 2, 1e-4, 1.5e-5, 1e7, 1.25e10, 1e16, np.nan], count),
            "team": visitors % 60,
            "earlier_visits": pa.array([[0]] * count, pa.list_(pa.timestamp("ns"))),
            "colour": generator.choice(["red", 'a "blue"'], count),
            "size": generator.choice([1, 2], count),
        }
    )


def _events(generator):
    count = 10 * VISITORS
    ids = generator.integers(count, size=count)
    return pa.table(
        {
            "visitor_id": ids % VISITORS + 1000,
            "event_at": _times(generator, count, datetime(2025, 2, 1), 50).take(ids),
            "event_name": np.where(ids % 3, "page_view", "purchase"),
            "value": ids % 97 - 3.5,
            "event_id": ids,
            "genre": generator.choice(["jazz", "folk", None], count).tolist(),
            "never_set": pa.nulls(count),
        }
    )
