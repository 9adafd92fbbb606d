import duckdb
import pytest
from scipy import stats
from typer.testing import CliRunner

from liftwell.analyze.request import Request, read_split
from liftwell.analyze.workspace import write_workspace
from liftwell.cli import app
from liftwell.definitions.feeds import FileSettings
from liftwell.errors import InputError
from liftwell.workspace import load_workspace
from tests.workspaces import Results, Workspace

TABLE = "id,arm,bought,spend\n1,A,yes,10\n2,A,no,0\n3,B,TRUE,4\n4,B,0,0\n"


def analyze(file, out, options):
    result = CliRunner().invoke(app, ["analyze", str(file), "--out", str(out), *options.split()])
    assert result.exit_code == 0, result.output
    return Results(out)


@pytest.fixture
def write(tmp_path):
    """Write the workspace without building it, and return its events."""

    def write(text, **options):
        (tmp_path / "t.csv").write_text(text)
        asked = {"variant": "arm", "control": "A", "metrics": ["bought", "spend"]} | options
        write_workspace(Request(tmp_path / "t.csv", FileSettings(), **asked), tmp_path / "out", tmp_path)
        events = duckdb.read_parquet(str(tmp_path / "out" / "analyzed" / "events.parquet"))
        return sorted(events.select("event_name, visitor_id, value").fetchall())

    return write


def test_cookie_cats(reference_data, tmp_path):
    options = "--variant version --control gate_30 --visitor userid --split 50/50"
    metrics = "--metric retention_7 --metric retention_1 --metric sum_gamerounds"
    results = analyze(reference_data / "cookie_cats" / "cookie_cats.csv.gz", tmp_path, f"{options} {metrics}")
    week = results.row("experiment_results", metric="retention_7", variant="gate_40")
    assert (week["visitors"], week["verdict"]) == (45_489, "worse")
    assert week["lift"] == pytest.approx(-0.0431, abs=5e-5)
    assert week["classic_p_value"] == pytest.approx(0.0016, abs=5e-5)
    assert results.row("experiment_health", check_name="sample_ratio")["classic_p_value"] == pytest.approx(
        0.0086, abs=5e-5
    )
    # One player of the control has 49,854 rounds, which is nearly all of the difference in means.
    rounds = results.row("experiment_results", metric="sum_gamerounds", variant="gate_40")
    assert rounds["difference"] == pytest.approx(51.299 - 52.456, abs=1e-3)
    for estimator in ("winsorized", "trimmed"):
        robust = results.row(
            "robust_results", metric="sum_gamerounds", variant="gate_40", estimator=estimator
        )
        assert abs(robust["difference"]) < 0.4


def test_a_table_as_a_european_spreadsheet_saves_it(tmp_path):
    spend = {"Old page": [n % 7 * 1.5 for n in range(60)], "{{ new }}": [n % 9 * 1.5 for n in range(60)]}
    rows = [
        f"{arm};{value:.2f};{'' if n % 3 else n % 5};{'Yes' if value else 'No'};{n % 2 == 0}".replace(
            ".", ","
        )
        for arm, values in spend.items()
        for n, value in enumerate(values)
    ]
    header = "Export of March\n\nTest Group;Spend (€);7 Day Rating;Événements;New Visitor"
    (tmp_path / "My test.csv").write_text("\n".join([header, *rows, "Total;612;;;"]), "utf-8-sig")
    options = [
        "--variant",
        "test group",
        "--control",
        "old page",
        "--blanks",
        "skip",
        "--segment",
        "new visitor",
    ]
    options += [part for name in ("Spend (€)", "7 day rating", "Événements") for part in ("--metric", name)]
    result = CliRunner().invoke(
        app, ["analyze", str(tmp_path / "My test.csv"), "--out", str(tmp_path), *options]
    )
    assert result.exit_code == 0, result.output
    results = Results(tmp_path)
    new = {row["metric"]: row for row in results.query("from experiment_results where variant = '{{ new }}'")}
    assert new["spend"]["classic_p_value"] == pytest.approx(
        stats.ttest_ind(*spend.values(), equal_var=False).pvalue
    )
    assert (new["7_day_rating"]["mean"], new["événements"]["mean"]) == pytest.approx((2, 53 / 60))
    assert {row["segment"] for row in results.query("from segment_results")} == {"true", "false"}


def test_the_udacity_test_through_a_workspace(reference_data, tmp_path):
    folder = reference_data / "udacity_ab"
    columns = {"visitor_id": "user_id", "event_at": "timestamp"}
    views = {"type": "events", "path": str(folder / "ab_data.csv.gz"), "constants": {"event_name": "view"}}
    feeds = [views | {"columns": columns}, {"type": "exposures", "model": "views"}]
    workspace = Workspace(tmp_path, feeds=feeds, as_of="2017-02-01")
    workspace.write(
        "models/views.sql",
        f"""select 'landing' as experiment, "group" as variant, user_id as visitor_id, timestamp as exposed_at, country
        from '{folder}/ab_data.csv.gz' left join '{folder}/countries.csv.gz' using (user_id)""",
    )
    workspace.metric("converted", where="converted = 1", type="conversion")
    definition = {"control": "control", "variants": {"control": 1, "treatment": 1}, "segments": ["country"]}
    workspace.experiment(
        "landing", start="2017-01-01", end="2017-02-01", metrics={"primary": "converted"}, **definition
    )
    workspace.build()
    assert workspace.row("exclusions", experiment="landing", reason="multiple_variants")["visitors"] == 1895
    row = workspace.row("experiment_results", variant="treatment")
    assert (row["visitors"], row["mean"]) == (144_389, pytest.approx(17_268 / 144_389))
    assert (row["lift"], row["classic_p_value"]) == pytest.approx((-0.0121, 0.228), abs=5e-4)
    by_country = workspace.query(
        "select segment, sum(visitors) as n from segment_results group by all order by n"
    )
    assert [row["segment"] for row in by_country] == ["CA", "UK", "US"]
    assert sum(row["n"] for row in by_country) == 144_300 + 144_389


def test_flags_are_conversions_and_the_first_metric_decides(write, tmp_path):
    events = write(TABLE + "5,NA,yes,1\n6,,yes,\n", visitor="id", lower_is_better=["spend"])
    assert events == [("bought", "1", 1), ("bought", "3", 1), ("spend", "1", 10), ("spend", "3", 4)]
    workspace = load_workspace(tmp_path / "out")
    bought, spend = (workspace.metrics[name].options for name in ("bought", "spend"))
    assert (bought.type, spend.type, spend.robust, spend.lower_is_better) == ("conversion", "sum", True, True)
    assert workspace.experiments["t"].metrics.primary == ("bought",)
    write(TABLE, metrics=["spend"])
    assert list(load_workspace(tmp_path / "out").metrics) == ["spend"]


@pytest.mark.parametrize(
    ("options", "spend"),
    [({"repeats": "sum"}, [("1", 15), ("3", 4)]), ({"repeats": "first"}, [("1", 10), ("3", 4)])],
)
def test_repeated_visitors(write, options, spend):
    events = write(TABLE + "1,A,yes,5\n", visitor="id", **options)
    assert [event[1:] for event in events] == [("1", 1), ("3", 1), *spend]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TABLE, {"metrics": ["spent"]}, "no column 'spent'. Did you mean 'spend'"),
        (TABLE.replace(",A,", ",control,"), {"control": "contrl"}, "Did you mean 'control'"),
        (TABLE + "5,b,no,0\n", {}, "'B' and 'b' look like one variant"),
        (TABLE + "5,B\0,no,0\n", {}, "look like one variant"),
        (TABLE.replace(",B,", ",A,"), {}, "this column has 1"),
        (TABLE + "5,B,no,\n", {}, "row 6, column 'spend': a blank is no value. Add `--blanks zero`"),
        (TABLE + "5,B,maybe,1\n", {}, "row 6, column 'bought': 'maybe' is none of"),
        (TABLE + "1,A,no,5\n", {"visitor": "id"}, "row 6, column 'id': '1' has an earlier row.*--repeats"),
        (TABLE.replace("id", "User ID") + "1,A,no,5\n", {}, "column 'User ID'.*--repeats"),
        (TABLE, {"split": "1/1/1"}, "a weight for each of the 2 variants"),
        (TABLE, {"split": "A=1,C=1"}, "no weight to the variant 'B'"),
    ],
)
def test_what_is_unclear_is_refused_before_anything_is_written(write, tmp_path, text, options, message):
    with pytest.raises(InputError, match=message):
        write(text, **options)
    assert not (tmp_path / "out").exists()


def test_another_workspace_is_never_overwritten(write, tmp_path):
    Workspace(tmp_path / "out")
    with pytest.raises(InputError, match="Name a new folder"):
        write(TABLE)


@pytest.mark.parametrize("typed", ["90/10", "90%:10%", "new=10, old=90"])
def test_splits(typed):
    assert read_split(typed, ["old", "new"]) == {"old": 90, "new": 10}
