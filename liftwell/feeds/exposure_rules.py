"""Finding experiments and variants in a vendor's hits. Each distinct value is parsed once."""

from collections import Counter
from collections.abc import Callable, Sequence

from liftwell.definitions.feeds import ExposureRule, VendorFeed
from liftwell.feeds.scratch import Scratch, rename
from liftwell.sql import identifier, literal

# activity:experience:traffic type[:algorithm][|event...]
_TARGET_ENTRY = r"(\d+):(\d+)(?::-?\d+)*(?:\|-?\d+(?:\|[-\d.]+)*)?"
# Entry, visit and impression. A conversion or a release says nothing of when the visitor came in.
_TARGET_SEEN = r"^[^|]*($|\|[012]($|\|))"
# Auto-Target and Auto-Allocate mark the visitors whose experience their algorithm picked.
_TARGET_NOT_RANDOM = r"^\d+:\d+:1\b"


def rule_columns(rules: Sequence[ExposureRule], field: Callable[[str], str]) -> dict[str, str]:
    """Return the columns of `hits` that the rules read."""
    columns = {}
    for number, rule in enumerate(rules):
        columns[f"_variant_{number}"] = field(rule.column)
        columns[f"_experiment_{number}"] = field(rule.experiment_column) if rule.experiment_column else "''"
    return columns


def define_exposures(scratch: Scratch, feed: VendorFeed, attributes: list[str]) -> tuple[str, Counter[str]]:
    """Return a query for the exposures, with the hit's `attributes`, and the counts of what it leaves out."""
    types = {name: kind for name, kind, *_ in scratch.run("describe hits")}
    passed = "".join(f", seen.{identifier(name)}" for name in attributes)
    queries, left_out = [], Counter[str]()
    for number, rule in enumerate(feed.exposure):
        value, named = (
            f"unnest({name})" if types[name].endswith("[]") else f"{name}::varchar"
            for name in (f"_variant_{number}", f"_experiment_{number}")
        )
        rows = "kept"
        if rule.event:
            names = f"event_name, {rename('event_name', feed.event_names)}"
            rows = f"events where {literal(rule.event)} in ({names})"
        seen = f"(from (select *, {value} as _value, {named} as _named from {rows}) where _value <> '')"
        counts = f"select _value, coalesce(_named, '') as _named, count(*) as hits from {seen} group by all"
        scratch.run(f"create table parsed_{number} as {_parse(rule, counts)}")
        reasons = f"select left_out, sum(hits) from parsed_{number} where left_out is not null group by all"
        left_out.update(dict(scratch.run(reasons)))
        variant = rename("parsed.experiment || ':' || parsed.variant", feed.names, "parsed.variant")
        queries.append(f"""
            select
                {rename("parsed.experiment", feed.names)} as experiment,
                {variant} as variant,
                seen.visitor_id,
                seen.event_at as exposed_at
                {passed}
            from {seen} as seen
            inner join parsed_{number} as parsed
                on seen._value = parsed._value and coalesce(seen._named, '') = parsed._named
            where parsed.left_out is null
        """)
    return " union all ".join(queries), left_out


def _parse(rule: ExposureRule, counts: str) -> str:
    """Add `experiment`, `variant` and `left_out` to each value. One value may name several experiments."""
    if rule.is_target:
        return f"""
            select
                *,
                regexp_extract(entry, '{_TARGET_ENTRY}', 1) as experiment,
                regexp_extract(entry, '{_TARGET_ENTRY}', 2) as variant,
                case
                    when not regexp_full_match(entry, '{_TARGET_ENTRY}') then 'unreadable_target_entry'
                    when not regexp_matches(entry, '{_TARGET_SEEN}') then 'target_conversion_or_release'
                    when regexp_matches(entry, '{_TARGET_NOT_RANDOM}') then 'target_not_randomised'
                end as left_out
            from (select *, trim(unnest(string_split(_value, ','))) as entry from ({counts}))
            where entry <> ''
        """

    def group(name: str) -> str:
        found = f"regexp_extract_all(_value, {literal(rule.pattern or '')}, {rule.groups[name]})"
        return f"unnest(case when len({found}) > 0 then {found} else [null] end)"

    variant = group("variant") if rule.pattern else "_value"
    experiment = literal(rule.experiment) if rule.experiment else "_named"
    if "experiment" in rule.groups:
        experiment = group("experiment")
    return f"""
        select *, case when variant is null then 'pattern_not_matched' end as left_out
        from (
            select *, nullif(trim({experiment}), '') as experiment, nullif(trim({variant}), '') as variant
            from ({counts})
        )
    """
