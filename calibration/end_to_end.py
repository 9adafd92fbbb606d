"""Hundreds of experiments from raw events, through a real `dbt build`."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import yaml
from numpy.random import Generator

from calibration import Measurement, check, rate
from liftwell.dbt_run import run_dbt
from liftwell.results import query_results
from liftwell.scaffold import create_workspace
from stats_py import power
from stats_py.arrays import Floats, Ints

NULL_EXPERIMENTS, LIFTED_EXPERIMENTS, LIFT = 400, 200, 0.4
ENROLMENT_DAYS, WINDOW_DAYS, PRE_PERIOD_DAYS = 21, 7, 14
START = np.datetime64("2025-03-01", "us")

OUTCOMES = """
    select
        experiment,
        count(*) as looks,
        bool_or(verdict in ('better', 'worse')) as was_called,
        bool_or(verdict = 'better') as was_better,
        bool_or(classic_p_value < 0.05) as was_called_naively,
        experiment in (select experiment from experiment_health where not passed) as failed_a_check
    from daily_results
    where not is_control
    group by experiment
    order by experiment
"""


def orders(rng: Generator, daily_rate: Floats, days: int) -> tuple[Ints, Floats, Floats]:
    """Return each order's visitor, day within the span, and lognormal amount."""
    visitor = np.repeat(np.arange(len(daily_rate)), rng.poisson(daily_rate * days))
    return visitor, days * rng.random(len(visitor)), rng.lognormal(3, 1.2, len(visitor))


def habits(rng: Generator, visitors: int) -> Floats:
    """Orders a day. Most visitors hardly buy and a few buy often, which is what CUPED can learn."""
    return rng.gamma(0.15, 0.5, visitors)


def planned_visitors(rng: Generator, sample: int = 2_000_000) -> int:
    """Return the size at which the product's own formula promises 80% power."""
    habit = habits(rng, sample)
    spans = (habit, PRE_PERIOD_DAYS), (habit, WINDOW_DAYS), (habit * (1 + LIFT), WINDOW_DAYS)
    drawn = (orders(rng, daily_rate, days) for daily_rate, days in spans)
    before, control, treatment = (np.bincount(visitor, amount, sample) for visitor, _, amount in drawn)
    correlation = np.corrcoef(np.tile(before, 2), np.concatenate([control, treatment]))[0, 1]
    variance = power.unit_variance(treatment.var(), control.var(), correlation=correlation)
    return int(power.required_units(LIFT * control.mean(), variance, power.planned_critical()))


def write_workspace(rng: Generator, root: Path, size: int) -> None:
    names = np.array(
        [f"null_{i}" for i in range(NULL_EXPERIMENTS)] + [f"lifted_{i}" for i in range(LIFTED_EXPERIMENTS)]
    )
    experiment = np.repeat(np.arange(len(names)), size)
    is_treated, day = rng.integers(0, 2, len(experiment)), ENROLMENT_DAYS * rng.random(len(experiment))
    habit = habits(rng, len(experiment))
    before = orders(rng, habit, PRE_PERIOD_DAYS)
    after = orders(rng, habit * (1 + LIFT * is_treated * (experiment >= NULL_EXPERIMENTS)), WINDOW_DAYS)
    visitor, offset, amount = map(np.concatenate, zip((before[0], -before[1], before[2]), after, strict=True))

    def times(days: Floats) -> np.ndarray:
        return START + (days * 86_400e6).astype("timedelta64[us]")

    create_workspace(root, examples=False)
    feeds = {
        "exposures": {
            "experiment": pa.array(names).take(experiment),
            "variant": pa.array(["A", "B"]).take(is_treated),
            "visitor_id": np.arange(len(experiment)),
            "exposed_at": times(day),
        },
        "events": {
            "visitor_id": visitor,
            "event_at": times(day[visitor] + offset),
            "event_name": pa.repeat("purchase", len(visitor)),
            "value": amount,
        },
    }
    for kind, columns in feeds.items():
        pq.write_table(pa.table(columns), root / f"{kind}.parquet")
    settings = {"as_of": "2025-04-01", "feeds": [{"type": kind, "path": f"{kind}.parquet"} for kind in feeds]}
    definition = {
        "start": "2025-03-01",
        "end": f"2025-03-{1 + ENROLMENT_DAYS}",
        "control": "A",
        "variants": {"A": 1, "B": 1},
        "metrics": {"primary": ["revenue"], "other": []},
        "window_days": WINDOW_DAYS,
        "planned_visitors": size,
    }
    (root / "liftwell.yml").write_text(yaml.safe_dump(settings))
    for folder in ("experiments", "models/metrics"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    for name in names:
        (root / "experiments" / f"{name}.yml").write_text(yaml.safe_dump(definition))
    (root / "models" / "metrics" / "revenue.sql").write_text(
        "{{ config(meta={'type': 'sum'}) }}\nselect visitor_id, event_at, value from {{ ref('liftwell', 'events') }}"
    )


@check(quick=False)
def through_dbt(rng: Generator, _runs: int) -> Iterator[Measurement]:
    size = planned_visitors(rng)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder) / "workspace"
        write_workspace(rng, root, size)
        run_dbt(root, ["build"])
        rows = query_results(root, OUTCOMES)

    def column(name: str, kind: str) -> list[bool]:
        return [bool(row[name]) for row in rows if row["experiment"].startswith(kind)]

    looks = min(row["looks"] for row in rows)
    setting = f"A/A of {size:,} visitors, heavy-tailed revenue, open windows, CUPED, {looks} looks"
    yield rate(setting, "ever a winner or loser", column("was_called", "null"), high=0.06)
    yield rate("The same, textbook test", "ever a winner or loser", column("was_called_naively", "null"))
    yield rate("The same", "any health check fails", column("failed_a_check", "null"), high=0.02)
    yield rate(
        f"The same, lift {LIFT:.0%}, sized for 80%", "power", column("was_better", "lifted"), 0.77, 0.83
    )
