"""Which weights a bandit has served, and since when."""

from datetime import UTC, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from liftwell.bandits.log import Entry, Split, log_path, read_entries
from liftwell.errors import InputError
from liftwell.workspace import Workspace

DIGITS = 9


def planned_split(workspace: Workspace, name: str) -> Split:
    """Return the split that the experiment's file gives today."""
    experiment = workspace.experiments[name]
    given = {variant: 1 if weight is None else weight for variant, weight in experiment.variants.items()}
    return Split(
        starts_at=workspace.utc(experiment.start).replace(tzinfo=UTC),
        weights={variant: round(weight / sum(given.values()), DIGITS) for variant, weight in given.items()},
    )


def schedule(workspace: Workspace, name: str, entries: list[Entry] | None = None) -> list[Split]:
    """Return the split at the experiment's start, then every change of it in `entries`, or else in its log."""
    planned = planned_split(workspace, name)
    # Of several entries published for one start, the last stands.
    by_start = {entry.starts_at: entry for entry in entries or read_entries(workspace.root, name)}
    splits = [planned]
    for start, entry in sorted(by_start.items()):
        if unknown := sorted(entry.weights.keys() - planned.weights.keys()):
            raise InputError(
                f"{log_path(workspace.root, name)}: '{unknown[0]}' was served, but is no longer a variant of "
                f"{name}. Put it back with weight 0, or start an experiment with a new name."
            )
        if start > planned.starts_at and not entry.has_weights_of(splits[-1]):
            splits.append(entry)
        elif start <= planned.starts_at <= max(by_start):
            # An edit of the variants or of the start does not change what visitors met.
            splits = [entry.model_copy(update={"starts_at": planned.starts_at})]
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
            entries = read_entries(workspace.root, name)
            splits = schedule(workspace, name, entries)
            current = splits[served(splits, present(workspace))]
            so_far = [split for split in (*splits, *entries) if split.starts_at <= current.starts_at]
            met = {variant for split in so_far for variant, weight in split.weights.items() if weight}
            rows += [
                {
                    "experiment": name,
                    "metric": bandit.metric or experiment.metrics.primary[0],
                    "dimension": bandit.segment,
                    "floor": bandit.floor,
                    "retire": bandit.retire,
                    "variant": variant,
                    "planned_weight": weight,
                    "current_weight": current.weights.get(variant, 0.0) if variant in met else None,
                }
                for variant, weight in planned_split(workspace, name).weights.items()
            ]
    return rows
