"""Made-up feeds in each vendor's layout. One file is generated and then linked as often as the size needs."""

import json
from pathlib import Path

import duckdb

from demo._adobe import complete_delivery
from liftwell.feeds.scratch import select_list
from liftwell.feeds.snowplow_fields import ENRICHED_FIELDS
from liftwell.sql import literal

FILE_ROWS = 250_000
_VISITOR = "hash(i // 8)"
_TIME = "(timestamp '2025-03-01' + to_seconds(i // 3))"
_PAGE = "'https://shop.example.com/catalogue/item-' || hash(i, 1) % 5000"
_AGENT = (
    "'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/' || 100 + " + _VISITOR + " % 30"
)
_VARIANT = f"['A', 'B'][1 + ({_VISITOR} % 2)::int]"
_BUYS = "i % 50 = 7"
_TSV = "delimiter '\t', header false, quote ''"

ADOBE_COLUMNS = {
    "hitid_high": "hash(i, 2)",
    "hitid_low": "hash(i, 3)",
    "post_visid_high": _VISITOR,
    "post_visid_low": "hash(i // 8, 4)",
    "visit_num": "1",
    "visit_page_num": "1 + i % 8",
    "visit_start_time_gmt": "1740787200 + i // 8 * 8 // 3",
    "hit_time_gmt": f"epoch({_TIME})::bigint",
    "post_cust_hit_time_gmt": f"epoch({_TIME})::bigint",
    "date_time": _TIME,
    "exclude_hit": "(i % 100 = 0)::int",
    "hit_source": "1",
    "customer_perspective": "0",
    "duplicate_purchase": "0",
    "post_page_event": "0",
    "post_pagename": "if(i % 500 = 0, 'two\\' || chr(10) || 'lines', 'item ' || hash(i, 1) % 5000)",
    "post_page_url": _PAGE,
    "post_event_list": f"if({_BUYS}, '1,', if(i % 5 = 0, '2,', '')) || '100,101,104,111'",
    "post_product_list": f"if({_BUYS}, 'Shoes;boot;2;60.50,Socks;wool;1;5', ';;;;')",
    "post_evar5": f"if(i // 8 % 3 = 0, 'Checkout - ' || {_VARIANT}, null)",
    "geo_country": f"['usa', 'deu', 'fra'][1 + ({_VISITOR} % 3)::int]",
    "mobile_id": f"{_VISITOR} % 4",
    "user_agent": _AGENT,
}
# A third of the variables are in use, which makes a hit about 1.5 kB.
ADOBE_COLUMNS |= {
    f"post_evar{number}": f"'value-' || hash(i // 8, {number}) % 40000" if number % 3 == 0 else "null"
    for number in range(6, 306 - len(ADOBE_COLUMNS))
}


def _write(path: Path, columns: dict[str, str], options: str) -> Path:
    if not path.exists():
        unfinished = path.with_name(f"_{path.name}")
        query = f"select {select_list(columns)} from range({FILE_ROWS}) as hits (i)"
        duckdb.execute("set enable_progress_bar = false")
        duckdb.execute(f"copy ({query}) to {literal(str(unfinished))} ({options})")
        unfinished.rename(path)
    return path


def adobe(samples: Path, folder: Path, files: int) -> None:
    """Daily deliveries of two parts each, with manifests."""
    hits = _write(samples / "adobe.tsv.gz", ADOBE_COLUMNS, _TSV)
    for first in range(0, files, 2):
        name = f"shop_2025-03-{first // 2 + 1:02}"
        parts = [folder / f"{part + 1:02}-{name}.tsv.gz" for part in range(min(2, files - first))]
        for part in parts:
            part.hardlink_to(hits)
        complete_delivery(folder, name, list(ADOBE_COLUMNS), dict.fromkeys(parts, FILE_ROWS))


def ga4(samples: Path, folder: Path, files: int, suffix: str = "parquet") -> None:
    def parameter(key: str, text: str = "null", number: str = "null") -> str:
        slots = f"string_value: ({text})::varchar, int_value: ({number})::bigint"
        return f"{{key: '{key}', value: {{{slots}, float_value: null::double, double_value: null::double}}}}"

    parameters = [
        parameter("page_location", _PAGE),
        parameter("ga_session_id", number="1740787200 + i // 8"),
        parameter("engagement_time_msec", number="hash(i) % 9000"),
        parameter("session_engaged", "'1'"),
        parameter("variant", f"if(i % 8 = 0, {_VARIANT}, null)"),
    ]
    columns = {
        "event_timestamp": f"epoch_us({_TIME})",
        "event_name": f"if({_BUYS}, 'purchase', 'page_view')",
        "event_params": f"[{', '.join(parameters)}]",
        "user_pseudo_id": f"{_VISITOR} % 1000000000 || '.1740787200'",
        "user_id": "if(i % 40 = 0, 'u' || i // 8, null)",
        "device": "{category: 'mobile', operating_system: 'Android'}",
        "geo": "{country: 'Germany', city: 'Berlin'}",
        "ecommerce": f"{{purchase_revenue_in_usd: if({_BUYS}, 6e1, null), transaction_id: 't' || i}}",
    }
    sample = _write(samples / f"ga4.{suffix}", columns, f"format {suffix.partition('.')[0]}")
    _link(sample, folder, files, f"events_202503{{:02}}.{suffix}")


def ga4_json(samples: Path, folder: Path, files: int) -> None:
    ga4(samples, folder, files, "json.gz")


def snowplow(samples: Path, folder: Path, files: int) -> None:
    schema = "iglu:com.snowplowanalytics.snowplow/web_page/jsonschema/1-0-0"
    page = literal(json.dumps({"data": [{"schema": schema, "data": {"id": "1"}}]}))
    columns = dict.fromkeys(ENRICHED_FIELDS, "null") | {
        "event_id": "md5(i::varchar)",
        "event_name": f"if({_BUYS}, 'transaction', if(i % 8 = 0, 'event', 'page_view'))",
        "collector_tstamp": _TIME,
        "derived_tstamp": _TIME,
        "domain_userid": f"md5({_VISITOR}::varchar)",
        "domain_sessionid": "md5((i // 8)::varchar)",
        "page_url": _PAGE,
        "page_urlpath": "'/catalogue/item-' || hash(i, 1) % 5000",
        "useragent": _AGENT,
        "contexts": page,
        "se_label": f"if(i % 8 = 0, {_VARIANT}, null)",
        "tr_total": f"if({_BUYS}, 65.5, null)",
    }
    _link(_write(samples / "snowplow.tsv.gz", columns, _TSV), folder, files, "enriched-{:02}.tsv.gz")


def segment(samples: Path, folder: Path, files: int) -> None:
    columns = {
        "id": "md5(i::varchar)",
        "anonymous_id": f"md5({_VISITOR}::varchar)",
        "user_id": "if(i % 40 = 0, 'u' || i // 8, null)",
        "received_at": _TIME,
        "timestamp": _TIME,
        "url": _PAGE,
        "path": "'/catalogue/item-' || hash(i, 1) % 5000",
        "context_user_agent": _AGENT,
    }
    _link(_write(samples / "segment.csv.gz", columns, "header"), folder, files, "pages_202503{:02}.csv.gz")


def events(samples: Path, folder: Path, files: int) -> None:
    columns = {
        "visitor_id": _VISITOR,
        "event_at": _TIME,
        "event_name": f"if({_BUYS}, 'purchase', 'page_view')",
        "value": f"if({_BUYS}, 65.5, null)",
        "page": _PAGE,
    }
    _link(_write(samples / "events.csv", columns, "header"), folder, files, "events-{:02}.csv")


def _link(sample: Path, folder: Path, files: int, name: str) -> None:
    for number in range(1, files + 1):
        (folder / name.format(number)).hardlink_to(sample)
