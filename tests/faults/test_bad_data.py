"""Many experiments with bad data, in one build beside a sound one."""

import math

import duckdb
import pytest

from tests.faults.shop import EVENT_COLUMNS, EXPOSURE_COLUMNS
from tests.workspaces import Workspace

VISITORS = 400
ODD_VALUES = {"not_a_number": "NaN", "infinite": "inf", "huge": "1e308", "large": "1e160", "tiny": "5e-324"}
ODD_TIMES = {"year_1": "0001-01-01 00:00:00", "year_9999": "9999-12-31 23:59:59"}
ODD_METRICS = {"divided_by_zero": "1 / (value - 7)", "undefined": "(value - 7) / (value - 7)"}
EXPERIMENTS = ["sound", "since_1970", *ODD_VALUES, *ODD_TIMES, *ODD_METRICS]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("bad_data"), timezone="Asia/Tokyo")
    workspace.metric("spend", type="sum")
    workspace.metric("capped", type="sum", cap=0.99, robust=True)
    for name, value in ODD_METRICS.items():
        workspace.metric(name, columns=f"{value} as value", type="sum", listed_only=True)
    exposures, events = [], []
    for name in EXPERIMENTS:
        for number in range(VISITORS):
            visitor, is_odd = f"{name}-{number}", number in (1, 3)
            value = ODD_VALUES[name] if is_odd and name in ODD_VALUES else number % 10
            odd_time = ODD_TIMES.get(name) if is_odd else None
            exposures.append((name, "AB"[number % 2], visitor, odd_time or "2025-03-02 10:00:00", visitor))
            events.append((visitor, odd_time or "2025-03-02 11:00:00", "purchase", value))
            events.append((visitor, "2025-02-27 11:00:00", "purchase", value if is_odd else number % 7))
        metrics = {"primary": name if name in ODD_METRICS else "spend"}
        workspace.experiment(name, metrics=metrics, segments=["device"])
    workspace.experiment("since_1970", start="1970-01-01", end=None, metrics={"primary": "spend"})
    workspace.experiment("no_exposures", metrics={"primary": "spend"}, segments=["device"], bandit={})
    workspace.write_rows("data/exposures.csv", EXPOSURE_COLUMNS, exposures)
    workspace.write_rows("data/events.csv", EVENT_COLUMNS, events)
    times = "unnest(['0001-01-01', '9999-12-31 23:59:59', 'infinity', '-infinity']::timestamptz[])"
    for kind, columns in (
        ("events", f"{times} as event_at, 'purchase' as event_name, 5 as value"),
        ("exposures", f"{times} as exposed_at, 'year_1' as experiment, 'A' as variant"),
    ):
        duckdb.sql(f"select 'year_1-0' as visitor_id, {columns}").to_parquet(
            f"{workspace.root}/data/{kind}.parquet"
        )
    workspace.configure(feeds=[{"type": kind, "path": f"data/{kind}.*"} for kind in ("events", "exposures")])
    return workspace.build()


def result(built, experiment, metric="spend"):
    return built.row("experiment_results", experiment=experiment, metric=metric, variant="B")


@pytest.mark.parametrize("experiment", ["sound", "since_1970"])
def test_a_sound_experiment_is_untouched(built, experiment):
    row = result(built, experiment)
    assert (row["visitors"], row["mean"], row["reason"]) == (200, 5, None)  # the mean of the odd digits
    assert row["classic_p_value"] < 0.01


@pytest.mark.parametrize(
    ("experiment", "metric"),
    [
        ("infinite", "spend"),
        ("huge", "spend"),
        ("large", "spend"),
        *zip(ODD_METRICS, ODD_METRICS, strict=True),
    ],
)
def test_numbers_past_the_range_of_a_float_give_a_reason(built, experiment, metric):
    row = result(built, experiment, metric)
    assert (row["p_value"], row["reason"]) == (None, "non_finite_input")
    assert built.row("experiments", experiment=experiment)["decision"] == "broken"


@pytest.mark.parametrize("experiment", ["not_a_number", "tiny"])
def test_an_order_with_no_amount_adds_nothing(built, experiment):
    assert result(built, experiment)["mean"] == pytest.approx(5 - (1 + 3) / 200)


def test_rows_at_the_ends_of_the_calendar_are_left_out_and_counted(built):
    assert [result(built, name)["visitors"] for name in ODD_TIMES] == [198, 198]
    for kind in ("events", "exposures"):
        counts = built.query("select reason, rows from exclusions where feed like ?", f"%{kind}.*")
        assert {row["reason"]: row["rows"] for row in counts} == {"missing_time": 6, "future_dated": 1}


def test_no_exposures_is_a_reason(built):
    assert result(built, "no_exposures")["reason"] == "no_units"


def test_no_table_holds_nan_or_infinity(built):
    for table in built.query("show tables"):
        for row in built.query(f"select * from {table['name']}"):
            assert all(math.isfinite(value) for value in row.values() if isinstance(value, float)), (
                table,
                row,
            )
