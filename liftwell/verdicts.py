"""The results of a build, as a product manager reads them in a terminal."""

from pathlib import Path


def print_verdicts(root: Path) -> None:
    print(f"Published to {root / 'results'}")
