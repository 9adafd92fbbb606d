"""Dividing the DAG between the engines."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from liftwell.catalog import visitor_tables
from liftwell.errors import InputError
from liftwell.workspace import SETTINGS_FILE, Workspace

Nodes = Mapping[str, Any]  # those of dbt's manifest, by id

# Spark reads these, and cannot make them: they need Python, or a recursion that only DuckDB has.
_MADE_FOR_SPARK = ("feed_files", "expected_revenue", "network_clusters")
# Spark builds these and every `by_experiment` model, with all that they read.
_REDUCED_ON_SPARK = ("feed_counts", "link_counts", "history", "overlap_moments")


@dataclass(frozen=True)
class Step:
    """One dbt run: the nodes that it builds, and those that it takes from the run before."""

    builds: set[str]
    takes: set[str]


def divide(nodes: Nodes, workspace: Workspace) -> tuple[Step, Step, Step]:
    """Return DuckDB's run before Spark's, Spark's, and DuckDB's after it. Both of DuckDB's share a database."""
    visitors = _ids(visitor_tables())
    stored = {id_ for id_, node in nodes.items() if node.config.materialized == "by_experiment"}
    reductions = stored | _ids(_REDUCED_ON_SPARK) | visitors
    on_spark, for_spark = _upstream(nodes, reductions, until=_ids(_MADE_FOR_SPARK))
    before, _ = _upstream(nodes, for_spark)

    needed, _ = _upstream(nodes, _ids(["publish"]))
    tests, spark_tests = _tests_of(nodes, needed), _tests_of(nodes, on_spark)
    after, read = _upstream(nodes, _ids(["publish"]) | (tests - spark_tests), until=before | on_spark)
    if not workspace.settings.publish_visitors:
        # published_tables names them all, and reads none.
        readers = after - _ids(["published_tables"])
        read -= visitors - {parent for reader in readers for parent in nodes[reader].depends_on_nodes}

    on_duckdb = [nodes[id_] for id_ in before | read]
    _refuse_feed_models(workspace, {node.name for node in on_duckdb if node.package_name != "liftwell"})
    return Step(before, set()), Step(on_spark | spark_tests, for_spark), Step(after, read - before)


def _ids(models: Iterable[str]) -> set[str]:
    return {f"model.liftwell.{model}" for model in models}


def _tests_of(nodes: Nodes, models: set[str]) -> set[str]:
    """Return the tests that read nothing but these models and their sources."""
    sources = {parent for id_ in models for parent in nodes[id_].depends_on_nodes if parent not in nodes}
    tests = {id_: set(node.depends_on_nodes) for id_, node in nodes.items() if node.resource_type == "test"}
    return {id_ for id_, parents in tests.items() if parents and parents <= models | sources}


def _upstream(nodes: Nodes, ends: set[str], until: Collection[str] = ()) -> tuple[set[str], set[str]]:
    """Return the ends with all that they read, and apart from those, the nodes of `until` where that stopped."""
    found: set[str] = set()
    stops: set[str] = set()
    pending = list(ends)
    while pending:
        id_ = pending.pop()
        if id_ in found or id_ not in nodes:
            continue
        if id_ in until and not nodes[id_].is_ephemeral:
            stops.add(id_)
        else:
            found.add(id_)
            pending += nodes[id_].depends_on_nodes
    return found, stops


def _refuse_feed_models(workspace: Workspace, on_duckdb: set[str]) -> None:
    for feed in workspace.settings.feeds:
        if feed.model and feed.model.rpartition(".")[2] in on_duckdb:
            raise InputError(
                f"{SETTINGS_FILE}: feeds: the model {feed.model} is in Spark, where DuckDB cannot read it. "
                "Expected revenue, network clusters and store pilots run on DuckDB: "
                "give this feed as files, or leave those features out"
            )
