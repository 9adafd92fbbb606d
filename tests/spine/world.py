"""Small random worlds of events and experiments, full of ties, edges and dirt."""

import random
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from tests.workspaces import EVENTS

FIRST_DAY = datetime(2025, 3, 1)
NAMES = ["view", "view", "purchase", "answer"]
METRICS = {
    "bought": {"type": "conversion", "event": "purchase"},
    "views": {"type": "count", "event": "view", "window_days": 1.5},
    "revenue": {"type": "sum", "event": "purchase"},
    "capped": {"type": "sum", "event": "purchase", "cap": 0.8},
    "order_size": {"type": "ratio", "event": "purchase"},
    "orders_per_view": {"type": "ratio", "event": "purchase", "per": "view"},
    "rating": {"type": "first", "event": "answer"},
    "returned": {"type": "conversion", "event": "view", "window_start_days": 2, "window_days": 3},
    "own_sql": {"type": "sum", "event": "view", "own_scan": True},
}


@dataclass
class World:
    """Times fall on a six-hour grid, so that rows often land exactly on an edge."""

    seed: int
    timezone: str = "UTC"
    as_of: datetime = FIRST_DAY + timedelta(days=24)
    events: dict = field(default_factory=dict)  # file name -> rows
    exposures: list = field(default_factory=list)
    links: list = field(default_factory=list)
    experiments: dict = field(default_factory=dict)
    metrics: dict = field(default_factory=lambda: {name: dict(meta) for name, meta in METRICS.items()})

    def __post_init__(self):
        self.random = random.Random(self.seed)
        self.events = {
            f"part_{part}": [self.event(10 * part - 16, 10) for _ in range(300)] for part in range(5)
        }
        self.events["repeats"] = [(*row[:1], self.time(), *row[2:]) for row in self.events["part_2"][:30]]
        self.links = [(self.visitor(), f"person_{self.random.randrange(12)}") for _ in range(20)]
        for number in range(8):
            self.experiments[f"test_{number}"] = self.experiment(number)
            self.exposures += [self.exposure(f"test_{number}") for _ in range(90)]

    def visitor(self):
        return self.random.choice(
            [f"v{self.random.randrange(70)}"] * 9 + [f"person_{self.random.randrange(12)}"]
        )

    def time(self, first_day=-16, days=44):
        return FIRST_DAY + timedelta(days=first_day, hours=6 * self.random.randrange(4 * days))

    def event(self, first_day=-16, days=44):
        value = self.random.choice(
            [None, -3.5, *(round(self.random.lognormvariate(2, 1), 2) for _ in range(6))]
        )
        event_id = self.random.choice([None, f"e{self.random.randrange(10**9)}"])
        visitor = self.visitor() if self.random.random() > 0.02 else None
        return (visitor, self.time(first_day, days), self.random.choice(NAMES), value, event_id)

    def exposure(self, name):
        visitor, definition = self.visitor(), self.experiments[name]
        number = int(visitor.strip("vperson_"))
        account = number % 20
        variant = "ABC"[(account if "cluster" in definition else number) % 3]
        variant = self.random.choice([variant] * 30 + ["A", "undeclared", None])
        time = self.time((definition["start"] - FIRST_DAY).days - 1, 9)
        return (name, variant, visitor, time, self.random.choice(["phone", "desk", None]), f"a{account}")

    def experiment(self, number):
        start = FIRST_DAY + timedelta(days=2.25 * number)
        optional = {
            "end": start + timedelta(days=self.random.choice([4, 6.5])),
            "window_days": self.random.choice([1, 2.25, 5]),
            "closed_windows_only": True,
            "cuped": False,
            "multiple_variants": "first",
            "trigger": "view",
            "cluster": "account",
            "ramp": [{"start": start + timedelta(days=2), "variants": {"A": 1, "B": 2, "C": 1}}],
        }
        chances = {"end": 0.8, "window_days": 0.7, "cluster": 0}
        chosen = [key for key in optional if self.random.random() < chances.get(key, 0.15)]
        always = list(optional)[number]  # every option is met in every world
        return {
            "start": start,
            "control": "A",
            "variants": {"A": 1, "B": 1, "C": 1},
            "metrics": {"primary": ["bought"]},
            "segments": ["device"],
        } | {key: optional[key] for key in [*chosen, always]}

    def write(self, workspace):
        """Write what differs from the workspace's files, with every time marked as UTC."""

        def zoned(content):
            if isinstance(content, dict):
                return {key: zoned(value) for key, value in content.items()}
            if isinstance(content, list | tuple):
                return [zoned(value) for value in content]
            return f"{content.isoformat()}Z" if isinstance(content, datetime) else content

        feeds = [
            {"type": kind, "path": f"data/{kind}/*.csv"} for kind in ("events", "exposures", "identities")
        ]
        workspace.configure(feeds=feeds, timezone=self.timezone, as_of=zoned(self.as_of))
        for folder, kept in (("data/events", self.events), ("experiments", self.experiments)):
            for path in (workspace.root / folder).glob("*"):
                if path.stem not in kept:
                    path.unlink()
        for name, rows in self.events.items():
            workspace.write_rows(
                f"data/events/{name}.csv", "visitor_id event_at event_name value event_id", zoned(rows)
            )
        columns = "experiment variant visitor_id exposed_at device account"
        workspace.write_rows("data/exposures/all.csv", columns, zoned(self.exposures))
        workspace.write_rows("data/identities/all.csv", "anonymous_id user_id", self.links)
        for name, definition in self.experiments.items():
            workspace.experiment(name, **zoned({"end": None} | definition))
        for name, metric in self.metrics.items():
            meta = {key: value for key, value in metric.items() if key not in ("event", "per", "own_scan")}
            sql = f"select *, 1 as denominator from {EVENTS}" if metric.get("own_scan") else None
            where, columns = f"event_name = '{metric['event']}'", "value, 1 as denominator"
            if per := metric.get("per"):
                columns = f"({where})::int as value, case when {where} then null else 1 end as denominator"
                where = f"event_name in ('{per}', '{metric['event']}')"
            workspace.metric(name, where, columns, sql and f"{sql} where {where}", **meta)
