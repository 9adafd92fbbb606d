"""One build at a time in a workspace."""

from contextlib import AbstractContextManager

from filelock import FileLock, Timeout

from liftwell.errors import InputError
from liftwell.workspace import Workspace


def lock_builds(workspace: Workspace) -> AbstractContextManager[object]:
    """Keep other builds out. The holder may lock again, as the plugin does under `liftwell build`."""
    workspace.cache.mkdir(exist_ok=True)
    try:
        return FileLock(workspace.cache / "build.lock", is_singleton=True).acquire(timeout=0)
    except Timeout:
        raise InputError(f"Another build is running in {workspace.root}. Wait for it to end") from None
