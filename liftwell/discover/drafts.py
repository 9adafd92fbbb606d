"""A first definition for an experiment that was found in the feeds."""

import json
import re
from collections.abc import Collection
from datetime import timedelta

from liftwell.discover.contents import FoundExperiment
from liftwell.feeds.names import fold

_CONTROL_WORDS = ("control", "original", "baseline", "current", "default", "normal", "old", "off", "a", "0")


def can_be_file_name(name: str) -> bool:
    return re.fullmatch(r'[^\W_][^/\\:*?"<>|\x00-\x1f]*', name) is not None and len(name.encode()) < 240


def draft(found: FoundExperiment, metrics: Collection[str], attributes: Collection[str]) -> str:
    """The split is drafted as even and never as observed, since the check of the sample ratio needs the plan."""
    total = sum(found.visitors.values())
    primary = "conversion" if "conversion" in metrics or not metrics else min(metrics)
    lines = [
        "# Drafted from the feeds. Check the control, the weights and the metric.",
        f"start: {found.first_day}",
        f"# end: {found.last_day + timedelta(days=1)} # the planned end, excluded. Last exposure: {found.last_day}",
        f"control: {_scalar(likely_control(found.visitors))}",
        "variants: # the planned weights",
        *(
            f"  {_scalar(name)}: 1 # has {count / total:.1%} of visitors"
            for name, count in found.visitors.items()
        ),
        f"metrics: {{primary: [{_scalar(primary)}]}}",
    ]
    if attributes:
        lines.append(f"# segments: [{', '.join(attributes)}]")
    return "\n".join(lines) + "\n"


def likely_control(variants: Collection[str]) -> str:
    by_folded = {fold(variant): variant for variant in variants}
    named = (by_folded[word] for word in _CONTROL_WORDS if word in by_folded)
    containing = (variant for folded, variant in by_folded.items() if "control" in folded)
    return next(named, None) or next(containing, None) or min(variants)


def _scalar(text: str) -> str:
    """JSON's strings are YAML's too."""
    is_plain = re.fullmatch(r"\w[\w.-]*( [\w.-]+)*", text) and text != "null"
    return text if is_plain else json.dumps(text, ensure_ascii=not text.isprintable())
