"""Numbers and yes-or-no values, as people write them."""

import re

from liftwell.feeds.names import snake_case
from liftwell.feeds.tables.table import Column, Table, matches

_NO_VALUE = r"('na', 'n/a', '#n/a', 'nan', '-nan', 'null', 'none', '-', '\n')"
_YES = "('true', 'yes', 't', 'y', '1', '1.0', '1,0')"
_NO = "('false', 'no', 'f', 'n', '0', '0.0', '0,0')"
_PLAIN = r"-?\d{1,99}(\.\d+)?"
_WHOLE = r"-?\d{1,15}"
_READS_BOTH_WAYS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"
_NUMERIC_TYPE = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DOUBLE|FLOAT|BOOLEAN|DECIMAL.*")
_NAMES_A_LABEL = re.compile(r"(^|_)(id|version|zip|postcode|code)$")


def as_number(table: Table, column: Column) -> str:
    """Like `as_amount`, but infinity is null too."""
    number = as_amount(table, column)
    return f"case when isfinite({number}) then {number} end"


def as_amount(table: Table, column: Column) -> str:
    """A blank, NA or NaN is null. Infinity stays, so that only the experiments that it reaches are broken."""
    if _NUMERIC_TYPE.fullmatch(column.type):
        return f"case when not isnan(({column.sql})::double) then ({column.sql})::double end"
    if _is_plain(table, column):
        return f"({column.text})::double"
    tidy = _tidy(column)
    mark = _decimal_mark(table, tidy)
    if mark is None:
        table.refuse(
            column,
            matches(tidy, _READS_BOTH_WAYS),
            "could have a decimal mark or a thousands mark. "
            "Say which mark is for decimals with `decimal: '.'` or `decimal: ','` (--decimal).",
        )
    mark = mark or "."
    table.refuse(
        column, f"not {_fits(tidy, mark)}", f"is not a number (with '{mark}' as the `decimal` mark)."
    )
    table.require_one_currency(column, _currency_sign(column), "Convert them to one.")
    return _parse(tidy, mark)


def as_found(table: Table, column: Column) -> str:
    """Type a column that no contract describes: as numbers if all its values are numbers, else as text."""
    if not column.is_text:
        return column.sql
    value, tidy = column.sql, _tidy(column)
    if not table.has(f"{value} is not null"):
        return "null"  # untyped, so that it fits whatever type the column has in other files
    if not table.has(f"lower({value}) not in ('true', 'false')"):
        return f"({value})::boolean"
    is_code = matches(value, r"[+-]?0\d.*|\+\d+|-?\d{16,}")
    if _NAMES_A_LABEL.search(snake_case(column.name)):
        return value
    if table.has(f"{is_code} or not ({_fits(tidy, '.')} or {_fits(tidy, ',')})"):
        return value
    if not table.has(f"not {matches(value, _WHOLE)}"):
        return f"({value})::bigint"
    mark = _decimal_mark(table, tidy)
    has_digits = table.has(f"regexp_matches({tidy}, '[0-9]')")
    if mark is None or not has_digits or table.has(f"not {_fits(tidy, mark)}"):
        return value
    if table.measure(f"count(distinct {_currency_sign(column)})")[0] > 1:
        return value
    number = _parse(tidy, mark)
    if not table.has(f"not {matches(tidy, _WHOLE)}"):
        return f"({number})::bigint"
    # 1.1 and 1.10 are two releases, but one number.
    spellings, numbers = table.measure(
        f"count(distinct {value})", f"count(distinct {number})", where=matches(value, r"\d+\.\d+")
    )
    has_overflowed = table.has(f"isinf({number}) and not contains(lower({value}), 'inf')")
    return number if spellings == numbers and not has_overflowed else value


def is_flag(table: Table, column: Column) -> bool:
    """Whether the column says yes or no: with such words anywhere, or with 1 and 0 alone."""
    has_words = table.has(f"lower({column.text}) in ('true', 'false', 'yes', 'no')")
    return has_words or not table.has(_is_no_flag(column))


def as_flag(table: Table, column: Column) -> str:
    table.refuse(column, _is_no_flag(column), "is none of true, yes, 1, false, no and 0.")
    word = f"lower({column.text})"
    return f"case when {word} in {_YES} then true when {word} in {_NO} then false end"


def _is_no_flag(column: Column) -> str:
    return " and ".join(f"lower({column.text}) not in {words}" for words in (_YES, _NO, _NO_VALUE))


def _is_plain(table: Table, column: Column) -> bool:
    expects_point = table.settings.decimal == "." or (table.settings.decimal is None and table.point_is_usual)
    return expects_point and not table.has(f"not {matches(column.text, _PLAIN)}")


def _currency_sign(column: Column) -> str:
    return rf"nullif(regexp_extract({column.text}, '\p{{Sc}}'), '')"


def _tidy(column: Column) -> str:
    """Leave a sign, digits and marks: `($1,200.50)` becomes `-1,200.50`."""
    value = column.text
    spaced = f"translate({value}, '\u2212\u00a0\u202f\u2019''', '-    ')"
    bare = rf"regexp_replace({spaced}, ' ?\p{{Sc}} ?', '')"
    signed = rf"regexp_replace({bare}, '^\((.+)\)$|^([^-].*)-$', '-\1\2')"
    return f"""case
        when {matches(value, "-?[0-9.,]+")} then {value}
        when lower({value}) not in {_NO_VALUE} then {signed}
    end"""


def _fits(tidy: str, mark: str) -> str:
    point, group = (r"\.", ",") if mark == "." else (",", r"\.")
    whole = rf"\d+|[1-9]\d{{0,2}}(( \d{{3}})+|({group}\d{{3}})+)"
    lakhs = r"|[1-9]\d?(,\d\d)+,\d{3}" if mark == "." else ""
    finite = rf"(({whole}{lakhs})({point}\d*)?|{point}\d+)([eE][+-]?\d+)?"
    return matches(tidy, f"[+-]?({finite}|(?i:inf(inity)?))")


def _decimal_mark(table: Table, tidy: str) -> str | None:
    """Return the declared mark or the one that the values prove, or None when they read both ways."""
    if table.settings.decimal:
        return table.settings.decimal
    point, comma, both = _fits(tidy, "."), _fits(tidy, ","), matches(tidy, _READS_BOTH_WAYS)
    needs_point, needs_comma, open_points, open_commas = table.measure(
        f"count(*) filter ({point} and not {comma})",
        f"count(*) filter ({comma} and not {point})",
        f"count(*) filter ({both} and contains({tidy}, '.'))",
        f"count(*) filter ({both} and contains({tidy}, ','))",
    )
    if needs_comma > needs_point:
        # A workbook may mix true numbers, which arrive with a point, and text typed with a comma.
        return None if open_points and table.point_is_usual else ","
    if needs_point:
        return "."
    return None if open_commas or (open_points and not table.point_is_usual) else "."


def _parse(tidy: str, mark: str) -> str:
    digits = f"replace(replace({tidy}, ' ', ''), '{',' if mark == '.' else '.'}', '')"
    return f"try_cast(replace({digits}, ',', '.') as double)"
