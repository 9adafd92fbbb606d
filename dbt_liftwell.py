"""The dbt plugin: validates a workspace's definitions and hands them to the models before dbt parses.

dbt imports every top-level module named dbt_*, in every project, so this one does nothing where there is
no liftwell.yml.
"""

import os
from pathlib import Path
from typing import cast

from dbt.flags import get_flags
from dbt.plugins.manager import dbtPlugin
from dbt_common.context import get_invocation_context

# These commands parse no model, and should work while a definition is broken.
_NEED_NO_PLAN = ("clean", "debug", "deps", "init")


class Liftwell(dbtPlugin):
    def initialize(self) -> None:
        flags = get_flags()
        project = Path(getattr(flags, "PROJECT_DIR", None) or ".")
        if (project / "liftwell.yml").is_file() and getattr(flags, "WHICH", None) not in _NEED_NO_PLAN:
            self._hand_over(project)

    def _hand_over(self, project: Path) -> None:
        from liftwell.package import install_package
        from liftwell.plan.assemble import assemble_plan, plan_variables
        from liftwell.spark import is_spark_build
        from liftwell.warehouse_guard import guard_warehouse
        from liftwell.workspace import activate, load_workspace

        workspace = load_workspace(project)
        guard_warehouse(workspace)
        activate(workspace)
        # A shared scan respells the metrics' expressions in DuckDB's dialect.
        plan = assemble_plan(workspace, share_scan=not is_spark_build())
        if os.environ.get("LIFTWELL_REHEARSAL"):
            from liftwell.planning.rehearsal import rehearsal_plan

            plan = rehearsal_plan(workspace, plan["features"])
        # dbt tracks environment variables for partial parsing, so an edited definition takes effect.
        variables = cast(dict[str, str], get_invocation_context().env)
        variables.update(plan_variables(plan), LIFTWELL_PROJECT=self.project_name)
        if self.project_name != "liftwell":
            # The package's own metrics are examples to copy, and build only in its demo.
            folders = plan["features"] | {"metrics": False}
            variables.update({f"LIFTWELL_USES_{name.upper()}": str(used) for name, used in folders.items()})
            install_package(project, [name for name, used in folders.items() if not used])


plugins = [Liftwell]
