"""Switching every published file at once.

results/NAME is a link to .current/NAME, and .current is a link to one folder under .builds. Replacing that
one link is atomic, so readers see one whole build or another, and a reader never blocks the switch.
"""

import shutil
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from liftwell.publishing.build import Build
from liftwell.stored import flush

_CURRENT = ".current"
_BUILDS = ".builds"


def current_generation(results: Path) -> str | None:
    """Return the name of the published folder."""
    current = results / _CURRENT
    return current.readlink().name if current.is_symlink() else None


@contextmanager
def new_generation(results: Path, build: Build) -> Iterator[Path]:
    """Yield an empty folder. Its files are published if the block ends without an error."""
    current = current_generation(results)
    folder = results / _BUILDS / f"{build.started_at:%Y%m%dT%H%M%S.%f}_{build.id}"
    folder.mkdir(parents=True)
    # The build that is being replaced stays, for a reader that is just opening it.
    older = [other for other in folder.parent.iterdir() if other.name not in (current, folder.name)]
    # Deleting and flushing wait on the disk, once for each file, so they wait side by side.
    with ThreadPoolExecutor(max_workers=16) as disk:
        for other in older:
            disk.submit(shutil.rmtree, other, ignore_errors=True)
        try:
            yield folder
            list(disk.map(flush, [*folder.iterdir(), folder, folder.parent]))
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
    _switch(results, folder)


def withdraw(results: Path, names: Collection[str]) -> None:
    """Remove files that are no longer published, with every earlier build that holds one."""
    for name in names:
        (results / name).unlink(missing_ok=True)
        for path in list((results / _BUILDS).glob(f"*/{name}")):
            shutil.rmtree(path.parent)


def _switch(results: Path, folder: Path) -> None:
    current = results / _CURRENT
    if current.is_dir() and not current.is_symlink():  # a copy of the workspace that followed the links
        shutil.rmtree(current)
    for path in folder.iterdir():
        _link(results / path.name, Path(_CURRENT, path.name))
    _link(current, folder.relative_to(results))
    flush(results)
    for path in results.iterdir():
        if path.is_symlink() and path.readlink().parent.name == _CURRENT and not path.exists():
            path.unlink()


def _link(path: Path, target: Path) -> None:
    if not (path.is_symlink() and path.readlink() == target):
        draft = path.with_name(".link")
        draft.unlink(missing_ok=True)
        draft.symlink_to(target)
        draft.replace(path)
