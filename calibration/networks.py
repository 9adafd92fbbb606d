"""Tests on a graph of friends, clustered by the models' own SQL."""

from collections.abc import Iterator

import numpy as np

from calibration import Measurement, check, rate
from calibration._experiments import Results, analyse
from demo import network
from stats_py.arrays import Ints
from stats_py.groups import group_sum
from stats_py.tables.samples import moments_of


def _analyse(rng: np.random.Generator, pairs: Ints, unit: Ints, runs: int, has_effect: bool) -> Results:
    """Give half of the units the treatment, and judge their totals over their sizes."""
    sizes = np.bincount(unit)
    cells = []
    for _ in range(runs):
        halves = rng.permutation(len(sizes))[: len(sizes) // 2 * 2].reshape(2, -1)
        mean = network.expected_messages(pairs, np.isin(unit, halves[1])) if has_effect else network.BASELINE
        community = np.repeat(rng.normal(0, 0.2, network.COMMUNITIES), network.MEMBERS)
        totals = group_sum(mean + community + rng.normal(size=len(unit)), unit)
        cells.append(moments_of(totals[halves], sizes[halves]) | {"visitors": sizes[halves].sum(axis=1)})
    return analyse({name: np.stack([cell[name] for cell in cells]) for name in cells[0]}, is_clustered=True)


@check(quick=False)
def spillover(rng: np.random.Generator, runs: int) -> Iterator[Measurement]:
    pairs, people = network.friendships(rng), np.arange(network.COMMUNITIES * network.MEMBERS)
    ids = network.cluster_ids(network.edges_of(pairs))
    cluster = np.unique([ids[each] for each in network.member_ids(people)], return_inverse=True)[1]
    setting = "200 communities of 50, assigned by cluster"
    yield rate(
        setting, "false positives", _analyse(rng, pairs, cluster, runs // 3, False).is_called, 0.035, 0.065
    )

    found = _analyse(rng, pairs, cluster, runs // 10, True)
    yield rate(setting, "power", found.says("better"), low=0.9)
    figure = "estimate of a true 0.3"
    yield Measurement(setting, figure, found["difference"].mean(), found.runs, low=0.23, style=".3f")
    alone = _analyse(rng, pairs, people, runs // 50, True)
    yield Measurement(
        "the same, assigned by person", figure, alone["difference"].mean(), alone.runs, style=".3f"
    )
