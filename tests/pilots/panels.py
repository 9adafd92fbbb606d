"""Pilots for the tests."""

from datetime import timedelta

from stats_py.pilots.panel import Design


def design_at(panel, launch, days, stores, **settings):
    start = panel.date_of(launch)
    return Design(
        start, start + timedelta(days=days), tuple(map(str, stores)), **{"selection": ()} | settings
    )


def result_of(judgement, metric="turnover", method="ridge"):
    return next(row for row in judgement.results if (row.metric, row.method) == (metric, method))
