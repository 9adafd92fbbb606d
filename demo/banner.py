"""A bandit over four home page banners, three weeks in, with the log of the weights it has served."""

from datetime import UTC
from pathlib import Path

import numpy as np
import pyarrow as pa

from demo import write_feed
from liftwell.bandits.log import Entry, Log, log_path
from liftwell.stored import write_stored
from stats_py.bandit import thompson_weights
from stats_py.bayes.posterior import Posterior
from stats_py.bayes.ranking import rank_arms

DAILY_VISITORS, DAYS = 1_500, 21
START = np.datetime64("2025-06-10", "s")
DAY = 86_400
TRUE_RATES = {"seasonal": 0.10, "free_delivery": 0.125, "new_arrivals": 0.10, "newsletter": 0.06}


def write(folder: Path) -> None:
    random = np.random.default_rng(2027)
    rates, one_group = np.array(list(TRUE_RATES.values())), np.zeros(len(TRUE_RATES), dtype=int)
    arm, buys = np.zeros((2, DAYS, DAILY_VISITORS), dtype=int)
    weights, entries = np.full(len(rates), 1 / len(rates)), []
    for day in range(DAYS):
        if day > 1:  # Yesterday's windows are still open.
            seen, bought = (
                np.bincount(arm[: day - 1].ravel(), counted[: day - 1].ravel())
                for counted in (arm >= 0, buys)
            )
            chances = rank_arms(
                Posterior.beta(1 + bought.astype(float), 1 + (seen - bought).astype(float)), one_group
            ).prob_best
            weights = thompson_weights(chances, one_group == 0, np.array(0.1), one_group)
            starts_at = (START + day * DAY).item().replace(tzinfo=UTC)
            entries.append(
                Entry(
                    starts_at=starts_at, weights=dict(zip(TRUE_RATES, weights, strict=True)), is_replay=True
                )
            )
        arm[day] = random.choice(len(rates), DAILY_VISITORS, p=weights)
        buys[day] = random.random(DAILY_VISITORS) < rates[arm[day]]
    write_stored(log_path(folder.parents[1], "banner"), Log(entries=entries))

    ids = np.char.add("banner-", np.arange(arm.size).astype(str))
    exposed_at = (
        START + np.repeat(np.arange(DAYS) * DAY, DAILY_VISITORS) + random.integers(DAY - 600, size=arm.size)
    )
    exposures = {
        "experiment": np.full(arm.size, "banner"),
        "variant": np.array(list(TRUE_RATES))[arm.ravel()],
        "visitor_id": ids,
        "exposed_at": exposed_at,
    }
    write_feed(folder, "exposures", "banner", pa.table(exposures))
    buyers = np.flatnonzero(buys)
    purchases = {
        "visitor_id": ids[buyers],
        "event_at": exposed_at[buyers] + random.integers(1, 600, size=len(buyers)),
        "event_name": np.full(len(buyers), "purchase"),
        "value": random.lognormal(3.6, 0.8, len(buyers)).round(2),
    }
    write_feed(folder, "events", "banner", pa.table(purchases))
