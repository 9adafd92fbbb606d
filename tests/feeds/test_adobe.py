import gzip
import os

import pytest

from liftwell.errors import InputError
from liftwell.feeds import streams
from tests.feeds.staged import Staged, deliver, hit, pack, unpacked

HITS = [hit(visitor) for visitor in range(1, 5)]
THREE = ["post_visid_high", "post_pagename", "post_visid_low", "hit_time_gmt"]
ORDERS = "select count(*), sum(value), sum(quantity) from events where event_name = 'purchase'"


def adobe(root, **settings):
    return Staged(root, **{"type": "adobe", "path": "."} | settings)


def test_the_real_delivery(reference_data, tmp_path):
    staged = adobe(
        reference_data / "adobe_feed",
        cache=tmp_path,
        exposure={"column": "post_evar1", "experiment": "login"},
        columns={"os": "os"},
    )
    counts = "count(distinct event_id), count(distinct visitor_id), count(distinct visit_id)"
    assert staged.rows(f"select {counts}, count(*) filter (day(event_at) = 14) from events") == [
        (592, 338, 357, 48)
    ]
    assert dict(staged.rows("select event_name, count(*) from events group by all")) == {
        "page_view": 555,
        "download_link": 10,
        "exit_link": 27,
    }
    by_variant = staged.rows("select variant, count(distinct visitor_id) from exposures group by all")
    assert dict(by_variant) == {"logged-out": 337, "logged-in": 1}
    assert "Windows 7" in staged.column("os")


def test_the_old_layout(reference_data, tmp_path):
    exposure = {"column": "post_evar6", "experiment": "checkout"}
    staged = adobe(reference_data / "omniture_sample", cache=tmp_path, exposure=exposure)
    counts = "count(distinct event_id), count(distinct visitor_id), count(distinct visit_id), sum(value)"
    assert staged.rows(f"select {counts} from events") == [(120, 31, 31, None)]
    names = staged.column("event_name")
    assert [names.count(name) for name in ("page_view", "purchase", "product_view", "cart_add")] == [
        120,
        0,
        26,
        8,
    ]
    assert staged.rows("""
        select variant, count(distinct if(event_name = 'cart_add', visitor_id, null)),
            count(distinct visitor_id)
        from exposures join events using (visitor_id) group by all order by all
    """) == [("1-click", 5, 23), ("Normal", 2, 8)]


def test_every_layout_of_delivery_with_its_own_headers(tmp_path):
    deliver(tmp_path, HITS[:2], "shop_2025-03-01", "parts")
    deliver(tmp_path, [dict(reversed(HITS[2].items()))], "shop_20250302-100000", "zip")
    deliver(tmp_path / "older", [HITS[3] | {"prop1": "x"}], "shop_2025-03-03", "tar.gz")
    (tmp_path / "shop_2025-03-04.txt").write_text("Datafeed-Manifest-Version: 1.0\nData-Files: 0\n")
    (tmp_path / "01-shop_2025-03-05.tsv.gz.part").write_text("half")
    (tmp_path / "README.txt").write_text("Adobe's files")
    assert adobe(tmp_path).by_visitor("visitor_id") == ["1-9", "2-9", "3-9", "4-9"]
    deliver(tmp_path, HITS, "shop_2025-03-06", "zip")
    assert adobe(tmp_path).read == ["Reading shop_2025-03-06.txt"]


def test_escaped_tabs_and_newlines_stay_in_their_values(tmp_path):
    data = b'1\ta\\\tb\t9\t5\n2\tc\\\nd\t9\t5\n3\t"e\\\\\t9\t5\n4\tf\rg\t9\t5\r\n'
    unpacked(tmp_path, THREE, data)
    assert adobe(tmp_path).by_visitor("page") == ["a\tb", "c\nd", '"e\\', "fg"]


def test_a_first_hit_with_a_newline_does_not_vanish(tmp_path):
    unpacked(tmp_path, THREE, b"1\ta\\\nb\t9\t5\n2\tc\t9\t5\n3\td\t9\t5\n")
    assert adobe(tmp_path).by_visitor("visitor_id") == ["1-9", "2-9", "3-9"]


def test_the_encoding_is_latin_1_unless_declared(tmp_path):
    deliver(tmp_path, [hit(post_pagename="café")])
    assert adobe(tmp_path).by_visitor("page") == ["café"]
    with pytest.raises(InputError, match="row 1: this is not utf-8"):
        adobe(tmp_path, encoding="utf-8")
    deliver(tmp_path, [hit(post_pagename="5 €")], encoding="utf-8")
    assert adobe(tmp_path, encoding="utf-8").column("page") == ["5 €"]


def test_event_ids_match_whole(tmp_path):
    lists = ["100,201", "1,200=4.5", "20100,10001,704", "202"]
    hits = [hit(post_event_list=text, post_product_list=";a;;;202=1.5|200=9,;b;;;202=2") for text in lists]
    deliver(tmp_path, hits, lookups={"event.tsv": b"200\tRenamed\n704\tMobile Launches\n"})
    staged = adobe(tmp_path, event_names={"event2": "signup"})
    assert staged.rows(
        "select event_name, value from events where event_name <> 'page_view' order by all"
    ) == [
        ("event1", 4.5),
        ("event101", None),
        ("event3", 3.5),
        ("mobile_launches", None),
        ("purchase", None),
        ("signup", None),
    ]


def test_a_price_is_the_line_total_and_counts_only_on_a_purchase(tmp_path):
    products = ";shoe;2;60,;sock;1;5"
    deliver(tmp_path, [hit(post_event_list=event, post_product_list=products) for event in ("1", "12")])
    assert adobe(tmp_path).rows(ORDERS) == [(1, 65, 3)]


def test_a_duplicate_purchase_is_no_order(tmp_path):
    order = {"post_event_list": "1", "post_product_list": ";a;1;40", "post_purchaseid": "x"}
    deliver(tmp_path, [hit(**order, duplicate_purchase=flag) for flag in (0, 1)])
    staged = adobe(tmp_path)
    assert (staged.rows(ORDERS), staged.left_out()) == ([(1, 40, 1)], {"duplicate_purchase": 1})


def test_hits_that_adobe_does_not_count_are_left_out(tmp_path):
    hits = [hit(1, exclude_hit=0), hit(2, exclude_hit=4), hit(3, visit_num=0, customer_perspective=1)]
    deliver(tmp_path, [*hits, hit(4, hit_source=7)])
    staged = adobe(tmp_path)
    assert staged.column("visitor_id") == ["1-9"]
    assert staged.left_out() == {
        "excluded_hit": 1,
        "background_hit": 1,
        "uploaded_data": 1,
    }


def test_a_later_delivery_of_the_same_day_replaces_the_first(tmp_path):
    deliver(tmp_path / "resent", HITS[:3])
    deliver(tmp_path / "sent", HITS)
    os.utime(tmp_path / "sent" / "shop_2025-03-02.txt", (0, 0))
    staged = adobe(tmp_path)
    assert (len(staged.column("visitor_id")), staged.left_out()) == (3, {"delivered_again_later": 4})


def test_a_pattern_splits_experiment_from_variant(tmp_path):
    values = ["Checkout Flow - No coupon field - Jul-Aug 2017", "", "newsletter"]
    deliver(tmp_path, [hit(post_evar5=value) for value in values])
    pattern = "(?P<experiment>.+?) - (?P<variant>.+?) - .*"
    staged = adobe(tmp_path, exposure={"column": "post_evar5", "pattern": pattern})
    assert staged.rows("select experiment, variant from exposures") == [("Checkout Flow", "No coupon field")]
    assert staged.left_out("exposures") == {"pattern_not_matched": 1}
    with pytest.raises(InputError, match=r"no column 'post_evar6'. Did you mean 'post_evar5'"):
        adobe(tmp_path, exposure={"column": "post_evar6", "pattern": pattern})


def test_target_entries(tmp_path):
    values = ["77:1:0,88:0:0|0", "77:0:0:2|2", "77:1:0|32767", "88:0:0|-1", "junk", "77:1:1:2|0"]
    deliver(tmp_path, [hit(number, post_tnt=value) for number, value in enumerate(values)])
    staged = adobe(tmp_path, exposure={"column": "post_tnt"}, names={"77": "banner", "77:1": "B"})
    assert staged.rows("select visitor_id, experiment, variant from exposures order by all") == [
        ("0-9", "88", "0"),
        ("0-9", "banner", "B"),
        ("1-9", "banner", "0"),
    ]
    assert staged.left_out("exposures") == {
        "target_conversion_or_release": 2,
        "unreadable_target_entry": 1,
        "target_not_randomised": 1,
    }


def test_a_list_variable_names_several_experiments(tmp_path):
    deliver(tmp_path, [hit(post_mvvar1="banner:A--**--price:B"), hit(2, post_mvvar1="")])
    exposure = {"column": "post_mvvar1", "pattern": "(?P<experiment>.+):(?P<variant>.+)"}
    found = adobe(tmp_path, exposure=exposure).rows("select experiment, variant from exposures order by all")
    assert found == [("banner", "A"), ("price", "B")]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (hit(post_event_list="201202203204205000"), "column 'event_list'.*spreadsheet"),
        (hit(post_event_list='"201,202"'), "column 'event_list'.*spreadsheet"),
        (hit("2.79147E+18"), "column 'post_visid_high'.*spreadsheet"),
        (hit(post_event_list="1", post_product_list=";a;1;free"), "column 'product_list'.*not a number"),
    ],
)
def test_a_mangled_hit_is_refused_with_its_file_and_row(tmp_path, bad, message):
    deliver(tmp_path, [*HITS, bad])
    with pytest.raises(InputError, match=f"02-shop_2025-03-02.tsv.gz, row 3, {message}"):
        adobe(tmp_path)


@pytest.mark.parametrize(("row", "width"), [(b"1\ta\t9\n", 3), (b"1\ta\t9\t5\textra\n", 5)])
def test_a_row_of_the_wrong_width_is_refused(tmp_path, row, width):
    unpacked(tmp_path, THREE, b"1\ta\\\nb\t9\t5\n" * 200_000 + row)
    with pytest.raises(InputError, match=f"hit_data.tsv, row 200001: it has {width} fields where 4"):
        adobe(tmp_path)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("02-shop_2025-03-02.tsv.gz", lambda data: data[:-5], "02-shop.*bytes where"),
        ("02-shop_2025-03-02.tsv.gz", lambda data: data[:-1] + b"x", "02-shop.*MD5"),
        ("02-shop_2025-03-02.tsv.gz", lambda data: None, "02-shop.*is missing"),
        (
            "shop_2025-03-02.txt",
            lambda data: data.replace(b"Count: 2", b"Count: 3"),
            "01-shop.*2 rows.*says 3",
        ),
        ("shop_2025-03-02.txt", lambda data: data[: data.rindex(b"Data-File:")], "cut short"),
        ("shop_2025-03-02.txt", lambda data: data.replace(b": 01-", b": ../01-"), "not the name of a file"),
        ("shop_2025-03-02.txt", lambda data: None, "has no manifest"),
    ],
)
def test_a_delivery_that_disagrees_with_its_manifest_is_refused(tmp_path, name, change, message):
    deliver(tmp_path, HITS, "shop_2025-03-01", "zip")
    deliver(tmp_path, HITS)
    changed = change((tmp_path / name).read_bytes())
    (tmp_path / name).unlink()
    if changed:
        (tmp_path / name).write_bytes(changed)
    with pytest.raises(InputError, match=message):
        adobe(tmp_path)


def test_naming_one_file_of_a_delivery_reads_all_of_it(tmp_path):
    deliver(tmp_path, HITS)
    deliver(tmp_path, HITS, "other_2025-03-02")
    assert len(adobe(tmp_path, path="01-shop*.tsv.gz").column("visitor_id")) == 4


@pytest.mark.parametrize("layout", ["zip", "tar.gz"])
@pytest.mark.parametrize("lost", [3, 100])
def test_a_truncated_archive_is_refused_without_a_manifest(tmp_path, layout, lost):
    deliver(tmp_path, HITS, layout=layout)
    (tmp_path / "shop_2025-03-02.txt").unlink()
    archive = tmp_path / f"shop_2025-03-02.{layout}"
    archive.write_bytes(archive.read_bytes()[:-lost])
    with pytest.raises(InputError, match=f"{archive.name}: the file is damaged or cut short"):
        adobe(tmp_path)


def test_limits(tmp_path, monkeypatch):
    headers = {"column_headers.tsv": "\t".join(THREE).encode()}
    pack(tmp_path / "path.tar.gz", {"../hit_data.tsv": b""} | headers)
    with pytest.raises(InputError, match="points outside the archive"):
        adobe(tmp_path, path="path.tar.gz")
    pack(tmp_path / "line.zip", {"hit_data.tsv": b"1\ta\t9\t5\n" + b"x" * 4_000_000} | headers)
    with pytest.raises(InputError, match="row 2: it is longer than 2,000,000 bytes"):
        adobe(tmp_path, path="line.zip")
    monkeypatch.setattr(streams, "FREE_BYTES", 1_000_000)
    (tmp_path / "column_headers.tsv").write_text("\t".join(THREE))
    (tmp_path / "hit_data.tsv.gz").write_bytes(gzip.compress(b"1\ta\t9\t5\n" * 500_000))
    for path in ("hit_data.tsv.gz", "line.zip"):
        with pytest.raises(InputError, match="more than 250 times its size"):
            adobe(tmp_path, path=path)
