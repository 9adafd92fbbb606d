"""Which weights a bandit has served, and since when."""

from datetime import UTC, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from liftwell.bandits.log import Entry, Split, log_path, read_entries
from liftwell.errors import InputError
from liftwell.workspace import Workspace

DIGITS = 9


def schedule(workspace: Workspace, name: str, entries: list[Entry] | None = None) -> list[Split]:
    """Return the experiment's planned split, then every change of it in `entries`, or else in its log."""
    experiment = workspace.experiments[name]
    given = {variant: 1 if weight is None else weight for variant, weight in experiment.variants.items()}
    planned = Split(
        starts_at=workspace.utc(experiment.start).replace(tzinfo=UTC),
        weights={variant: round(weight / sum(given.values()), DIGITS) for variant, weight in given.items()},
    )
    # Of several entries published for one start, the last stands.
    by_start = {entry.starts_at: entry for entry in entries or read_entries(workspace.root, name)}
    splits = [planned]
    for start, entry in sorted(by_start.items()):
        if unknown := sorted(entry.weights.keys() - given.keys()):
            raise InputError(
                f"{log_path(workspace.root, name)}: '{unknown[0]}' was served, but is no longer a variant of "
                f"{name}. Put it back, or start an experiment with a new name."
            )
        if start > planned.starts_at and not entry.has_weights_of(splits[-1]):
            splits.append(entry)
    return splits


def weight_changes(workspace: Workspace, name: str) -> dict[datetime, dict[str | None, Any]]:
    """Return the weights served so far from each start (naive UTC): everyone's under None, then by segment."""
    splits = schedule(workspace, name)
    return {
        entry.starts_at.astimezone(UTC).replace(tzinfo=None): dict(
            [(None, entry.weights), *entry.segments.items()]
        )
        for entry in splits[: served(splits, present(workspace)) + 1]
    }


def present(workspace: Workspace) -> datetime:
    """Return the moment at which the workspace stands: `as_of`, or the clock's."""
    return workspace.as_of.replace(tzinfo=UTC) if workspace.as_of else datetime.now(UTC)


def next_start(workspace: Workspace) -> datetime:
    """Return when new weights apply: at the coming midnight, so the log holds what visitors really met."""
    zone = ZoneInfo(workspace.settings.timezone)
    now = present(workspace).astimezone(zone)
    midnight = datetime.combine(now.date(), time(), zone)
    return (midnight if midnight == now else midnight + timedelta(days=1)).astimezone(UTC)


def served(entries: list[Split], moment: datetime) -> int:
    """Return the position of the weights that were in force up to a moment."""
    return max(sum(entry.starts_at < moment for entry in entries) - 1, 0)


def bandit_settings(workspace: Workspace) -> list[dict[str, Any]]:
    """Return a row for each bandit and variant."""
    rows = []
    for name, experiment in workspace.experiments.items():
        if bandit := experiment.bandit:
            entries = schedule(workspace, name)
            current = entries[served(entries, present(workspace))]
            rows += [
                {
                    "experiment": name,
                    "metric": bandit.metric or experiment.metrics.primary[0],
                    "dimension": bandit.segment,
                    "floor": bandit.floor,
                    "retire": bandit.retire,
                    "variant": variant,
                    "planned_weight": weight,
                    "current_weight": current.weights.get(variant, 0.0),
                }
                for variant, weight in entries[0].weights.items()
            ]
    return rows
