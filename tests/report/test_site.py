import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from liftwell.cli import app
from liftwell.report import site
from liftwell.report.axes import Axis, number_axis
from liftwell.report.formats import CHANGE, LIFT, NUMBER, RATE, chance
from liftwell.report.pages.common import page_path
from liftwell.report.plots import Plot, Series
from tests.publishing.builds import publish_rows


def report(root):
    return CliRunner().invoke(app, ["report", str(root)])


def test_the_command_prints_the_path_and_needs_only_the_published_file(tmp_path):
    publish_rows(tmp_path, {})
    (tmp_path / "liftwell.yml").unlink()
    index = tmp_path / "results" / "report" / "index.html"
    assert report(tmp_path).stdout == f"{index}\n"
    assert "There is no experiment yet" in index.read_text(encoding="utf-8")


def test_missing_or_outdated_results_ask_for_a_build(tmp_path):
    assert "Run `liftwell build` first" in report(tmp_path).stderr
    (tmp_path / "results").mkdir()
    duckdb.connect(tmp_path / "results" / "liftwell.duckdb").close()
    assert "another version of Liftwell" in report(tmp_path).stderr
    (tmp_path / "results" / "liftwell.duckdb").write_text("not a database")
    assert "`liftwell build` makes a new one" in report(tmp_path).stderr


def test_a_report_is_replaced_whole_or_not_at_all(tmp_path, monkeypatch):
    publish_rows(tmp_path, {})
    folder = site.write_report(tmp_path).parent
    (folder / "index.html").write_text("the last report")
    (folder / "deleted_experiment.html").touch()
    pages = site._pages

    def until_the_disk_is_full(published):
        yield from pages(published)
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(site, "_pages", until_the_disk_is_full)
        assert "No space left" in report(tmp_path).stderr
    assert (folder / "index.html").read_text() == "the last report"
    site.write_report(tmp_path)
    assert [path.name for path in folder.iterdir()] == ["index.html"]


def test_a_pilot_and_a_revenue_model_without_figures_say_why(tmp_path):
    pilot = {"pilot": "shelf", "metric": "turnover", "is_primary": True, "is_default": True}
    tables = {
        "pilot_results": [pilot | {"method": "ridge", "verdict": "withheld", "reason": "too_few_donors"}],
        "expected_revenue_models": [{"reason": "no_mature_cohort", "detail": "No trial is old enough."}],
    }
    publish_rows(tmp_path, tables)
    index = site.write_report(tmp_path).read_text(encoding="utf-8")
    assert "There is no verdict: too few donors." in index
    assert "No trial is old enough." in index


def test_names_that_a_file_system_would_confuse_get_their_own_pages():
    paths = [page_path("experiments", name) for name in ("a_b", "A_b", "a b", "a/b", "试", "验", "..")]
    assert paths[0] == "experiments/a_b.html"
    assert len({path.lower() for path in paths}) == len(paths)
    assert all(path.count("/") == path.count(".") == 1 for path in paths)


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (LIFT(0.2549), "+25.5%"),
        (LIFT(-0.0004), "-0.04%"),
        (LIFT(0), "0.0%"),
        (RATE(0.000123), "0.0123%"),
        (NUMBER(12345.6), "12,346"),
        (CHANGE(1_892_288), "+1.89M"),
        (chance(0.99999), ">99%"),
        (chance(0), "<1%"),
    ],
)
def test_figures(shown, expected):
    assert shown == expected


@given(st.lists(st.floats(-1e9, 1e9).map(lambda value: round(value, 6)), max_size=4))
def test_an_axis_holds_its_values_and_has_distinct_labels(values):
    axis = number_axis(values, NUMBER)
    assert all(0 <= axis.place(value) <= 100 for value in values)
    assert 2 <= len(set(axis.labels.values())) == len(axis.labels) <= 6


def test_a_missing_day_breaks_the_line_and_the_band():
    series = Series("B", 1, [0, 1, 2, 4], [0, 1, None, 2], low=[0, 0, None, None], high=[1, 2, None, None])
    [drawing] = Plot([series], Axis(0, 4, {}), Axis(0, 2, {})).drawings
    assert (drawing.line, drawing.dots) == ("M0,1000 250,500", "M1000,0h0")
    assert drawing.fill == "M0,1000 250,1000 250,0 0,500Z"
