"""Names and ids, which are text even when they look like numbers."""

from liftwell.feeds.tables.table import Column, Table, matches

_EXACT_FLOATS = 2**53
# What databases, pandas, R, JavaScript and GA4 write for a missing id. As an id, it would make many one.
NO_ID = r"('', 'NULL', 'null', '\N', 'NaN', 'nan', 'NA', 'None', 'undefined', '#N/A', '(not set)')"


def as_text(_table: Table, column: Column) -> str:
    """A whole number that was stored as a float loses its `.0`."""
    if not column.is_float and not column.type.startswith("DECIMAL"):
        return column.text
    value = column.sql
    return f"""case
        when isnan({value}) then null
        when {value} = trunc({value}) and abs({value}) <= {_EXACT_FLOATS if column.is_float else "1e38"}
            then ({value})::hugeint::varchar
        else {column.text}
    end"""


def as_id(table: Table, column: Column) -> str:
    """The id of a person, an event or a visit."""
    value = as_text(table, column)
    if not column.is_text and not column.is_float:
        return value
    value = f"case when {value} not in {NO_ID} then {value} end"
    if not table.has(f"contains({column.text}, '.') or contains({column.text}, '+')"):
        return value
    is_rounded = matches(value, r"\d([.,]\d+)?[eE]\+\d+")
    if column.is_float:
        is_rounded = f"not isnan({column.sql}) and abs({column.sql}) > {_EXACT_FLOATS}"
    table.refuse(
        column,
        is_rounded,
        "is an id that was stored as a number and has lost digits. Export the ids as text.",
    )
    # pandas writes 7 as 7.0 once a column has a blank.
    if not table.has("not " + matches(value, r"-?\d+(\.0)?")):
        return f"split_part({value}, '.', 1)"
    return value
