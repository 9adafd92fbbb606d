"""The dbt package that ships inside this Python package, and its copy in a workspace."""

import hashlib
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from liftwell.errors import InputError

_IN_WHEEL = Path(__file__).parent / "_dbt"
_IN_CHECKOUT = Path(__file__).parent.parent
PACKAGE_ROOT = _IN_CHECKOUT if (_IN_CHECKOUT / "macros" / "plan.sql").exists() else _IN_WHEEL
_MARKER = ".written_by_liftwell"


def package_files(skipped_folders: Collection[str] = ()) -> Iterator[Path]:
    """Yield the macros and models relative to its root, without the given folders of models/."""
    folders = [folder for folder in (PACKAGE_ROOT / "models").iterdir() if folder.name not in skipped_folders]
    for folder in sorted([PACKAGE_ROOT / "macros", *folders]):
        for path in sorted(folder.rglob("*")):
            if path.suffix in (".sql", ".py", ".yml", ".md"):
                yield path.relative_to(PACKAGE_ROOT)


@cache
def code_version() -> str:
    """Changes with any of the SQL, so that no reduction made by other code is reused."""
    sql = [path for path in package_files({"metrics"}) if path.suffix == ".sql"]
    return hashlib.sha256(b"".join((PACKAGE_ROOT / path).read_bytes() for path in sql)).hexdigest()


def install_package(project: Any, skipped_folders: Collection[str]) -> None:
    """Keep a copy of the package where dbt's `project` looks for packages, so that SQL and Python always match."""
    _refuse_setting(project.models, "materialized")
    if "expected_revenue" not in skipped_folders:
        _refuse_setting(project.models, "incremental_strategy", harmless=("delete+insert", "merge"))
    target = Path(project.project_root, project.packages_install_path, "liftwell")
    if (target / "dbt_project.yml").exists() and not (target / _MARKER).exists():
        # It may be a link to a checkout, so it is not written over.
        raise InputError(
            f"{target} was not put there by Liftwell, which installs the models that the workspace uses. "
            "Take Liftwell out of packages.yml, and move that folder away"
        )
    target.mkdir(parents=True, exist_ok=True)
    (target / _MARKER).touch()
    wanted = {target / path: (PACKAGE_ROOT / path).read_bytes() for path in package_files(skipped_folders)}
    wanted[target / "dbt_project.yml"] = _project_without(skipped_folders)
    for copy, content in wanted.items():
        if not copy.exists() or copy.read_bytes() != content:
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
    for copy in list(target.rglob("[!.]*.*")):
        if copy not in wanted:
            copy.unlink()


def _refuse_setting(models: dict[str, Any], key: str, harmless: Collection[str] = ()) -> None:
    """The importing project's settings win over a package's. Our tables would lose rows, or hold them twice."""
    for settings in (models, *_levels(models.get("liftwell"))):
        value = settings.get(f"+{key}", settings.get(key))
        if isinstance(value, str) and value not in harmless:
            raise InputError(
                f"dbt_project.yml: models: `{key}` here would also apply to Liftwell's models, which need "
                "their own. Set it under your project's name instead"
            )


def _levels(settings: Any) -> Iterator[dict[str, Any]]:
    if isinstance(settings, dict):
        yield settings
        for inner in settings.values():
            yield from _levels(inner)


def _project_without(folders: Collection[str]) -> bytes:
    """dbt warns about settings for a folder that is not there."""
    project = yaml.safe_load((PACKAGE_ROOT / "dbt_project.yml").read_bytes())
    for folder in folders:
        project["models"]["liftwell"].pop(folder, None)
    return yaml.safe_dump(project).encode()
