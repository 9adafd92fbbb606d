"""The benchmark job: a shop's events, overlapping A/A experiments, twelve metrics and two segments.

Randomness is DuckDB's hash of a row number, so the data does not depend on the number of threads.
"""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

import duckdb
import yaml

FIRST_DAY = date(2026, 1, 1)
WINDOW_DAYS = 14
SEGMENTS = ("device", "country")
COUNTED = {
    "page_views": "page_view",
    "product_views": "product_view",
    "searches": "search",
    "cart_adds": "add_to_cart",
    "orders": "purchase",
}
CONVERTED = {"added": "add_to_cart", "checked_out": "checkout", "bought": "purchase", "signed_up": "signup"}
# name -> type, the columns after visitor_id and event_at, and which events
METRICS = {
    **{name: ("conversion", "", f"event_name = '{event}'") for name, event in CONVERTED.items()},
    **{name: ("count", "", f"event_name = '{event}'") for name, event in COUNTED.items()},
    "revenue": ("sum", ", value", "event_name = 'purchase'"),
    "order_size": ("ratio", ", value, 1 as denominator", "event_name = 'purchase'"),
    "cart_rate": (
        "ratio",
        ", (event_name = 'add_to_cart')::int as value, (event_name = 'product_view')::int as denominator",
        "event_name in ('add_to_cart', 'product_view')",
    ),
}


@dataclass(frozen=True)
class Test:
    name: str
    arms: int
    start: int  # enrols on the days from start up to end
    end: int
    share: float


@dataclass(frozen=True)
class Job:
    tests: tuple[Test, ...]
    visitors: int = 1_000_000  # about 20 events each
    days: int = 60
    seed: int = 1
    countries: int = 8


def standard_job(visitors: int = 1_000_000, seed: int = 1) -> Job:
    arms = (2, 3, 2, 4, 6, 2, 3, 5, 2, 4)
    lengths = (28, 21, 14, 21, 21, 14, 14, 18, 14, 14)
    shares = (1.0, 0.5, 0.8, 0.6, 1.0, 0.2, 0.4, 0.7, 0.1, 0.5)
    tests = [Test(f"test_{i}", arms[i], 14 + 2 * i, 14 + 2 * i + lengths[i], shares[i]) for i in range(10)]
    return Job(tuple(tests), visitors, seed=seed)


def year_job(visitors: int = 5_000_000, seed: int = 2) -> Job:
    """Sixty three-week tests over a year. The windows of the last five are still open."""
    shapes = standard_job().tests
    starts = [14 + round(i * 5.8) for i in range(55)] + [335, 340, 345, 350, 355]
    tests = [
        replace(shapes[i % 10], name=f"test_{i}", start=start, end=start + 21)
        for i, start in enumerate(starts)
    ]
    return Job(tuple(tests), visitors, days=365, seed=seed)


def day(number: int) -> date:
    return FIRST_DAY + timedelta(days=number)


def write_data(job: Job, folder: Path) -> None:
    """Write events/DAY.parquet and exposures/DAY.parquet, each in time order."""
    for kind in ("events", "exposures"):
        (folder / kind).mkdir(parents=True, exist_ok=True)
    tests = ", ".join(
        f"({number}, '{test.name}', {test.arms}, {test.start}, {test.end}, {test.share})"
        for number, test in enumerate(job.tests)
    )
    with duckdb.connect() as session:
        session.execute(f"""
            set enable_progress_bar = false;
            create macro uniform(id, salt) as
                ((hash(hash(id::bigint, (salt * 1009 + {job.seed})::bigint)) >> 11) + 0.5) / 2 ** 53;
            create macro normal(id, salt) as sqrt(-2 * ln(uniform(id, salt))) * cos(2 * pi() * uniform(id, -salt));
            create table visits as
            with visitors as (
                select range as visitor, least(3000, ceil(exp(0.38 + 1.35 * normal(range, 1))))::int as visits
                from range({job.visitors})
            )
            select
                visitor, visit, floor(uniform(visit, 2) * {job.days})::int as day,
                timestamp '{FIRST_DAY}' + to_days(day) + to_microseconds((uniform(visit, 3) * 83e9)::bigint) as began,
                least(60, ceil(-4.3 * ln(uniform(visit, 4))))::int as hits
            from (select visitor, visitor * 4096 + unnest(range(visits)) as visit from visitors)
            order by day;
            create view described_visits as
            select
                *, md5(visitor || '/{job.seed}')::uuid::varchar as visitor_id,
                'country_' || floor({job.countries} * uniform(visitor, 5) ** 2)::int as country,
                ['mobile', 'desktop', 'tablet'][
                    1 + floor(3 * if(uniform(visit, 6) < 0.85, uniform(visitor, 7), uniform(visit, 8)) ** 2)::int
                ] as device
            from visits""")
        for number in range(job.days):
            session.execute(f"""
                copy (
                    with hits as (
                        select
                            *, visit * 64 + hit as id, uniform(id, 9) as draw,
                            least(3, exp(0.7 * normal(visitor, 10) - 0.25)) as intent
                        from (select *, unnest(range(hits)) as hit from described_visits where day = {number})
                    )
                    select
                        visitor_id, began + to_microseconds(((hit + uniform(id, 11)) * 45e6)::bigint) as event_at,
                        case
                            when draw < 0.010 * intent then 'purchase' when draw < 0.028 * intent then 'checkout'
                            when draw < 0.085 * intent then 'add_to_cart' when draw < 0.57 then 'page_view'
                            when draw < 0.80 then 'product_view' when draw < 0.90 then 'scroll'
                            when draw < 0.995 then 'search' else 'signup'
                        end as event_name,
                        if(
                            event_name = 'purchase',
                            round(exp(3.4 + 0.6 * normal(visitor, 12) + 0.9 * normal(id, 13)), 2),
                            null
                        ) as value,
                        device, country
                    from hits order by event_at
                ) to '{folder}/events/{number:03}.parquet';
                copy (
                    select
                        name as experiment, visitor_id, device, country,
                        began + to_microseconds((uniform(visit, 1000 + test) * least(hits, 3) * 45e6)::bigint)
                            as exposed_at,
                        -- Three exposures in a thousand draw their arm afresh.
                        'arm_' || floor(arms * if(
                            uniform(visit, 2000 + test) < 0.003,
                            uniform(visit, 3000 + test), uniform(visitor, 4000 + test)
                        ))::int as variant
                    from described_visits, (values {tests}) as tests (test, name, arms, first_day, end_day, share)
                    where day = {number} and day >= first_day and day < end_day
                        and uniform(visitor, 5000 + test) < share
                    order by exposed_at
                ) to '{folder}/exposures/{number:03}.parquet'""")


def write_workspace(
    job: Job, data: Path, root: Path, metrics: dict[str, tuple[str, str, str]] = METRICS
) -> None:
    """Write a workspace with every default on, and each metric as a plain SQL model."""
    from liftwell.scaffold import create_workspace  # the peer imports this module without Liftwell

    create_workspace(root, examples=False)
    feeds = [
        {"type": kind, "path": str(data.resolve() / kind / "*.parquet")} for kind in ("events", "exposures")
    ]
    files = {"liftwell.yml": yaml.safe_dump({"feeds": feeds})}
    for name, (kind, columns, condition) in metrics.items():
        files[f"models/metrics/{name}.sql"] = (
            f"{{{{ config(meta={{'type': '{kind}'}}) }}}}\n"
            f"select visitor_id, event_at{columns} from {{{{ ref('liftwell', 'events') }}}} where {condition}\n"
        )
    for test in job.tests:
        definition = {
            "start": day(test.start),
            "end": day(test.end),
            "control": "arm_0",
            "variants": {f"arm_{arm}": 1 for arm in range(test.arms)},
            "metrics": {"primary": ["bought"], "secondary": [name for name in metrics if name != "bought"]},
            "segments": list(SEGMENTS),
            "max_segment_values": max(20, job.countries),
            "window_days": WINDOW_DAYS,
        }
        files[f"experiments/{test.name}.yml"] = yaml.safe_dump(definition)
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
