"""Reading trials out of the warehouse in the form that the model takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from stats_py.expected_revenue.trials import Trials


@dataclass(frozen=True)
class Warehouse:
    """Some dbt models by name, on the connection of a Python model. `activity` is one of them."""

    session: DuckDBPyConnection
    relations: Mapping[str, DuckDBPyRelation]

    def query(self, sql: str, **parameters: object) -> pa.Table:
        named = ", ".join(f"{name} as ({relation.sql_query()})" for name, relation in self.relations.items())
        return self.session.sql(f"with {named} from ({sql})", params=parameters).to_arrow_table()

    def read_trials(self, chosen: pa.Table, segments: Sequence[int]) -> Trials:
        """Return the chosen trials in their order, with the segments at the given positions."""
        numbers = pa.array(np.arange(chosen.num_rows, dtype=np.int32))
        signals = self.query("select distinct signal from activity")["signal"].sort().to_pylist()
        self.session.register(
            "chosen", chosen.select(["visitor_id", "known_days"]).append_column("trial", numbers)
        )
        # Narrow types and numbered signals keep a row to 18 bytes.
        activity = self.query(
            """
            select
                chosen.trial,
                signals.number::int,
                activity.trial_day::smallint,
                activity.events::float,
                activity.value::float
            from activity
            inner join chosen using (visitor_id)
            inner join (
                select unnest($signals::varchar[]) as signal, unnest(range(len($signals::varchar[]))) as number
            ) as signals using (signal)
            where activity.trial_day <= chosen.known_days
            """,
            signals=signals,
        )
        self.session.unregister("chosen")
        order = np.argsort(activity["trial"].to_numpy())
        levels = np.empty((chosen.num_rows, len(segments)), dtype=object)
        for column, position in enumerate(segments):
            coded = pc.list_element(chosen["segments"], position).combine_chunks().dictionary_encode()
            levels[:, column] = np.array(coded.dictionary.to_pylist(), dtype=object)[coded.indices.to_numpy()]
        return Trials(levels, tuple(signals), *(column.to_numpy()[order] for column in activity.columns))
