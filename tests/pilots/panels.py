"""Panels and pilots for the tests."""

from datetime import timedelta

import duckdb
import numpy as np

from stats_py.pilots.panel import TURNOVER, Design, Panel

PUBLIC_PANELS = {
    "geolift": ("geolift/geolift_test.csv", "location, date::date, Y::double", 1),
    "recruit": (
        "recruit_store_day/air_visit_data.csv.gz",
        "air_store_id, visit_date::date, visitors::double",
        1,
    ),
    "walmart": ("walmart_45/*.csv", "Store, strptime(Date, '%d-%m-%Y')::date, Weekly_Sales::double", 7),
}


def public_panel(folder, name):
    path, columns, step = PUBLIC_PANELS[name]
    rows = duckdb.read_csv(str(folder / path), all_varchar=True).select(columns).fetchnumpy()
    stores, dates, values = rows.values()
    store_ids, store = np.unique(stores.astype(str), return_inverse=True)
    dates = dates.astype("datetime64[D]")
    period = (dates - dates.min()).astype(int) // step
    turnover = np.full((len(store_ids), period.max() + 1), np.nan)
    turnover[store, period] = values
    return Panel(store_ids, dates.min().item(), step, {"turnover": turnover}, (TURNOVER,))


def design_at(panel, launch, days, stores, **settings):
    start = panel.date_of(launch)
    return Design(
        start, start + timedelta(days=days), tuple(map(str, stores)), **{"selection": ()} | settings
    )


def result_of(judgement, metric="turnover", method="ridge"):
    return next(row for row in judgement.results if (row.metric, row.method) == (metric, method))
