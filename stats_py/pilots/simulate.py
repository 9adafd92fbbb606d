"""A made-up chain with no treatment in it, for trying methods where the truth is known."""

from dataclasses import replace
from datetime import date

import numpy as np
import pyarrow as pa

from stats_py.arrays import Floats
from stats_py.pilots.panel import Design, Panel
from stats_py.tables.columns import to_table

REGIONS = np.array(["north", "south", "east", "west", "centre"])
FORMATS = np.array(["convenience", "supermarket"])


def simulate_chain(
    rng: np.random.Generator, stores: int = 300, days: int = 112, first_date: date = date(2024, 1, 1)
) -> Panel:
    """Log turnover is a store level, a weekend bump, and chain, regional, fast and slow store AR(1) noise."""
    region = rng.integers(len(REGIONS), size=stores)
    level = rng.normal(0, 0.5, (stores, 1))
    is_weekend = (first_date.weekday() + np.arange(days)) % 7 >= 5
    turnover = 10_000 * np.exp(
        level
        + 0.1 * rng.normal(1, 0.6, (stores, 1)) * is_weekend
        + _autoregressive(rng, 1, days, 0.9, 0.04)
        + _autoregressive(rng, len(REGIONS), days, 0.9, 0.03)[region]
        + _autoregressive(rng, stores, days, 0.4, 0.04)
        + _autoregressive(rng, stores, days, 0.97, 0.015)
    )
    check = 20 * np.exp(rng.normal(0, 0.15, (stores, 1)) + rng.normal(0, 0.02, (stores, days)))
    margin_rate = rng.normal(0.25, 0.02, (stores, 1)) + rng.normal(0, 0.005, (stores, days))
    return Panel(
        store_ids=np.array([f"s{number:0{len(str(stores))}}" for number in range(1, stores + 1)]),
        first_date=first_date,
        step_days=1,
        series={
            "turnover": turnover,
            "receipts": np.round(turnover / check),
            "margin": turnover * margin_rate,
        },
        attributes={"region": REGIONS[region], "format": FORMATS[(level[:, 0] > 0).astype(int)]},
    )


def inject(panel: Panel, design: Design, **lifts: float) -> Panel:
    """Return the panel with the named series multiplied by 1 + lift in the pilot's stores and dates."""
    during = slice(panel.position(design.start), panel.position(design.end))
    changed = {name: panel.series[name].copy() for name in lifts}
    for name, lift in lifts.items():
        changed[name][panel.among(design.stores), during] *= 1 + lift
    return replace(panel, series={**panel.series, **changed})


def as_feeds(panel: Panel) -> dict[str, pa.Table]:
    """Return the panel as the rows of a store_sales feed and a stores feed."""
    store, period = np.nonzero(~np.isnan(panel.series["turnover"]))
    store_ids = pa.array(panel.store_ids)
    sales = {name: values[store, period] for name, values in panel.series.items()}
    dates = np.datetime64(panel.first_date) + period * panel.step_days
    return {
        "store_sales": to_table({"store_id": store_ids.take(store), "date": dates, **sales}),
        "stores": to_table({"store_id": store_ids, **panel.attributes}),
    }


def _autoregressive(rng: np.random.Generator, rows: int, days: int, memory: float, sd: float) -> Floats:
    """Return stationary AR(1) series whose standard deviation is `sd`."""
    values = rng.normal(0, sd, (days, rows))
    for day in range(1, days):
        values[day] = memory * values[day - 1] + np.sqrt(1 - memory**2) * values[day]
    return values.T
