import json
from datetime import UTC, datetime
from math import inf

import openpyxl
import pytest

from liftwell.errors import InputError
from tests.feeds.staged import Staged

HEADER = "visitor_id,event_at,event_name,value\n"
ROWS = "007,2025-03-01 10:00:00,café,1234.5\n7,2025-03-14 11:30:00,buy,-2\n"
EXPECTED = [
    ("007", datetime(2025, 3, 1, 10, tzinfo=UTC), "café", 1234.5),
    ("7", datetime(2025, 3, 14, 11, 30, tzinfo=UTC), "buy", -2),
]
ALL = "select visitor_id, event_at, event_name, value from events"


@pytest.fixture
def read(tmp_path):
    def read(text, name="e.csv", **settings):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return Staged(tmp_path, type="events", path=name, **settings)

    return read


@pytest.fixture
def read_column(read):
    """Read a file in which one column has these values."""

    def read_column(name, values, separator=",", **settings):
        row = {"visitor_id": "v", "event_at": "2025-03-01", "event_name": "buy"}
        lines = [row.keys() | {name}]
        lines += [[f'"{value if key == name else row[key]}"' for key in lines[0]] for value in values]
        return read("\n".join(map(separator.join, lines)), **settings).column(name)

    return read_column


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + (HEADER + ROWS).replace("\n", "\r\n"),
        HEADER.replace("\n", "\r") + ROWS,
        "sep=;\n" + (HEADER + ROWS).replace(",", ";").replace("1234.5", "1.234,50"),
        (HEADER + ROWS).replace(",", "\t"),
        (HEADER + ROWS).replace(",", " | "),
        (HEADER + ROWS).replace(" ", "T").replace(",", "    "),
        "Orders, March\n\nvalue,in EUR\n" + HEADER + ROWS,
        " Visitor ID ,eventAt,EVENT_NAME,Value\n" + ROWS,
        HEADER + ROWS.replace("\n", "\n\n,,,\n  \n"),
        (HEADER + ROWS).replace("\n", ",\n"),
        HEADER + ROWS + "Total,,,1232.5\n",
        HEADER + ROWS.replace("é", "e\u0301"),
    ],
)
def test_layouts_give_the_same_rows(read, text):
    assert read(text).rows(ALL) == EXPECTED


def test_rows_that_hold_no_data_are_counted(read):
    staged = read("Orders\n" + HEADER + ROWS + ",,,\nTotal,,,1232.5\n")
    assert staged.left_out() == {"above_the_header": 1, "empty_row": 1, "totals_row": 1}


def test_an_encoding_is_declared_and_never_guessed(read):
    with pytest.raises(InputError, match=r"not utf-8 text.*`encoding`"):
        read((HEADER + ROWS).encode("cp1252"))
    for encoding in ("cp1252", "utf-16"):
        assert read((HEADER + ROWS).encode(encoding), encoding=encoding).rows(ALL) == EXPECTED


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("v,2025-03-01,buy,about 5", "row 50004, column 'value': 'about 5' is not a number"),
        ("v,soon,buy,5", "row 50004, column 'event_at': 'soon' is not a date"),
        ("v,2025-03-01,buy,5,50", "row 50004: it has more than the 4 columns"),
        ("v,2025-03-01,buy", "row 50004: it has fewer than the 4 columns"),
        ('v,2025-03-01,buy,"5', "row 50004: a quote is not closed"),
        ("1.23457E+18,2025-03-01,buy,5", "row 50004, column 'visitor_id'.*lost digits"),
        pytest.param("v,2025-03-01,buy," + "9" * 2_100_000, "row 50004: it is longer than", id="long"),
    ],
)
def test_one_bad_row_far_down_is_named(read, row, message):
    with pytest.raises(InputError, match=f"e.csv, {message}"):
        read("Title\n" + HEADER + "\n" + ROWS * 25_000 + row + "\n" + ROWS)


def test_an_open_quote_swallows_no_rows_of_a_large_file(read):
    with pytest.raises(InputError, match=r"e\.csv, row 2: a quote is not closed"):
        read(HEADER + 'v,2025-03-01,"buy,5\n' + ROWS * 500_000)


def test_short_empty_rows_are_counted_and_leave_quoted_text_alone(read):
    staged = read(HEADER + ',\nv,2025-03-01,"a\n,\nb",5\n')
    assert (staged.column("event_name"), staged.left_out()) == (["a\n,\nb"], {"empty_row": 1})


@pytest.mark.parametrize("indent", [None, 2])
def test_json_as_an_array_or_as_objects_in_a_row(read, indent):
    record = json.dumps({"visitor_id": "v", "event_at": "2025-03-01", "event_name": "buy"}, indent=indent)
    for text in (f"[{record},\n{record}]", f"{record}\n{record}"):
        assert read(text, "e.json").column("event_name") == ["buy", "buy"]


def test_a_missing_or_doubled_column_is_named(read):
    with pytest.raises(InputError, match=r"no column 'visitor_id'. Did you mean 'visitr_id'"):
        read(HEADER.replace("visitor", "visitr") + ROWS)
    with pytest.raises(InputError, match="2 columns are called 'event_name'"):
        read(HEADER.replace("value", "event_name") + ROWS)


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        (["1,234.5", "1,234", "12,34,567"], [1234.5, 1234, 1234567]),
        (["12,5", "1,234", "1\u00a0000,25"], [12.5, 1.234, 1000.25]),
        (["($5.00)", "$1e3", "7-", "\u22122", ".5"], [-5, 1000, -7, -2, 0.5]),
        (["", "NaN", "-nan", "n/a", "1.234"], [None, None, None, None, 1.234]),
        (["inf", "-Infinity", "1e999", "2,5"], [inf, -inf, inf, 2.5]),
    ],
)
def test_numbers(read_column, values, numbers):
    assert read_column("value", values) == numbers


@pytest.mark.parametrize(
    ("values", "separator", "message"),
    [
        (["1,234", "5"], ",", "'1,234' could have a decimal mark or a thousands mark.*`decimal"),
        (["1.234", "5"], ";", "'1.234' could have a decimal mark"),
        (["1.5", "2.5", "1,5"], ",", "'1,5' is not a number"),
        (["$5", "€5"], ",", "another currency"),
        (["5%"], ",", "not a number"),
        (["infinite"], ",", "not a number"),
    ],
)
def test_doubtful_numbers_are_refused(read_column, values, separator, message):
    with pytest.raises(InputError, match=message):
        read_column("value", values, separator)


def test_currency_signs_are_never_dropped_where_they_differ(tmp_path, read_column):
    assert read_column("shipping", ["$5", "€5"]) == ["$5", "€5"]
    for name, amount in {"eu": "€5", "us": "$5"}.items():
        (tmp_path / f"{name}_sales.csv").write_text(f"store_id,date,Turnover\n{name},2025-03-01,{amount}\n")
    with pytest.raises(InputError, match=r"us_sales.csv, column 'turnover'.* in \$.*eu_sales.csv in €"):
        Staged(tmp_path, type="store_sales", path="*_sales.csv")


def test_a_declared_mark_or_order_settles_it(read_column):
    assert read_column("value", ["1.234"], ";", decimal=",") == [1234]
    assert read_column("value", ["1,234"], decimal=",") == [1.234]
    [day_first] = read_column("event_at", ["03/04/25 1:00"], date_order="dmy")
    [month_first] = read_column("event_at", ["03/04/2025 1:00"], date_order="mdy")
    assert day_first == datetime(2025, 4, 3, 1, tzinfo=UTC)
    assert month_first == datetime(2025, 3, 4, 1, tzinfo=UTC)


def test_every_spelling_of_one_instant(read_column):
    local = ["2025-03-14 15:30:00", "2025/3/14 15:30", "14/03/2025 3:30 PM", "14.03.2025, 15:30:00,0"]
    local += ["Fri, 14 Mar 2025 15:30", "March 14, 2025 at 3:30pm", "14-Mar-25 15:30", "20250314153000"]
    local += ["45730.6458333333"]
    zoned = [
        "2025-03-14T14:30:00Z",
        "2025-03-14 20:00:00 +05:30",
        "2025-03-14T09:30-0500",
        "2025-03-14 14:30 UTC",
    ]
    zoned += [
        "2025-03-14 23:30:00 Asia/Tokyo",
        "1741962600",
        "1741962600.0",
        "1741962600000",
        "1741962600000000000",
    ]
    times = read_column("event_at", local + zoned, timezone="Europe/Berlin")
    assert dict(zip(local + zoned, times, strict=True)) == dict.fromkeys(
        local + zoned, datetime(2025, 3, 14, 14, 30, tzinfo=UTC)
    )


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["03/04/2025", "05/05/2025"], "'03/04/2025' could have the day or the month first. Set `date_order"),
        (["25/03/01"], "two-digit year"),
        (["13/04/2025", "14/04/2025", "04/13/2025"], "'04/13/2025' is not a date"),
        (["2025-02-30"], "not a date"),
        (["2025-03-01 10:00 IST"], "not a date"),
        (["infinity"], "not a date"),
        (["12"], "not a date"),
    ],
)
def test_doubtful_times_are_refused(read_column, values, message):
    with pytest.raises(InputError, match=message):
        read_column("event_at", values)


def test_ids(read_column):
    assert read_column("visitor_id", ["1.0", "", "20.0", "NULL"]) == ["1", None, "20", None]
    assert read_column("visitor_id", ["1.0", "1.10", "1.1"]) == ["1.0", "1.10", "1.1"]


@pytest.mark.parametrize(
    ("values", "typed"),
    [
        (["1", "", "20"], [1, None, 20]),
        (["1,50", "NA", "2,25"], [1.5, None, 2.25]),
        (["TRUE", "false"], [True, False]),
        (["007", "7"], ["007", "7"]),
        (["1.1", "1.10"], ["1.1", "1.10"]),
        (["12345678901234567890"], ["12345678901234567890"]),
        (["NA", "NA"], ["NA", "NA"]),
        (["1", "many"], ["1", "many"]),
        (["1.5", "inf"], [1.5, inf]),
        (["INF", "INF"], ["INF", "INF"]),
        (["12e345", "1"], ["12e345", "1"]),
    ],
)
def test_other_columns_become_numbers_only_when_nothing_is_lost(read_column, values, typed):
    assert read_column("extra", values) == typed


def test_a_json_key_or_type_that_appears_late_is_kept(read):
    early = {"visitor_id": 1, "event_at": "2025-03-01", "event_name": "buy"}
    lines = [json.dumps(early)] * 30_000 + [json.dumps(early | {"visitor_id": "007", "value": 2.5})]
    staged = read("\n".join(lines), "e.jsonl")
    assert staged.rows("select visitor_id, value from events where visitor_id <> '1'") == [("007", 2.5)]
    with pytest.raises(InputError, match=r"e\.jsonl, line 2: this is not JSON"):
        read(lines[0] + "\n{oops}\n" + lines[0], "e.jsonl")


def test_workbooks(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Orders")
    for row in [["March"], [], [None, *HEADER.strip().split(",")]]:
        sheet.append(row)
    for visitor, (_, at, name, value) in zip(["007", 7], EXPECTED, strict=True):
        sheet.append([None, visitor, at.replace(tzinfo=None), name, value])

    def read(**settings):
        book.save(tmp_path / "e.xlsx")
        return Staged(tmp_path, type="events", path="e.xlsx", **settings).rows(ALL)

    assert read() == read(decimal=",") == EXPECTED
    book.copy_worksheet(sheet)["E5"] = "#DIV/0!"
    with pytest.raises(InputError, match=r"'Orders', 'Orders Copy' all have these columns.*`sheet`"):
        read()
    with pytest.raises(InputError, match="row 5, column 'value': '#DIV/0!' is not a number"):
        read(sheet="Orders Copy")


def test_walmart_dates_are_day_first(reference_data, tmp_path):
    columns = {"store_id": "Store", "turnover": "Weekly_Sales"}
    staged = Staged(reference_data, cache=tmp_path, type="store_sales", path="walmart_45", columns=columns)
    summary = "select count(*), count(distinct date), min(dayname(date)), max(dayname(date)), sum(turnover)"
    assert staged.rows(f"{summary} from store_sales") == [
        (6435, 143, "Friday", "Friday", pytest.approx(6_737_218_987.11, abs=0.01))
    ]


def test_cdnow_is_lined_up_with_spaces(reference_data, tmp_path):
    columns = {"visitor_id": "customer_id", "event_at": "date", "value": "dollar_value"}
    staged = Staged(
        reference_data,
        cache=tmp_path,
        type="events",
        path="cdnow",
        columns=columns,
        constants={"event_name": "buy"},
    )
    assert staged.rows(
        "select count(*), count(distinct visitor_id), sum(value), sum(number_of_cds) from events"
    ) == [(69_659, 23_570, pytest.approx(2_500_315.63, abs=0.01), 167_881)]
