"""A shop's checkout test, in which one variant wins, one loses, and one wins on mobile alone.

It arrives as an Adobe Analytics delivery, and has the events that every ready-made metric needs.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from demo._adobe import complete_delivery, write_hit_file

VISITORS = 60_000
START = int(np.datetime64("2025-03-01", "s").astype(int))
DAY = 86_400
# variant -> true lift in conversion on (desktop, mobile)
TRUE_LIFTS = {
    "current": (0.0, 0.0),
    "no_coupon_field": (0.22, 0.22),
    "wallet_first": (0.0, 0.40),
    "progress_bar": (0.0, 0.0),
    "trust_badges": (0.02, 0.02),
    "forced_sign_up": (-0.25, -0.25),
}
# The forced sign-up also drives visitors off, and annoys those who stay.
BOUNCE_RATE, SIGN_UP_BOUNCE_RATE = 0.5, 0.6
RETURN_RATE, RENEWAL_RATE = 0.2, 0.8
GENRES = ["fiction", "history", "cooking", "travel"]
_COLUMNS = (
    "post_pagename",
    "post_page_event",
    "post_event_list",
    "post_product_list",
    "post_evar5",
    "post_prop7",
)

Integers = NDArray[np.int64]


@dataclass
class _Shop:
    random: np.random.Generator
    is_mobile: NDArray[np.bool_]
    hits: list[pa.Table]

    def hit(self, who: Integers, visit_start: Integers, after: Any = 0, **columns: Any) -> None:
        """Add a hit for each of `who`, some seconds after the start of their visit."""
        given = {f"post_{name}": value for name, value in columns.items()}
        fixed = {
            "post_visid_high": who,
            "post_visid_low": np.ones_like(who),
            "visit_start_time_gmt": visit_start,
            "hit_time_gmt": visit_start + after,
            "mobile_id": self.is_mobile[who].astype(int),
        }
        texts = {name: pa.array(np.broadcast_to(given.get(name, ""), len(who))) for name in _COLUMNS}
        self.hits.append(pa.table(fixed | texts))

    def some(self, chance: Any) -> Integers:
        return np.flatnonzero(self.random.random(VISITORS) < chance)


def write(folder: Path) -> None:
    random = np.random.default_rng(2025)
    arm = random.integers(len(TRUE_LIFTS), size=VISITORS)
    shop = _Shop(random, is_mobile=random.random(VISITORS) < 0.5, hits=[])
    exposed_at = START + random.integers(28 * DAY, size=VISITORS)
    variant = np.array(list(TRUE_LIFTS))[arm]

    rate = 0.1 * random.gamma(2, 0.5, VISITORS)  # keen buyers are keen before the test too
    lift = np.array(list(TRUE_LIFTS.values()))[arm, shop.is_mobile.astype(int)]
    orders = []
    for chance, direction in ((rate, -1), (rate * (1 + lift), 1)):
        buyers = shop.some(chance)
        bought_at = exposed_at[buyers] + direction * random.integers(1, 7 * DAY, size=len(buyers))
        orders.append((buyers, bought_at, random.lognormal(3.6, 0.8, len(buyers)).round(2)))
    for order in orders:
        _buy(shop, *order)
    _browse(shop, variant, exposed_at)
    _subscribe(shop, exposed_at)
    _deliver(folder / "adobe", pa.concat_tables(shop.hits))


def _buy(shop: _Shop, buyers: Integers, bought_at: Integers, amount: NDArray[np.float64]) -> None:
    start = bought_at - 120
    uses_cart = shop.random.random(len(buyers)) < 0.8  # the others buy with one click
    shop.hit(buyers, start, pagename="product", event_list="2")
    shop.hit(buyers[uses_cart], start[uses_cart], 40, pagename="cart", event_list="12")
    shop.hit(buyers, start, 70, pagename="checkout", event_list="11")
    products = shop.random.choice(GENRES, len(buyers)) + ";book;1;" + amount.astype(str)
    cost = (amount * shop.random.uniform(0.5, 0.8, len(buyers))).round(2).astype(str)
    shop.hit(buyers, start, 120, pagename="thanks", event_list="1", product_list=products, prop7=cost)


def _browse(shop: _Shop, variant: NDArray[np.str_], exposed_at: Integers) -> None:
    random, is_annoyed = shop.random, variant == "forced_sign_up"
    shop.hit(np.arange(VISITORS), exposed_at, pagename="checkout", evar5="checkout - " + variant)
    staying = shop.some(1 - np.where(is_annoyed, SIGN_UP_BOUNCE_RATE, BOUNCE_RATE))
    shop.hit(staying, exposed_at[staying], random.integers(10, 200, len(staying)), pagename="home")
    clicking = staying[random.random(len(staying)) < 0.3]
    shop.hit(clicking, exposed_at[clicking], 8, page_event="100")

    asked = staying[random.random(len(staying)) < 0.25]
    mood = np.where(is_annoyed[asked], 0.7, 0.8)
    answers = (
        "200=" + random.binomial(10, mood).astype(str) + ",201=" + (1 + random.binomial(4, mood)).astype(str)
    )
    shop.hit(asked, exposed_at[asked], 210, pagename="survey", event_list=answers)

    returning = shop.some(RETURN_RATE)
    shop.hit(
        returning, exposed_at[returning] + random.integers(7 * DAY, 14 * DAY, len(returning)), pagename="home"
    )


def _subscribe(shop: _Shop, exposed_at: Integers) -> None:
    members = shop.some(0.1)
    paid_at = exposed_at[members] - shop.random.integers(1, 30 * DAY, len(members))
    renews = shop.random.random(len(members)) < RENEWAL_RATE
    shop.hit(members, paid_at, event_list="202")
    shop.hit(members[renews], paid_at[renews] + 30 * DAY, event_list="202")


def _deliver(folder: Path, hits: pa.Table) -> None:
    """One delivery in two parts holds every day, which keeps the demo's build short."""
    folder.mkdir(parents=True, exist_ok=True)
    numbers = pa.array(np.arange(len(hits)))
    hits = (
        hits.sort_by("hit_time_gmt").append_column("hitid_high", numbers).append_column("hitid_low", numbers)
    )
    name, half, files = "shop_2025-04-30", len(hits) // 2, {}
    for number, part in enumerate((hits[:half], hits[half:]), 1):
        path = folder / f"{number:02}-{name}.tsv.gz"
        write_hit_file(path, part)
        files[path] = len(part)
    complete_delivery(folder, name, hits.column_names, files)
