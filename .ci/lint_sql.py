"""Run sqlfluff. Its dbt templater loses the plugin's variables, so the demo's plan is set here."""

import os
import sys
from pathlib import Path

from sqlfluff.cli.commands import cli
from sqlfluff.core.parser import Bracketed, Delimited, OneOf, Ref, Sequence
from sqlfluff.dialects import dialect_duckdb as grammar

from liftwell.plan.assemble import assemble_plan, plan_variables
from liftwell.workspace import load_workspace


def accept_star_except() -> None:
    """DuckDB and Spark both take `* except (a)`, which sqlfluff's DuckDB grammar reads as a set operation."""
    columns = Bracketed(Delimited(Ref("ColumnReferenceSegment")))
    grammar.WildcardExcludeExpressionSegment.match_grammar = Sequence(OneOf("EXCLUDE", "EXCEPT"), columns)
    operator = grammar.duckdb_dialect._library["SetOperatorSegment"]
    operator.match_grammar = OneOf(operator.match_grammar, exclude=Sequence("EXCEPT", columns))


if __name__ == "__main__":
    accept_star_except()
    os.environ.update(plan_variables(assemble_plan(load_workspace(Path()))))
    cli(sys.argv[1:] or ["lint", "models"])
