"""B changes no score, and its unhappy visitors stop answering. No table may call that a win."""

import numpy as np
import pyarrow as pa

from stats_py.tables.cell_results import cell_results
from stats_py.tables.checks.outcomes import check_response_bias
from stats_py.tables.factor_effects import factor_effects
from stats_py.tables.results import daily_results, experiment_results
from stats_py.tables.robust import robust_results
from stats_py.tables.samples import broadcast_table, moments_of, robust_statistics_of
from stats_py.tables.segments import segment_results

START = np.datetime64("2025-03-01")


def answers(visitors):
    """Scores run from 1 to 100. Half of A answers, and of B the same half but for scores up to 20."""
    scores = np.tile(np.arange(1.0, 101), visitors // 100)
    is_asked = np.arange(visitors) // 100 % 2 == 0
    return scores, {"A": is_asked, "B": is_asked & (scores > 20)}


def survey(tables, visitors, **keys):
    scores, answered = answers(visitors)
    return tables.moments({name: moments_of(scores * w, w=w) for name, w in answered.items()}, **keys)


def verdicts(table):
    return {(row["verdict"], row["reason"]) for row in table.to_pylist() if row["variant"] == "B"}


def test_parts_too_small_to_show_the_bias_are_withheld_with_the_whole(tables):
    design, withheld = tables.design(type="first", robust=True), {("withheld", "response_bias")}
    assert verdicts(experiment_results(survey(tables, 600), design)) == {("better", None)}

    segments = survey(tables, 600, dimension="region", segment=list("abcdefghij"))
    assert verdicts(segment_results(segments, design)) == withheld
    days = [survey(tables, 600, date=START), survey(tables, 6000, date=START + 1)]
    assert verdicts(daily_results(pa.concat_tables(days), design)) == withheld
    scores, answered = answers(6000)
    statistics = pa.concat_tables(
        broadcast_table(
            {"experiment": "e", "metric": "m", "variant": name} | robust_statistics_of(scores[w], 0, 99)
        )
        for name, w in answered.items()
    )
    assert verdicts(robust_results(statistics, survey(tables, 6000), design)) == withheld


def test_the_check_fails_whenever_a_verdict_is_withheld(tables):
    metrics = list("abcdefghij")
    design, outcomes = tables.design(type="first", metric=metrics), set()
    for visitors in range(1000, 2400, 200):
        moments = survey(tables, visitors, metric=metrics)
        [finding] = check_response_bias(pa.table({"experiment": ["e"]}), design.read(moments))
        [(verdict, _)] = verdicts(experiment_results(moments, design))
        outcomes.add((finding.passed, verdict))
    assert outcomes == {(True, "better"), (False, "withheld")}


def test_a_level_that_changes_who_answers_withholds_the_factor_model(tables):
    moments = pa.concat_tables([survey(tables, 3000), survey(tables, 3000)])
    moments = moments.append_column("levels", pa.array([["0", "0"], ["1", "0"], ["0", "1"], ["1", "1"]]))
    design, facts = tables.design(type="first"), pa.table({"experiment": ["e"], "factors": [["a", "b"]]})
    effects = factor_effects(moments, design, facts).to_pylist()
    assert {(row["p_value"], row["reason"]) for row in effects} == {(None, "response_bias")}
    assert set(cell_results(moments, design, facts)["reason"].to_pylist()) == {"response_bias"}
