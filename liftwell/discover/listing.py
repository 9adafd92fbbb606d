"""What `liftwell discover` prints and writes."""

from collections.abc import Callable, Iterator, Sequence

from liftwell.definitions.base import suggest
from liftwell.definitions.feeds import VendorFeed
from liftwell.discover.contents import Contents, FoundExperiment, read_contents, variant_columns
from liftwell.discover.drafts import can_be_file_name, draft, likely_control
from liftwell.errors import InputError
from liftwell.workspace import SETTINGS_FILE, Workspace

_SHOWN_EXPERIMENTS = 20
_SHOWN_VARIANTS = 20
_SHOWN_EVENTS = 50
_SHOWN_COLUMNS = 25


def describe_feeds(
    workspace: Workspace, wanted: Sequence[str], declare: bool, progress: Callable[[str], None]
) -> Iterator[str]:
    """Yield the lines to print, and write a draft for each experiment among them that has no file yet."""
    if not workspace.settings.feeds:
        raise InputError(f"{workspace.root / SETTINGS_FILE} names no feeds yet")
    contents = read_contents(workspace, progress)
    by_name = {found.name: found for found in contents.experiments}
    for name in wanted:
        if name not in by_name:
            raise InputError(f"The feeds hold no experiment '{name}'. {suggest(name, by_name)}")
    shown = [by_name[name] for name in wanted] or contents.experiments[:_SHOWN_EXPERIMENTS]
    yield f"Experiments: {len(by_name):,}"
    for found in shown:
        yield f"  {_printable(found.name)}, {found.first_day} to {found.last_day}"
        for variant, visitors in list(found.visitors.items())[:_SHOWN_VARIANTS]:
            yield f"    {_printable(variant):40} {visitors:>12,} visitors"
        yield from _more(len(found.visitors) - _SHOWN_VARIANTS, "variants")
        yield f"    {_write_draft(workspace, found, contents, declare)}"
    yield from _more(len(by_name) - len(shown), "experiments; name one with --experiment")
    yield f"Event names: {len(contents.events):,}"
    for name, events, visitors in contents.events[:_SHOWN_EVENTS]:
        yield f"  {_printable(name):42} {visitors:>12,} visitors {events:>13,} events"
    yield from _more(len(contents.events) - _SHOWN_EVENTS, "names")
    for feed in workspace.settings.feeds:
        if feed.model:
            yield f"Not read: the dbt model {feed.model}. Only feeds that are files are listed."
        elif isinstance(feed, VendorFeed) and "exposures" not in feed.kinds:
            yield from _suggest_exposure(workspace, feed)


def _write_draft(workspace: Workspace, found: FoundExperiment, contents: Contents, declare: bool) -> str:
    if found.name in workspace.experiments:
        return "Already declared."
    if not can_be_file_name(found.name):
        return "No draft: the name cannot be a file's. A vendor's feed can rename it with `names`."
    if len(found.visitors) < 2:
        return "No draft: it has one variant."
    path = workspace.root / "experiments" / f"{'' if declare else '_'}{found.name}.yml"
    shown = path.relative_to(workspace.root)
    if path.exists():
        return f"Drafted earlier in {shown}."
    path.parent.mkdir(exist_ok=True)
    earlier = path.with_name(f"_{found.name}.yml")
    if earlier.exists():
        earlier.rename(path)  # the user may have edited it
        return f"Declared in {shown}, from its draft."
    path.write_text(draft(found, workspace.metrics, contents.attributes), encoding="utf-8")
    assumed = f"control {_printable(likely_control(found.visitors))} and an even split"
    return f"Wrote {shown}, with {assumed}. Check it{'' if declare else ', then drop the _ from its name'}."


def _suggest_exposure(workspace: Workspace, feed: VendorFeed) -> Iterator[str]:
    yield f"The {feed.type} feed has no `exposure` setting, so it gives no experiments."
    columns = variant_columns(workspace, feed)
    if columns:
        yield "These columns could hold a variant:"
    for name, values in columns[:_SHOWN_COLUMNS]:
        yield f"  {_printable(name)}: {', '.join(repr(value[:60]) for value in values)}"
    yield from _more(len(columns) - _SHOWN_COLUMNS, "columns")
    yield f"In {SETTINGS_FILE}, give the feed `exposure: {{column: COLUMN, experiment: NAME}}`."


def _more(count: int, what: str) -> Iterator[str]:
    if count > 0:
        yield f"  ... and {count:,} more {what}"


def _printable(text: str) -> str:
    """A feed's text must not steer the terminal."""
    return text if text.isprintable() else repr(text)
