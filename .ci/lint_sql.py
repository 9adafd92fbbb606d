"""Run sqlfluff on the models. Its dbt templater runs no plugin, so the demo's plan is handed over here."""

import os
import sys
from pathlib import Path

from sqlfluff.cli.commands import cli

from liftwell.plan.assemble import assemble_plan, plan_variables
from liftwell.workspace import load_workspace

if __name__ == "__main__":
    os.environ.update(plan_variables(assemble_plan(load_workspace(Path()))))
    cli(sys.argv[1:] or ["lint", "models"])
