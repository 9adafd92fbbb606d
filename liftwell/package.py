"""The dbt package that ships inside this Python package, and its copy in a workspace."""

import hashlib
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

import yaml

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


def install_package(project: Path, skipped_folders: Collection[str]) -> None:
    """Keep a copy of the package where dbt looks for packages, so that SQL and Python always match.

    A copy that `dbt deps` installed is left as it is.
    """
    packages = yaml.safe_load((project / "dbt_project.yml").read_bytes()).get("packages-install-path")
    target = project / (packages or "dbt_packages") / "liftwell"
    if (target / "dbt_project.yml").exists() and not (target / _MARKER).exists():
        return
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


def _project_without(folders: Collection[str]) -> bytes:
    """dbt warns about settings for a folder that is not there."""
    project = yaml.safe_load((PACKAGE_ROOT / "dbt_project.yml").read_bytes())
    for folder in folders:
        project["models"]["liftwell"].pop(folder, None)
    return yaml.safe_dump(project).encode()
