"""The dbt plugin: validates a workspace's definitions and hands them to the models before dbt parses.

dbt imports every top-level module named dbt_*, in every project, so this one does nothing where there is
no liftwell.yml.
"""

import os
from pathlib import Path
from typing import cast

import click
from dbt.flags import get_flags
from dbt.plugins.manager import dbtPlugin
from dbt_common.context import get_invocation_context

# These commands parse no model, and should work while a definition is broken.
_NEED_NO_PLAN = ("clean", "debug", "deps", "init")
# The system starts no program, such as Spark, with a variable over 128 kB or a megabyte of them.
_LONGEST_SHARED_VARIABLE = 32_000


class Liftwell(dbtPlugin):
    def initialize(self) -> None:
        flags = get_flags()
        root = Path(getattr(flags, "PROJECT_DIR", None) or ".")
        if not (root / "liftwell.yml").is_file() or getattr(flags, "WHICH", None) in _NEED_NO_PLAN:
            return
        command = click.get_current_context(silent=True)
        # Another tool, such as sqlfluff, may be parsing the project with no dbt command.
        if command and isinstance(command.obj, dict) and "project" in command.obj:
            _hand_over(root, command)


def _hand_over(root: Path, command: click.Context) -> None:
    from liftwell.dbt_messages import hide_needless_tracebacks

    hide_needless_tracebacks()  # first, since the other imports take long enough for a Ctrl-C

    from liftwell.package import install_package
    from liftwell.plan.assemble import assemble_plan, plan_variables
    from liftwell.spark import is_spark_build
    from liftwell.warehouse_guard import guard_warehouse
    from liftwell.workspace import activate, load_workspace

    workspace, project = load_workspace(root), command.obj["project"]
    guard_warehouse(workspace, command)
    activate(workspace)
    # A shared scan respells the metrics' expressions in DuckDB's dialect.
    plan = assemble_plan(workspace, share_scan=not is_spark_build())
    if os.environ.get("LIFTWELL_REHEARSAL"):
        from liftwell.planning.rehearsal import rehearsal_plan

        plan = rehearsal_plan(workspace, plan["features"])
    _set_variables(plan_variables(plan) | {"LIFTWELL_PROJECT": project.project_name}, command)
    if project.project_name != "liftwell":
        unused = [name for name, is_used in plan["features"].items() if not is_used]
        # The package's own metrics are examples to copy, and build only in its demo.
        install_package(project, skipped_folders=[*unused, "metrics"])


def _set_variables(variables: dict[str, str], command: click.Context) -> None:
    """`env_var` reads dbt's own copy of the environment, but partial parsing looks at the real one.

    A file that reads a variable which is missing from the real one is parsed again in every run.
    """
    cast(dict[str, str], get_invocation_context().env).update(variables)
    shared = {name: value for name, value in variables.items() if len(value) < _LONGEST_SHARED_VARIABLE}
    os.environ.update(shared)

    @command.call_on_close
    def unset() -> None:
        for name in shared:
            os.environ.pop(name, None)


plugins = [Liftwell]
