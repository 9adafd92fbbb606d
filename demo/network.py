"""A chat feature, tested by clusters of friends: it makes people send more, and their friends too."""

from pathlib import Path

import duckdb
import jinja2
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from demo import write_feed
from liftwell.assignment import assign_variant
from liftwell.package import PACKAGE_ROOT

COMMUNITIES = 200
MEMBERS = 50
START = np.datetime64("2025-05-01", "s")
DAY = 86_400
# Messages per member: without the feature, from having it, and from all of one's friends having it.
BASELINE, DIRECT_EFFECT, SPILLOVER = 1.0, 0.1, 0.2

Ints = NDArray[np.int64]


def friendships(random: np.random.Generator, communities: int = COMMUNITIES) -> Ints:
    """Return pairs of members, ten for each, of which four in five are within a community."""
    people = communities * MEMBERS
    member = np.repeat(np.arange(people), 10)
    neighbour = member - member % MEMBERS + (member + random.integers(1, MEMBERS, len(member))) % MEMBERS
    friend = np.where(random.random(len(member)) < 0.83, neighbour, random.integers(people, size=len(member)))
    pairs = np.sort([member, friend], axis=0)[:, member != friend]
    return np.stack(np.divmod(np.unique(pairs[0] * people + pairs[1]), people))


def member_ids(members: Ints) -> NDArray[np.str_]:
    return np.char.add("member-", members.astype(str))


def edges_of(pairs: Ints) -> pa.Table:
    return pa.table({"visitor_id": member_ids(pairs[0]), "friend_id": member_ids(pairs[1])})


def cluster_ids(edges: pa.Table) -> dict[str, str]:
    """Return each visitor's cluster, from the models' own SQL. The data must follow the clusters of a build."""
    with duckdb.connect() as session:
        session.register("pairs", edges)
        session.execute("create view edges as select *, null::timestamp as linked_at from pairs")
        session.execute("create table graph_version as select 0 as graph, timestamp '9999-01-01' as ends_at")
        session.execute("create table identities (anonymous_id text, user_id text, linked_at timestamp)")
        session.execute("create table person_links (anonymous_id text, user_id text, reason text)")
        for name in ("network_ids", "network_links", "propagated_clusters"):
            model = jinja2.Template((PACKAGE_ROOT / "models" / "networks" / f"{name}.sql").read_text())
            sql = model.render(ref=lambda _package, table: table, config=lambda **_: "")
            session.execute(f"create table {name} as {sql}")
        return dict(session.execute("select visitor_id, cluster_id from propagated_clusters").fetchall())


def expected_messages(pairs: Ints, is_treated: NDArray[np.bool_]) -> NDArray[np.float64]:
    member, friend = pairs.ravel(), pairs[::-1].ravel()
    treated_friends = np.bincount(member, is_treated[friend]) / np.bincount(member)
    return BASELINE + DIRECT_EFFECT * is_treated + SPILLOVER * treated_friends


def write(folder: Path) -> None:
    random = np.random.default_rng(2026)
    pairs, ids = friendships(random), member_ids(np.arange(COMMUNITIES * MEMBERS))
    edges = edges_of(pairs)
    write_feed(folder, "edges", "network", edges)

    clusters = cluster_ids(edges)
    variant = np.array([assign_variant(clusters[each], "group_chat", {"off": 1, "on": 1}) for each in ids])
    exposed_at = START + random.integers(14 * DAY, size=len(ids))
    exposures = {
        "experiment": np.full(len(ids), "group_chat"),
        "variant": variant,
        "visitor_id": ids,
        "exposed_at": exposed_at,
    }
    write_feed(folder, "exposures", "network", pa.table(exposures))

    sender = np.repeat(np.arange(len(ids)), random.poisson(expected_messages(pairs, variant == "on")))
    messages = {
        "visitor_id": ids[sender],
        "event_at": exposed_at[sender] + random.integers(1, 7 * DAY, size=len(sender)),
        "event_name": np.full(len(sender), "message"),
    }
    write_feed(folder, "events", "network", pa.table(messages))
