"""Making a new workspace."""

import shutil
from pathlib import Path

from liftwell.errors import InputError
from liftwell.package import PACKAGE_ROOT
from liftwell.workspace import SETTINGS_FILE

_TEMPLATE = Path(__file__).parent / "workspace_template"
_STARTER_METRICS = ("conversion", "revenue")


def create_workspace(root: Path, examples: bool = True) -> list[Path]:
    """Write a workspace's files and return them. An existing dbt project keeps its own, and gets no models."""
    if (root / SETTINGS_FILE).exists():
        raise InputError(f"{root / SETTINGS_FILE} already exists")
    files = {SETTINGS_FILE: _TEMPLATE / SETTINGS_FILE}
    if examples:
        files["experiments/_example.yml"] = _TEMPLATE / "example.yml"
    if not (root / "dbt_project.yml").exists():
        files["dbt_project.yml"] = _TEMPLATE / "project.yml"
        files["profiles.yml"] = PACKAGE_ROOT / "profiles" / "profiles.yml"
        files["macros/placeholder.sql"] = _TEMPLATE / "placeholder.sql"
        files[".gitignore"] = _TEMPLATE / "gitignore"
        for metric in _STARTER_METRICS if examples else ():
            files[f"models/metrics/{metric}.sql"] = PACKAGE_ROOT / "models" / "metrics" / f"{metric}.sql"
    missing = {root / name: original for name, original in files.items() if not (root / name).exists()}
    for path, original in missing.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original, path)
    return list(missing)
