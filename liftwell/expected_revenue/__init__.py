"""Training, storing and applying revenue models in a workspace."""

from liftwell.definitions.expected_revenue import ExpectedRevenue
from liftwell.errors import InputError
from liftwell.workspace import SETTINGS_FILE, Workspace

# dbt hands a Python model no arguments, so the request to retrain travels in the environment.
RETRAIN_VARIABLE = "LIFTWELL_RETRAIN"


def block_of(workspace: Workspace) -> ExpectedRevenue:
    if workspace.settings.expected_revenue is None:
        raise InputError(f"{workspace.root / SETTINGS_FILE} has no expected_revenue block")
    return workspace.settings.expected_revenue
