"""Network experiments while the graph changes. People come in cliques of three, which are their clusters."""

import shutil
from itertools import combinations
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest

from liftwell.networks.record import read_record, record_path
from liftwell.networks.settle import settle_clusters
from tests.workspaces import Workspace

PEOPLE = 1_200


def cliques(size, people=PEOPLE):
    return {f"p{i:04}": f"p{i - i % size:04}" for i in range(people)}


def edges(size, linked_at):
    groups = (range(first, first + size) for first in range(0, PEOPLE, size))
    return [(f"p{a:04}", f"p{b:04}", linked_at) for group in groups for a, b in combinations(group, 2)]


def as_dict(rows):
    return {row["visitor_id"]: row["cluster_id"] for row in rows}


def test_later_edges_change_no_cluster_and_as_of_dates_links_and_edges(tmp_path):
    kinds = ("events", "exposures", "edges", "identities")
    feeds = [{"type": kind, "path": f"data/{kind}.csv"} for kind in kinds]
    workspace = Workspace(tmp_path, feeds=feeds, as_of="2025-03-10")
    workspace.metric("bought", type="conversion")
    workspace.experiment("chat", cluster="network", metrics={"primary": "bought"})
    exposures = [("chat", "AB"[i // 3 % 2], f"p{i:04}", "2025-03-02 10:00") for i in range(PEOPLE)]
    workspace.write_rows("data/exposures.csv", "experiment variant visitor_id exposed_at", exposures)
    events = [(f"p{i:04}", "2025-03-03 10:00", "purchase", 1) for i in range(0, PEOPLE, 5)]
    workspace.write_rows("data/events.csv", "visitor_id event_at event_name value", events)

    links = [("always", "x", ""), ("earlier", "x", "2025-03-09 23:59"), ("later", "x", "2025-03-10 00:00")]
    workspace.write_rows("data/identities.csv", "anonymous_id user_id linked_at", links)

    def linked():
        return {row["anonymous_id"] for row in workspace.warehouse("from person_links")}

    def build(rows):
        workspace.write_rows("data/edges.csv", "visitor_id friend_id linked_at", rows)
        row = workspace.build().row("experiment_results", variant="B")
        assert (row["units"], row["visitors"]) == (PEOPLE / 6, PEOPLE / 2)
        return as_dict(workspace.warehouse("from visitor_clusters"))

    # The first build comes after the start, when cliques of both variants have made friends.
    dated = edges(3, "2025-02-01 10:00") + edges(6, "2025-03-05 10:00")
    assert build([*dated, ("p0000", "stranger", "2025-03-12 10:00")]) == cliques(3)
    assert workspace.row("network_summary")["visitors"] == PEOPLE
    assert linked() == {"always", "earlier"}
    left_out = workspace.query("select kind, rows from exclusions where reason = 'after_as_of'")
    assert {row["kind"]: row["rows"] for row in left_out} == {"edges": 1, "identities": 1}
    assert workspace.row("network_summary")["share_inside"] == pytest.approx(6 / 15)

    # Then the warehouse and the old edges are lost, and the experiment ends.
    (tmp_path / "warehouse.duckdb").unlink()
    workspace.configure(as_of="2025-03-20")
    assert build(edges(2, "")) == cliques(2)
    assert linked() == {"always", "earlier", "later"}


def settle(root, today, assigned_by=None, last_offered=None, names=("chat",)):
    """Return the clusters by experiment. Each of `assigned_by`'s clusters gets a variant, two by two."""
    session = duckdb.connect()

    def table(clusters):
        columns = {"visitor_id": list(clusters), "cluster_id": list(clusters.values())}
        return session.from_arrow(pa.table(columns, pa.schema(dict.fromkeys(columns, pa.string()))))

    experiments = [
        {"experiment": name, "position": i, "starts_at": i, "is_enrolling": True, "graph": 0}
        for i, name in enumerate(names)
    ]
    exposures = table(assigned_by or {}).select(
        "0 as position, visitor_id, visitor_id as person, "
        "(dense_rank() over (order by cluster_id) - 1) // 2 % 2 as variant"
    )
    found = settle_clusters(
        root,
        session,
        pa.Table.from_pylist(experiments),
        exposures,
        table(today).select("*, 0 as graph"),
        last_offered and table(last_offered),
    ).to_pylist()
    return {name: as_dict(row for row in found if row["experiment"] == name) for name in (None, *names)}


@pytest.mark.parametrize("later", [cliques(2), cliques(4), cliques(6), {}])
def test_clusters_hold_still_from_the_declaration_on(tmp_path, later):
    assert settle(tmp_path, cliques(3)) == dict.fromkeys([None, "chat"], cliques(3))
    assert settle(tmp_path, later, names=["chat", "next"]) == dict.fromkeys(
        [None, "chat", "next"], cliques(3)
    )
    assert settle(tmp_path, later, assigned_by=cliques(3))["chat"] == cliques(3)


def test_an_experiment_declared_late_takes_the_last_builds_clusters(tmp_path):
    assert settle(tmp_path, cliques(6), cliques(3), last_offered=cliques(3))["chat"] == cliques(3)


@pytest.mark.parametrize("first", [cliques(3, people=90), cliques(4)])
def test_a_record_that_the_assignment_did_not_follow_gives_way_and_is_kept(tmp_path, first):
    settle(tmp_path, first)
    assert settle(tmp_path, cliques(3), assigned_by=cliques(3))["chat"] == cliques(3)
    record_path(tmp_path, "chat").with_suffix(".superseded").rename(record_path(tmp_path, "first"))
    assert as_dict(read_record(tmp_path, "first").to_pylist()) == first


def test_the_first_format_opens(tmp_path):
    record_path(tmp_path, "chat").parent.mkdir()
    shutil.copy(Path(__file__).with_name("clusters_v1.parquet"), record_path(tmp_path, "chat"))
    assert settle(tmp_path, cliques(3))["chat"] == {"ana": "ana", "bo": "ana"}
