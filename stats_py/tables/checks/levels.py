"""Checks that a multivariate test served the same mix of levels throughout each round."""

import json
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from stats_py import sample_ratio
from stats_py.arrays import Floats
from stats_py.tables.checks import Finding, tested, unchecked
from stats_py.tables.columns import dates, equals, floats, ints, rows_by_key, texts

# Among levels of a unit or two each, any two spans of days look different.
MIN_LEVEL_UNITS = 20


def check_level_change(experiments: pa.Table, cells: pa.Table) -> Iterator[Finding]:
    """A level that is served more in a good week gets the credit for it. `cells` is enrolment by cell and date."""
    cells = cells.filter(~equals(cells, "segment", "null"))
    for row, own in enumerate(rows_by_key(experiments, cells, ["experiment"])):
        if len(own):
            yield _level_change(experiments["factors"][row].as_py(), cells.take(own))
        else:
            yield unchecked("no_factors", "No visitor is in a cell of a multivariate test.")


def _level_change(factors: list[str], cells: pa.Table) -> Finding:
    days, day = np.unique(dates(cells, "date"), return_inverse=True)
    if len(days) < 2:
        return unchecked("one_day", "A change needs two days of exposures to show.")
    keys, cell = np.unique(texts(cells, "segment"), return_inverse=True)
    period, units = ints(cells, "period"), floats(cells, "units")

    def evidence_of(levels: tuple[str, ...]) -> Floats:
        names, level = np.unique(levels, return_inverse=True)
        counts = np.zeros((len(days), period.max() + 1, len(names)))
        np.add.at(counts, (day, period, level[cell]), units)
        return sample_ratio.change_evidence(counts * (counts.sum(axis=0) >= MIN_LEVEL_UNITS))

    evidence = np.array([evidence_of(levels) for levels in zip(*map(json.loads, keys), strict=True)])
    factor, change = np.unravel_index(np.argmax(evidence), evidence.shape)
    return tested(
        sample_ratio.p_from_evidence(evidence.max() - np.log(len(factors))).item(),
        "undeclared_round",
        f"The mix of {factors[factor]} changed around {days[change + 1]}. Declare that day as the start of a "
        "round or a ramp step.",
        "The mix of levels is steady within each declared period.",
        "cells",
    )
