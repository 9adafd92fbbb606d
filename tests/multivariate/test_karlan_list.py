"""Karlan and List's matching-gift letters (American Economic Review 97(5), 2007), through a real build."""

import duckdb
import pytest
from scipy import stats

from tests.workspaces import Workspace


@pytest.fixture(scope="module")
def built(tmp_path_factory, reference_data):
    workspace = Workspace(tmp_path_factory.mktemp("letters"), as_of="2025-04-01")
    letters = duckdb.connect().read_csv(str(reference_data / "karlan_list" / "charitable.csv.gz"))
    letters.select(
        """'letters' as experiment, if(treatment = 1, 'B', 'A') as variant, row_id as visitor_id,
        '2025-03-02' as exposed_at,
        if(treatment = 1, 1 + treat_ratio2 + 2 * treat_ratio3, 0) as ratio,
        case when treat_size25 then '25k' when treat_size50 then '50k' when treat_size100 then '100k'
            when treat_sizeno then 'unstated' else 'none' end as cap,
        treat_askd1 + 2 * treat_askd2 + 3 * treat_askd3 as ask,
        case red0 when 1 then 'red' when 0 then 'blue' end as state"""
    ).write_csv(str(workspace.write("data/exposures.csv", "")))
    gifts = letters.filter("out_gavedum = 1").select(
        "row_id as visitor_id, '2025-03-03' as event_at, 'purchase' as event_name"
    )
    gifts.write_csv(str(workspace.write("data/events.csv", "")))
    workspace.metric("gave", type="conversion")
    workspace.experiment(
        "letters",
        variants={"A": 1, "B": 2},
        factors=["ratio", "cap", "ask"],
        segments=["state"],
        metrics={"primary": "gave"},
    )
    return workspace.build()


def test_matching_raises_giving_by_23_percent(built):
    matched = built.row("cell_results", kind="all_cells")
    assert (matched["visitors"], built.row("cell_results", kind="holdout")["visitors"]) == (33_396, 16_687)
    assert matched["lift"] == pytest.approx(0.234, abs=5e-4)
    assert matched["classic_p_value"] == pytest.approx(
        stats.chi2_contingency([[298, 16_389], [736, 32_660]], correction=False).pvalue, rel=1e-3
    )
    assert matched["verdict"] == "better"


def test_no_factor_matters(built):
    terms = {row["factor"]: row for row in built.query("select * from factor_effects")}
    classic = [terms[factor]["classic_p_value"] for factor in ("ratio", "cap", "ask")]
    assert classic == pytest.approx([0.52, 0.99, 0.73], abs=0.015)
    assert len(terms) == 6
    assert min(row["p_value"] for row in terms.values()) > 0.5
    cells = built.query("select * from cell_results where kind = 'cell'")
    assert len(cells) == 36
    assert max(cell["prob_best"] for cell in cells) < 0.5
    assert sum(cell["prob_best"] for cell in cells) == pytest.approx(1)


def test_the_effect_is_in_red_states_only(built):
    red, blue = (built.row("segment_results", segment=state, variant="B") for state in ("red", "blue"))
    assert (red["lift"], blue["lift"]) == pytest.approx((0.603, 0.052), abs=5e-4)
    assert (red["verdict"], blue["verdict"]) == ("better", "inconclusive")
    assert red["heterogeneity_p_value"] < 0.05
