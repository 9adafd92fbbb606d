"""Turning a hit's event list and product list into events. The lists are split by the macros in lists.sql."""

from importlib.resources import files

from liftwell.feeds.tables import Column, Table
from liftwell.feeds.tables.table import matches

_ENTRY = r"\d{1,5}(=[-+]?(\d{1,20}\.?\d*|\.\d+))?(:([^,^]|\^.)*)?"

# Each hit is one event, and each entry of its event list is one more.
_EVENTS = """
    with entries as (
        select *, unnest(counted_entries(_event_list)) as _entry
        from kept
        where has_counted_entry(_event_list) and not _is_duplicate
    ),

    coded as (
        select *, entry_code(_entry) as _code from entries
    )

    from kept

    union all by name

    select
        coded.* replace (
            name_of_event(_code::integer, event.label) as event_name,
            case
                when _code = '1' then product_total(_product_list, 4)
                when entry_value(_entry) is not null then entry_value(_entry)
                when contains(_product_list, _code || '=') then product_event_total(_product_list, _code)
            end as value,
            coalesce(if(_code = '1', _order_id, null), 'key:' || entry_key(_entry), event_id) as event_id
        ),
        if(_code = '1', product_total(_product_list, 3), null) as _quantity,
        if(_code = '1', nullif(restore_escapes(products(_product_list)[1][1]), ''), null) as _category
    from coded
    left join event on coded._code = event.code
"""


def split_into_events(hits: Table) -> str:
    """Check the lists, and return a query for the events of the relation `kept`."""
    hits.scratch.run(files(__package__).joinpath("lists.sql").read_text("utf-8"))
    hits.refuse(
        Column("event_list", "_event_list"),
        "not " + matches("_event_list", f"({_ENTRY})?(,({_ENTRY})?)*"),
        "is not a list of event ids. A spreadsheet does this to a feed that it saves: use Adobe's own file.",
    )
    hits.refuse(
        Column("product_list", "_product_list"),
        "case when is_purchase(_event_list) then has_unreadable_amount(_product_list) end",
        "has a quantity or a price that is not a number.",
    )
    (repeats,) = hits.measure("count(*)", where="_is_duplicate and is_purchase(_event_list)")
    hits.left_out["duplicate_purchase"] = repeats
    of_orders = "".join(f", _{name} as {name}" for name in ("quantity", "category") if not hits.find(name))
    return f"select *{of_orders} from ({_EVENTS})"
