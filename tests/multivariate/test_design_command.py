import json

import numpy as np
import pytest
from typer.testing import CliRunner

from liftwell.cli import app
from tests.workspaces import Workspace

LEVELS = {f"f{factor}": ["on", "off", "007"] for factor in range(4)}


def page(root, **design):
    workspace = Workspace(root, as_of="2025-04-01")
    workspace.metric("spend", type="sum")
    workspace.experiment(
        "page", variants={"A": 1}, metrics={"primary": "spend"}, design={"levels": LEVELS, **design}
    )
    return workspace


def design(workspace, *arguments):
    return CliRunner().invoke(app, ["design", str(workspace.root), *arguments])


def cells_of(workspace, number):
    return json.loads((workspace.root / f"designs/page/round_{number}.json").read_text())["cells"]


def test_rounds_close_in_on_the_best_cell_despite_a_shift_between_them(tmp_path):
    workspace, random = page(tmp_path, rounds=["2025-03-08"]), np.random.default_rng(0)
    exposures, events = [], []

    def serve(number, day, baseline):
        assert design(workspace, "page").exit_code == 0
        for cell in cells_of(workspace, number) * 40:
            value = baseline + 2 * (cell["f0"] == "007") + (cell["f1"] == "off") + random.normal()
            exposures.append(("page", "A", len(events), f"{day} 10:00", *cell.values()))
            events.append((len(events), f"{day} 11:00", "purchase", value))
        workspace.write_rows(
            "data/exposures.csv", "experiment variant visitor_id exposed_at f0 f1 f2 f3", exposures
        )
        workspace.write_rows("data/events.csv", "visitor_id event_at event_name value", events)
        workspace.build()

    serve(1, "2025-03-02", 10)
    serve(2, "2025-03-09", 15)
    assert len(cells_of(workspace, 1)) == 18
    assert {(cell["f0"], cell["f1"]) for cell in cells_of(workspace, 2)} == {("007", "off")}
    effect = workspace.row("factor_effects", factor="f0", level="007")
    assert effect["effect_low"] < 4 / 3 < effect["effect_high"] < 1.6
    assert workspace.row("cell_results", is_best=True)["cell"].startswith("f0=007, f1=off")
    assert "Round 3 of page" in design(workspace, "page").output
    assert workspace.row("experiment_health", check_name="level_change")["passed"]

    # Undeclared, the second round's higher baseline would be credited to its levels.
    page_file = tmp_path / "experiments/page.yml"
    page_file.write_text(page_file.read_text().replace("2025-03-08", "2025-03-12"))
    effect = workspace.build().row("factor_effects", factor="f0", level="007")
    assert (effect["reason"], effect["p_value"]) == ("undeclared_round", None)
    assert "2025-03-09" in workspace.row("experiment_health", check_name="level_change")["detail"]


def test_a_proposal_is_repeatable_and_not_overwritten_unasked(tmp_path):
    workspace = page(tmp_path)
    assert [design(workspace, "page").exit_code for _ in range(2)] == [0, 0]
    assert "--replace" in design(workspace, "page", "--cells", "9").output
    assert len(cells_of(workspace, 1)) == 18
    design(workspace, "page", "--cells", "9", "--replace")
    assert len(cells_of(workspace, 1)) == 9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["pgae"], "Did you mean 'page'?"), (["page", "--cells", "8"], "give 9 or more")],
)
def test_bad_requests_are_explained(tmp_path, arguments, message):
    result = design(page(tmp_path), *arguments)
    assert result.exit_code == 1
    assert message in result.output
