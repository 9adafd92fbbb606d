"""Random input for the parsers: what is well formed comes back as written, and the rest is refused."""

import contextlib
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from liftwell.errors import InputError
from liftwell.feeds import headerless
from liftwell.feeds.adobe.manifest import read_manifest
from tests.feeds.staged import Staged, deliver, hit


def noise(rng, alphabet, longest):
    return "".join(rng.choices(alphabet, k=rng.randint(1, longest)))


@pytest.mark.parametrize("block", [7, 64, 1 << 20])
def test_any_text_survives_escaping_wherever_a_block_ends(tmp_path, monkeypatch, block):
    monkeypatch.setattr(headerless, "_BLOCK_BYTES", block)
    rng = random.Random(block)
    pages = [noise(rng, "\\\\\t\n\"'a é\x85", 12) for _ in range(300)]
    deliver(tmp_path, [hit(number, post_pagename=page) for number, page in enumerate(pages)])
    assert Staged(tmp_path, type="adobe", path=".").by_visitor("page") == pages


def test_product_lists_add_up_whatever_their_names_hold(tmp_path):
    rng = random.Random(1)
    carets = str.maketrans({character: f"^{character}" for character in "^,;="})
    hits, expected = [], []
    for visitor in range(500):
        products = [
            (noise(rng, "^,;=|a1", 6), noise(rng, "^,;=|a1", 6), rng.randint(1, 9), rng.randint(-50, 900) / 4)
            for _ in range(rng.randint(1, 4))
        ]
        text = ",".join(";".join(str(field).translate(carets) for field in product) for product in products)
        events = ["1", *rng.sample(["100", "11", "10001", "201=1", "210:1"], 3)]
        hits.append(hit(visitor, post_event_list=",".join(rng.sample(events, 4)), post_product_list=text))
        expected.append((f"{visitor}-9", products[0][0], *(sum(one[n] for one in products) for n in (2, 3))))
    deliver(tmp_path, hits)
    orders = "select visitor_id, category, quantity, value from events where event_name = 'purchase'"
    assert sorted(Staged(tmp_path, type="adobe", path=".").rows(orders)) == sorted(expected)


def test_noise_in_the_lists_is_read_or_refused_with_its_row(tmp_path):
    rng = random.Random(2)
    outcomes = set()
    for _ in range(25):
        lists = {
            "post_event_list": "1," + noise(rng, "012,,=:.^", 5),
            "post_product_list": noise(rng, "1;;;,^e=|", 9),
        }
        deliver(tmp_path, [hit(**lists)])
        try:
            names = Staged(tmp_path, type="adobe", path=".").column("event_name")
        except InputError as error:
            assert "row 1, column" in str(error), lists
            outcomes.add("refused")
        else:
            assert names.count("page_view") == 1 and "purchase" in names and None not in names, lists
            outcomes.add("read")
    assert outcomes == {"read", "refused"}


def test_every_target_entry_is_an_exposure_or_counted(tmp_path):
    rng = random.Random(3)
    values = [noise(rng, ["7", "0", ":", ":", "7:1:0", ",", "|", "-", "x"], 7) for _ in range(2000)]
    deliver(tmp_path, [hit(post_tnt=value) for value in values])
    staged = Staged(tmp_path, type="adobe", path=".", exposure={"column": "post_tnt"})
    found = staged.rows("select experiment, variant from exposures")
    assert found and all(experiment.isdigit() and variant.isdigit() for experiment, variant in found)
    entries = sum(bool(entry) for value in values for entry in value.split(","))
    assert len(found) + sum(staged.left_out("exposures").values()) == entries


KEYS = st.sampled_from(["Data-Files", "Data-File", "Lookup-File", "File-Size", "Record-Count", "name", ""])
VALUES = st.sampled_from(["0", "1", "a.tsv.gz", "..", "/etc/x", "a/../../b", "²"]) | st.text(max_size=5)


@settings(max_examples=300)
@given(st.lists(st.tuples(KEYS, VALUES), max_size=4))
def test_a_manifest_names_only_files_beside_it(tmp_path_factory, lines):
    path = tmp_path_factory.getbasetemp() / "fuzzed.txt"
    path.write_text("Data-Files: 1\n" + "\n".join(f"{key}: {value}" for key, value in lines), "utf-8")
    with contextlib.suppress(InputError):
        assert all(file.path.resolve().parent == path.parent for file in read_manifest(path).files)
