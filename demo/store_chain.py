"""A chain of 200 stores. Twenty moved their shelves, and the same customers spent 3% more."""

from datetime import date
from pathlib import Path

import numpy as np

from demo import write_feed
from liftwell.definitions.base import read_definition
from liftwell.definitions.pilots import Pilot
from stats_py.pilots.panel import Design
from stats_py.pilots.simulate import as_feeds, inject, simulate_chain

TRUE_LIFT = 0.03


def write(folder: Path) -> None:
    pilot = read_definition(Path(__file__).parent.parent / "pilots" / "shelf_move.yml", Pilot)
    chain = simulate_chain(np.random.default_rng(17), stores=200, days=224, first_date=date(2024, 8, 19))
    chain = inject(chain, Design(pilot.start, pilot.end, pilot.stores), turnover=TRUE_LIFT, margin=TRUE_LIFT)
    # One pilot store shuts for three days, to show how a gap is reported.
    closed_from = chain.position(pilot.start) + 9
    chain.series["turnover"][chain.among(pilot.stores[:1]), closed_from : closed_from + 3] = np.nan
    for kind, rows in as_feeds(chain).items():
        write_feed(folder, kind, "chain", rows)
