"""The tables' codes in plain words. A tone is a colour with its own symbol, so colour never speaks alone."""

from typing import NamedTuple


class Badge(NamedTuple):
    text: str
    tone: str = "plain"


_BADGES = {
    "ship": Badge("Ship", "good"),
    "stop": Badge("Stop", "plain"),
    "keep_running": Badge("Keep running", "open"),
    "broken": Badge("Broken", "bad"),
    "undecidable": Badge("No decision"),
    "better": Badge("Better", "good"),
    "worse": Badge("Worse", "bad"),
    "running": Badge("Not clear yet", "open"),
    "inconclusive": Badge("No clear change"),
    "safe": Badge("No real harm", "good"),
    "neutral": Badge("About the same"),
    "different": Badge("Different mix", "warn"),
    "withheld": Badge("Withheld", "warn"),
}

_PHRASES = {
    "too_early": "too little data",
    "too_few_units": "too few visitors",
    "no_units": "no visitors yet",
    "no_events": "nobody has done this yet",
    "no_control": "the control has no visitors",
    "zero_variance": "every visitor has the same value",
    "zero_control_mean": "the control is at 0, so there is no percentage",
    "control_mean_near_zero": "the control is too near 0 for a percentage",
    "awaiting_final_test": "tested once, at the end",
    "tied_quantile": "too many visitors share this value",
    "not_estimable": "the tested combinations cannot tell",
    "not_ended": "tested at the end",
    "not_started": "it has not started",
    "no_backtest": "too few matured experiments",
    "sample_ratio": "split of visitors",
    "segment_sample_ratio": "split within segments",
    "level_change": "steady mix of levels",
    "picked_by_results": "stores with unusual recent results",
    "picked_by_attribute": "stores more alike than recorded",
    "contamination": "visitors in several variants",
    "pre_period_imbalance": "balance before the test",
    "dominant_visitor": "one visitor's weight",
    "novelty": "effect that fades or grows",
    "interaction": "clash with other tests",
    "check_costs_traffic": "larger receipts, but fewer",
    "turnover_costs_margin": "more turnover, but less margin",
    "category_costs_rest_of_store": "gain taken from the rest of the store",
    "store_day_t_test": "plain t test, for comparison",
    "winsorized": "mean, extremes capped",
    "trimmed": "mean, extremes left out",
    "trimean": "trimean (median and quartiles)",
    **{f"p{share}": f"{share}th percentile" for share in (10, 25, 75, 90, 95, 99)},
}


def badge(code: str | None) -> Badge | None:
    return _BADGES.get(code, Badge(title(code))) if code else None


def phrase(code: str | None) -> str:
    """For Liftwell's own codes. Users' names are shown as they were typed."""
    return _PHRASES.get(code, code.replace("_", " ")) if code else ""


def title(code: str) -> str:
    words = phrase(code)
    return words[:1].upper() + words[1:]
