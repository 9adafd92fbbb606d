"""Which clusters each network experiment is analysed by, and which are offered for assignment."""

from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from liftwell.networks.record import read_record, write_record
from stats_py.tables.checks.feed import MAX_CONTAMINATION

TODAY = 0  # the graph of all edges
COLUMNS = "visitor_id, cluster_id"
# That many visitors do not share their cluster's variant by chance.
MIN_JOINED = 20

_FIT = """
    select
        coalesce(sum(members - 1) filter (where variants = 1), 0),
        coalesce(sum(members) filter (where variants > 1), 0) / (select count(distinct person) from exposed)
    from (
        select count(distinct person) as members, count(distinct variant) as variants
        from exposed
        inner join clusters using (visitor_id)
        group by cluster_id
    )
"""


class Fit(NamedTuple):
    """How well some clusters explain who got which variant. Outcomes play no part."""

    joined: int
    """Visitors beyond the first in clusters that have one variant."""
    mixed_share: float

    def refutes(self, other: "Fit") -> bool:
        """Whether the assignment plainly followed these clusters, and not the other ones."""
        if self.mixed_share > MAX_CONTAMINATION:
            return False
        if other.mixed_share > MAX_CONTAMINATION:
            return self.joined > other.joined
        return self.joined >= 2 * other.joined + MIN_JOINED


def settle_clusters(
    root: Path,
    session: DuckDBPyConnection,
    experiments: pa.Table,
    exposures: DuckDBPyRelation,
    propagated: DuckDBPyRelation,
    last_offered: DuckDBPyRelation | None,
) -> pa.Table:
    """Return every experiment's clusters, recording any that are new, and under no experiment those on offer.

    `last_offered` is the last build's `visitor_clusters`. The offer holds still while an experiment enrols,
    so a service that reads it again assigns as before.
    """

    def of_graph(graph: int) -> pa.Table:
        return propagated.filter(f"graph = {graph}").select(COLUMNS).order("visitor_id").to_arrow_table()

    today, held, settled = of_graph(TODAY), None, {}
    for row in experiments.sort_by([("starts_at", "ascending"), ("experiment", "ascending")]).to_pylist():
        name = row["experiment"]
        exposed = exposures.filter(f"position = {row['position']}").to_arrow_table()
        clusters = recorded = read_record(root, name)
        if exposed.num_rows:
            if clusters is None and last_offered is not None:
                # Exposures that are already here cannot have followed what this build found.
                clusters = last_offered.select(COLUMNS).to_arrow_table()
            found = today if row["graph"] == TODAY else of_graph(row["graph"])
            if not clusters or _fit(session, exposed, found).refutes(_fit(session, exposed, clusters)):
                clusters = found
        elif clusters is None:
            continue
        if clusters and clusters is not recorded:
            write_record(root, name, clusters)
        settled[name] = clusters
        if row["is_enrolling"]:
            held = held or clusters

    offered = held or today
    for row in experiments.to_pylist():
        if offered and row["experiment"] not in settled and row["is_enrolling"]:
            write_record(root, row["experiment"], offered)
            settled[row["experiment"]] = offered
    return pa.concat_tables(
        clusters.append_column("experiment", pa.repeat(pa.scalar(name, pa.string()), clusters.num_rows))
        for name, clusters in [(None, offered), *settled.items()]
    )


def _fit(session: DuckDBPyConnection, exposed: pa.Table, clusters: pa.Table) -> Fit:
    with session.cursor() as cursor:
        cursor.register("exposed", exposed)
        cursor.register("clusters", clusters)
        return Fit(*cursor.execute(_FIT).fetchall()[0])
