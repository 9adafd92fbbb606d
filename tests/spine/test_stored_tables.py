"""The tables that are kept between builds equal those made from scratch, and spare the old files."""

import os
import random
import shutil
from datetime import date, datetime, timedelta

import pytest
import yaml

from liftwell.dbt_run import run_dbt
from liftwell.errors import InputError
from liftwell.package import PACKAGE_ROOT
from tests.workspaces import EVENTS, Workspace

FIRST_DAY = datetime(2025, 3, 1)
COLUMNS = {
    "events": "visitor_id event_at event_name value event_id visit_id",
    "exposures": "experiment variant visitor_id exposed_at",
    "identities": "anonymous_id user_id",
    "store_sales": "store_id sold_at receipt_id category turnover",
    "stores": "store_id region",
}
STORED = [
    *("repeated_events", "person_links", "first_events", "visits", "model_days", "trials", "trial_activity"),
    *(
        "repeated_receipts",
        "store_panel",
        "store_hours",
        "store_days",
        "store_metric_values",
        "inferred_pilots",
    ),
]
NAMES = ["page_view", "page_view", "product_view", "checkout", "purchase", "trial_start"]
VISITS = "select visitor_id, visit_id, started_at, ended_at, events from visits order by all"
VISITS_OF_EVENTS = """
    select visitor_id, visit_id, min(event_at) as started_at, max(event_at) as ended_at, count(*) as events
    from visit_events
    group by all
    having ended_at + interval 30 minute < (select events_end_at from feed_reach)
    order by all
"""
BIG_ORDERS = f"select visitor_id, event_at from {EVENTS} qualify value > avg(value) over () * "


class Shop(Workspace):
    """Ten days of a site and of four stores, in a file a day, with every feature that reads history."""

    def __init__(self, root, **settings):
        feeds = [{"type": kind, "path": f"data/{kind}/*.csv"} for kind in COLUMNS]
        super().__init__(root, feeds=feeds, timezone="America/Havana", **settings)
        self.random, self.files, self.days = random.Random(5), {}, 0
        for _ in range(10):
            self.next_day()
        exposures = [("test", "AB"[n % 2], f"v{n}", self.time(1)) for n in range(30)]
        self.deliver("exposures", "all", exposures)
        self.deliver("stores", "all", [(f"s{n}", "north") for n in range(4)])
        self.new_link()
        for name in ("bounce", "funnel"):
            self.write(
                f"models/metrics/{name}.sql", (PACKAGE_ROOT / f"models/metrics/{name}.sql").read_text()
            )
        self.metric("big_orders", sql=f"{BIG_ORDERS} 1", type="count")
        self.write("models/metrics/_refunds.sql", f"from read_csv('{root}/refunds.csv')")
        self.metric("refunded", sql="select visitor_id, event_at from {{ ref('_refunds') }}", type="count")
        self.changed_own_table()
        self.write("models/audiences/seen.sql", f"select distinct visitor_id from {EVENTS}")
        self.write(
            "models/store_metrics/evenings.sql",
            "select store_id, date, 1 as value from {{ ref('liftwell', 'store_receipts') }} where local_hour > 17",
        )
        self.experiment(
            "test",
            end="2025-03-04",
            metrics={"primary": "bounce"},
            segments=["new_visitor"],
            trigger="page_view",
            audience="seen",
        )
        self.pilot("shelves", "2025-03-03", "2025-03-06", "s0")

    def pilot(self, name, start, end, store):
        definition = {"start": start, "end": end, "stores": [store], "category": "dairy"}
        self.write(f"pilots/{name}.yml", yaml.safe_dump(definition))

    def deliver(self, kind, name, rows):
        self.files[kind, name] = rows
        self.write_rows(f"data/{kind}/{name}.csv", COLUMNS[kind], rows)

    def time(self, day):
        """Often close to midnight, so that visits span it."""
        return FIRST_DAY + timedelta(
            days=day, minutes=10 * self.random.choice([0, 1, 2, 3, 5, 8, 110, 141, 143])
        )

    def events(self, day, count=60):
        choice, number = self.random.choice, self.random.randrange
        return [
            (
                f"v{number(30)}",
                self.time(day),
                choice(NAMES),
                number(50),
                number(10**9),
                choice([None, None, "x"]),
            )
            for _ in range(count)
        ]

    def sales(self, day):
        choice, number = self.random.choice, self.random.randrange
        return [
            (f"s{n % 4}", self.time(day), number(10**9), choice(["dairy", "bread"]), number(1, 50))
            for n in range(24)
        ]

    def some_file(self, kind):
        return self.random.choice([name for of_kind, name in self.files if of_kind == kind])

    def new_name(self):
        return f"late_{self.random.randrange(10**9)}"

    def next_day(self):
        self.deliver("events", f"day_{self.days}", self.events(self.days))
        self.deliver("store_sales", f"day_{self.days}", self.sales(self.days))
        self.days += 1

    def late_rows(self):
        day = self.random.randrange(-2, 5)
        self.deliver("events", self.new_name(), self.events(day, 9))
        self.deliver("store_sales", self.new_name(), self.sales(day))

    def events_again_on_other_days(self):
        rows = self.files["events", "day_4"][:8]
        moved = [(who, self.time(self.random.randrange(self.days + 1)), *rest) for who, _, *rest in rows]
        self.deliver("events", self.new_name(), moved)

    def receipts_again(self):
        self.deliver(
            "store_sales", self.new_name(), self.files["store_sales", self.some_file("store_sales")][:5]
        )

    def receipts_again_after_the_pilot(self):
        self.deliver("store_sales", self.new_name(), self.files["store_sales", "day_9"][:3])

    def replaced_files(self):
        self.deliver("events", "day_4", self.files["events", "day_4"][3:] + self.events(4, 3))
        self.deliver("store_sales", "day_3", self.sales(3))

    def deleted_files(self):
        for kind in ("events", "store_sales"):
            self.deliver(kind, self.random.choice(["day_0", "day_1", "day_2"]), [])

    def new_link(self):
        self.deliver(
            "identities", self.new_name(), [(f"v{self.random.randrange(20)}", "v25") for _ in range(3)]
        )

    def removed_link(self):
        self.deliver("identities", self.some_file("identities"), [])

    def new_column(self):
        rows = [(*row, "phone") for row in self.files["events", "day_5"][:4]]
        self.write_rows(f"data/events/{self.new_name()}.csv", f"{COLUMNS['events']} device", rows)

    def moved_as_of(self):
        self.configure(as_of=FIRST_DAY + timedelta(days=self.random.choice([4, 7.5, 20])))

    def edited_metric(self):
        self.metric("big_orders", sql=f"{BIG_ORDERS} {self.random.random()}", type="count")

    def changed_own_table(self):
        self.write_rows("refunds.csv", "visitor_id event_at", [row[:2] for row in self.events(2, 5)])

    def another_pilot(self):
        self.pilot("lights", "2025-03-04", "2025-03-07", self.random.choice(["s1", "s2"]))

    def run_of_some_models(self):
        """They are built from rows that are then taken back."""
        kept = self.files["events", "day_6"]
        self.deliver("events", "day_6", self.events(6))
        run_dbt(self.root, ["run", "--select", "+events", "visits", "first_events", "model_days"])
        self.deliver("events", "day_6", kept)

    def stored_tables(self, *options):
        run_dbt(self.root, ["run", "--select", *(f"+{table}" for table in STORED), *options])
        return {table: sorted(map(repr, self.warehouse(f"from {table}"))) for table in STORED}


CHANGES = [
    *(
        Shop.next_day,
        Shop.late_rows,
        Shop.events_again_on_other_days,
        Shop.receipts_again,
        Shop.replaced_files,
    ),
    *(
        Shop.receipts_again_after_the_pilot,
        Shop.deleted_files,
        Shop.new_link,
        Shop.removed_link,
        Shop.new_column,
    ),
    *(
        Shop.moved_as_of,
        Shop.edited_metric,
        Shop.changed_own_table,
        Shop.another_pilot,
        Shop.run_of_some_models,
    ),
    Shop.events_again_on_other_days,
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("LIFTWELL_REFRESH_SEEDS", "1"))))
def test_after_random_changes_they_equal_those_made_from_scratch(tmp_path, seed):
    shop = Shop(tmp_path, expected_revenue={"start_event": "trial_start", "revenue_event": "purchase"})
    shop.random.seed(seed)
    shop.events_again_on_other_days()
    shop.receipts_again_after_the_pilot()
    assert all(shop.stored_tables().values())
    changes = shop.random.sample(CHANGES, len(CHANGES))
    warehouse, refreshed = tmp_path / "warehouse.duckdb", tmp_path / "refreshed"
    for first in range(0, len(changes), 4):
        for change in changes[first : first + 4]:
            change(shop)
        found = shop.stored_tables()
        assert shop.warehouse(VISITS) == shop.warehouse(VISITS_OF_EVENTS)
        shutil.copy(warehouse, refreshed)
        for table, expected in shop.stored_tables("--full-refresh").items():
            assert found[table] == expected, (table, changes[first : first + 4])
        refreshed.replace(warehouse)

    # These two change rows that lie on no changed day of a feed.
    before = shop.warehouse("from model_days where model = 'refunded' order by all")
    shop.changed_own_table()
    run_dbt(tmp_path, ["run", "--select", "+model_days"])
    assert shop.warehouse("from model_days where model = 'refunded' order by all") != before
    earlier = [(who, shop.time(-1), *rest) for who, _, *rest in shop.files["events", "day_3"]]
    shop.deliver("events", "earlier", earlier)
    run_dbt(tmp_path, ["run", "--select", "+visits"])
    assert shop.warehouse(VISITS) == shop.warehouse(VISITS_OF_EVENTS)


def spoil_rows(path):
    """Overwrite all but a Parquet file's footer, and keep its size and time."""
    content, state = path.read_bytes(), path.stat()
    footer = int.from_bytes(content[-8:-4], "little") + 8
    path.write_bytes(content[:4].ljust(len(content) - footer, b"\xff") + content[-footer:])
    os.utime(path, ns=(state.st_atime_ns, state.st_mtime_ns))


def test_old_files_are_not_read_and_a_finished_pilot_is_not_judged_again(tmp_path, monkeypatch):
    shop = Shop(tmp_path).build()
    tables = ("experiment_results", "segment_results", "pilot_results", "pilot_health")
    verdicts = [
        f"select columns(lambda name: name <> 'build_id') from {table} order by all" for table in tables
    ]
    before = [shop.query(sql) for sql in verdicts]
    assert all(before)
    files = shop.warehouse("from feed_files where kind <> 'stores' and source not like '%day_9.csv'")
    for file in files:
        spoil_rows(tmp_path / file["parquet"])
    monkeypatch.setattr("liftwell.pilots.protocol.judge", None)
    shop.build()
    assert [shop.query(sql) for sql in verdicts] == before

    shop.next_day()
    who, _, *rest = shop.files["events", "day_9"][0]
    shop.deliver("events", "again", [(who, shop.time(10), *rest), ("newcomer", shop.time(10), *rest)])
    (tmp_path / "models/store_metrics/evenings.sql").unlink()  # any SQL: it has to be read once sales arrive
    monkeypatch.undo()
    run_dbt(tmp_path, ["run", "--select", "+first_events", "+visits", "+pilot_hourly_traffic"])
    assert [row["visitor_id"] for row in shop.warehouse("from repeated_events")] == [who, who]
    assert len(shop.warehouse("from first_events where visitor_id = 'newcomer'")) == 1
    assert shop.warehouse("select max(date) as last from store_days") == [{"last": date(2025, 3, 11)}]

    with pytest.raises(InputError):
        run_dbt(tmp_path, ["run", "--select", "+first_events", "--full-refresh"])
