from collections import Counter

import pytest
from scipy import stats

from liftwell.assignment import assign_variant
from tests.targeting.world import WEIGHTS

EVEN = {"A": 1, "B": 1}


def test_the_macro_and_the_function_agree(world):
    rows = world.workspace.warehouse("select id, variant from main.assigned")
    assert {row["variant"] for row in rows} == {"A", "b", "it's", None}
    assert [row["variant"] for row in rows] == [
        assign_variant(row["id"], "it's new", WEIGHTS, 0.6) for row in rows
    ]


def test_the_recipe_never_changes():
    # `printf checkout:variant:visitor-17 | md5sum` starts with 71693dce, which is 0.4430 of the range.
    assert assign_variant("visitor-17", "checkout", {"A": 0.443, "B": 1 - 0.443}) == "B"
    assert assign_variant("visitor-17", "checkout", {"A": 0.444, "B": 1 - 0.444}) == "A"


def test_shares_follow_the_weights_and_two_experiments_are_independent():
    counts = Counter(
        (assign_variant(unit, "one", {"A": 3, "B": 1}, 0.4), assign_variant(unit, "two", EVEN))
        for unit in range(20_000)
    )
    shares = {"A": 0.3, "B": 0.1, None: 0.6}
    assert len(counts) == 6
    assert stats.chisquare(list(counts.values()), [10_000 * shares[one] for one, _ in counts]).pvalue > 0.01


def test_raising_the_traffic_share_moves_no_one():
    moves = {
        (assign_variant(unit, "one", EVEN, 0.2), assign_variant(unit, "one", EVEN)) for unit in range(500)
    }
    assert moves == {("A", "A"), ("B", "B"), (None, "A"), (None, "B")}


@pytest.mark.parametrize(("variants", "share"), [({}, 1), ({"A": 0}, 1), ({"A": 2, "B": -1}, 1), (EVEN, 50)])
def test_impossible_splits_are_refused(variants, share):
    with pytest.raises(ValueError, match="must be"):
        assign_variant("visitor", "one", variants, share)
