"""Sorting the files of a folder into deliveries."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from liftwell.definitions.feeds import VendorFeed
from liftwell.errors import InputError
from liftwell.feeds.adobe.lookups import LOOKUP_FILES
from liftwell.feeds.sources import Source, find_files
from liftwell.feeds.streams import is_archive

_SUFFIXES = (".tsv", ".tar", ".tgz", ".zip", ".txt", ".fin")
_FILE_NAME = re.compile(
    r"(?:(?P<part>\d{2,3})-)?(?P<delivery>.+?)(?P<lookups>-lookup_data)?"
    r"\.(?P<suffix>tar\.gz|tgz|tar|tsv(\.(gz|zip|bz2|zst))?|zip|txt|fin)",
    re.IGNORECASE,
)
_DATED = re.compile(r".+_(\d{4}-\d\d-\d\d|\d{8}-\d{6})")


@dataclass(frozen=True)
class Delivery:
    """The hits of one day or hour."""

    hit_files: tuple[Path, ...]  # plain, compressed, or archives that hold one
    lookup_files: tuple[Path, ...]  # archives or loose files
    manifest: Path | None  # a .txt manifest, or a .fin marker

    @classmethod
    def of(cls, files: tuple[Path, ...]) -> "Delivery":
        manifests = [file for file in files if file.suffix.lower() in (".txt", ".fin")]
        lookups = [file for file in files if file.name in LOOKUP_FILES or "-lookup_data." in file.name]
        hits = sorted(set(files) - {*manifests, *lookups})
        return cls(tuple(hits), tuple(lookups), max(manifests, default=None))


def find_sources(feed: VendorFeed, root: Path) -> list[Source]:
    named = set(find_files(root, feed.path, _SUFFIXES))
    # A path that names one file of a delivery means all of it, so that its manifest is still checked.
    beside = sorted(file for folder in {file.parent for file in named} for file in folder.glob("[!._]*"))
    groups = {key: files for key, files in _group(beside).items() if named.intersection(files)}
    if not groups:
        raise InputError(
            f"{root / feed.path}: no Adobe deliveries here. `path` is the folder that Adobe fills."
        )
    deliveries = {key: Delivery.of(files) for key, files in groups.items()}
    expects_manifests = any(delivery.manifest for delivery in deliveries.values())
    by_name = defaultdict(list)
    for (folder, name), delivery in deliveries.items():
        if not delivery.manifest:
            _check_whole(folder / name, delivery, expects_manifests)
        path = delivery.manifest or delivery.hit_files[0]
        source = Source(path, tuple(file for file in groups[folder, name] if file != path))
        by_name[name if _DATED.fullmatch(name) else folder / name].append(source)
    sources = []
    for versions in by_name.values():
        *earlier, latest = sorted(versions, key=lambda source: (source.path.stat().st_mtime_ns, source.path))
        sources += [latest, *(replace(source, replaced="delivered_again_later") for source in earlier)]
    return sources


def _group(files: list[Path]) -> dict[tuple[Path, str], tuple[Path, ...]]:
    """Group files by folder and delivery name. Lookups that were unpacked serve the hit files beside them."""
    groups: dict[tuple[Path, str], list[Path]] = defaultdict(list)
    for file in files:
        parts = _FILE_NAME.fullmatch(file.name)
        if not parts or not file.is_file():
            continue
        name = parts["delivery"]
        is_packed = is_archive(file) and not parts["suffix"].lower().startswith("tsv")
        if _DATED.search(name) or name.startswith("hit_data") or is_packed:
            groups[file.parent, name].append(file)
    for (folder, name), members in groups.items():
        if not any("-lookup_data." in file.name for file in members):
            unpacked = folder / f"{name}-lookup_data"
            beside = unpacked if unpacked.is_dir() else folder
            if (beside / "column_headers.tsv").exists():
                members += [beside / lookup for lookup in LOOKUP_FILES if (beside / lookup).exists()]
    return {key: tuple(members) for key, members in groups.items()}


def _check_whole(name: Path, delivery: Delivery, expects_manifests: bool) -> None:
    """Without a manifest, only the numbering shows that a part is missing."""
    if not delivery.hit_files:
        raise InputError(f"{name}: this delivery has lookups but no hit file. Wait for the rest of it.")
    names = (_FILE_NAME.fullmatch(file.name) for file in delivery.hit_files)
    numbers = {int(parts["part"]) for parts in names if parts and parts["part"]}
    if missing := set(range(1, max(numbers, default=0))) - numbers:
        raise InputError(f"{name}: part {min(missing):02} of this delivery is missing")
    if numbers and expects_manifests:
        raise InputError(
            f"{name}: this delivery has no manifest, unlike the others, so parts may still be on their way. "
            f"If it is whole, put an empty file {name.name}.fin beside it."
        )
