"""One workspace with a test by account, a test by network and a test in an audience."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from liftwell.assignment import assign_variant
from tests.workspaces import Workspace

START = np.datetime64("2025-03-01T00:00:00")
DAY = np.timedelta64(86_400, "s")
ACCOUNTS, CLIQUES, SHOPPERS = 120, 110, 1_500
ODD_IDS = ["007", "Zoë", "O'Neil", "雪", ""]
WEIGHTS = {"b": 0.2, "it's": 0.7, "A": 0.1, "never": 0}


@dataclass
class World:
    workspace: Workspace
    exposures: list
    events: list

    def spend(self, visitor, opens, closes):
        return [value for who, at, _, value in self.by_visitor.get(visitor, []) if opens <= at < closes]

    def __post_init__(self):
        self.by_visitor = {}
        for event in self.events:
            if event[2] == "purchase":
                self.by_visitor.setdefault(event[0], []).append(event)


def _moment(rng, first_day, last_day):
    return START + np.timedelta64(rng.integers(first_day * 86_400, last_day * 86_400), "s")


def _purchases(rng, visitor, rate, first_day=-14, last_day=21):
    return [
        (visitor, _moment(rng, first_day, last_day), "purchase", round(rng.lognormal(2, 0.5), 2))
        for _ in range(rng.poisson(rate))
    ]


def _accounts(rng, exposures, events):
    for account in range(2 * ACCOUNTS):
        appetite = rng.gamma(2, 2)
        for member in range(rng.integers(1, 6)):
            visitor = f"a{account}-{member}"
            exposures.append(
                ("accounts", "AB"[account % 2], visitor, _moment(rng, 0, 14), f"account {account}")
            )
            events += _purchases(rng, visitor, appetite)
    exposures += [
        ("accounts", "A", "split-1", START, "split"),
        ("accounts", "B", "split-2", START, "split"),
        ("accounts", "A", "no account", START, ""),
    ]


def _teams(exposures, events):
    """Each owner is exposed before the ramp and never reaches the trigger. A guest does, after the ramp."""
    for team in range(40):
        variant = "A" if team % 4 else "B"
        exposures.append(("teams", variant, f"owner {team}", START + DAY, team))
        exposures.append(("teams", variant, f"guest {team}", START + 7 * DAY, team))
        events.append((f"guest {team}", START + 8 * DAY + 60, "open", ""))


def _network(rng, exposures, events):
    """Cliques of three, then what a real export holds too: a device's id, a repeat, a loop and a loner."""
    edges = []
    for clique in range(CLIQUES):
        members = [f"n{clique:03}-{member}" for member in range(3)]
        edges += combinations(members, 2)
        for visitor in members:
            exposures.append(("friends", "AB"[clique % 2], visitor, _moment(rng, 0, 14), ""))
            events += _purchases(rng, visitor, 3)
    exposures.append(("friends", "A", "loner", START, ""))
    return [*edges, ("phone", "n000-1"), ("n001-1", "n001-0"), ("n002-0", "n002-0")]


def _shoppers(rng, exposures, events):
    """Every third is a member, half of whom are tested. Two more are exposed though they do not belong."""
    members = [("late", START + 5 * DAY)]
    for number in range(SHOPPERS):
        visitor, seen_at = f"s{number}", _moment(rng, 0, 14)
        events += [(visitor, seen_at, "page_view", ""), *_purchases(rng, visitor, 2)]
        if number % 3 == 0:
            members.append((visitor, START - DAY))
            if variant := assign_variant(visitor, "members_only", {"A": 1, "B": 1}, 0.5):
                exposures.append(("members_only", variant, visitor, seen_at, ""))
    exposures += [("members_only", "A", "late", START, ""), ("members_only", "B", "s1", START, "")]
    return members


def build_world(root):
    rng, exposures, events = np.random.default_rng(5), [], []
    _accounts(rng, exposures, events)
    _teams(exposures, events)
    edges, members = _network(rng, exposures, events), _shoppers(rng, exposures, events)

    kinds = ("events", "exposures", "edges", "identities")
    feeds = [{"type": kind, "path": f"data/{kind}.csv"} for kind in kinds]
    workspace = Workspace(root, feeds=feeds, as_of="2025-03-22")
    workspace.write_rows("data/events.csv", "visitor_id event_at event_name value", events)
    workspace.write_rows("data/exposures.csv", "experiment variant visitor_id exposed_at account", exposures)
    workspace.write_rows("data/edges.csv", "visitor_id friend_id", edges)
    workspace.write_rows("data/identities.csv", "anonymous_id user_id", [("phone", "n000-0")])
    rows = ", ".join(f"('{visitor}', timestamp '{since}')" for visitor, since in members)
    rows += ", ('s1', null)"
    workspace.write("models/audiences/members.sql", f"from (values {rows}) as t (visitor_id, eligible_at)")
    workspace.write(
        "models/assigned.sql",
        "{{ config(materialized='table') }} select id, "
        f"{{{{ liftwell.assign_variant('id', 'it\\'s new', {WEIGHTS!r}, 0.6) }}}} as variant "
        "from (select range::text as id from range(5000) union all select null union all "
        + " union all ".join("select '{}'".format(each.replace("'", "''")) for each in ODD_IDS)
        + ")",
    )
    workspace.metric("revenue", type="sum")
    workspace.metric("bought", type="conversion")
    workspace.metric("order_size", columns="value, 1 as denominator", type="ratio")
    shared = {"metrics": {"primary": ["revenue"]}, "window_days": 7}
    workspace.experiment("accounts", cluster="account", **shared)
    ramp = {"variants": {"A": 3, "B": 1}, "ramp": [{"start": "2025-03-05", "variants": {"A": 1, "B": 9}}]}
    workspace.experiment("teams", cluster="account", trigger="open", **ramp, **shared)
    workspace.experiment("friends", cluster="network", **shared)
    workspace.experiment("members_only", audience="members", traffic_share=0.5, cuped=False, **shared)
    return World(workspace.build(), exposures, events)
