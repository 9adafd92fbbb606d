"""Definitions are read as people type them, and a mistake names its file, its key and the nearest valid name."""

from datetime import datetime

import duckdb
import pytest

from liftwell.errors import InputError
from liftwell.plan.measures import plan_measures
from liftwell.plan.row_filters import RowFilter, as_row_filter
from liftwell.workspace import load_workspace
from tests.workspaces import Workspace

VALID = "start: 2025-03-01\ncontrol: A\nvariants: {A: 1, B: 1}\nmetrics: {primary: [revenue]}\n"
ALIAS_BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{name}: &{name} [{', '.join([f'*{before}'] * 9)}]\n"
    for before, name in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path)
    workspace.metric("revenue", type="sum")
    return workspace


def read(workspace, text):
    workspace.write("experiments/checkout.yml", text)
    return load_workspace(workspace.root).experiments["checkout"]


def test_variant_names_stay_text(workspace):
    text = VALID.replace("control: A", "control: no").replace(
        "A: 1, B: 1", "no: 1, on: 1, 007: 1, 50:50: 1, 1e-2: 1"
    )
    assert list(read(workspace, text).variants) == ["no", "on", "007", "50:50", "1e-2"]


@pytest.mark.parametrize(
    "typed", ["2025/03/01", "1 March 2025", "March 1, 2025", "2025-03-01T00:00", "20250301"]
)
def test_a_date_in_any_clear_spelling(workspace, typed):
    assert read(workspace, VALID.replace("2025-03-01", typed)).start == datetime(2025, 3, 1)


def test_letter_case_marks_and_percentages(workspace):
    experiment = read(
        workspace, "\ufeff" + (VALID + "Window Days: 7\nalpha: 1%\nend:\n").replace("\n", "\r\n")
    )
    assert (experiment.window_days, experiment.alpha, experiment.end) == (7, 0.01, None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (VALID + "segmnts: [device]", "unknown key 'segmnts'. Did you mean 'segments'"),
        (VALID.replace("primary", "primry"), "metrics: unknown key 'primry'. Did you mean 'primary'"),
        (
            VALID.replace("revenue", "revenu"),
            "metrics.primary: there is no .*revenu.sql. Did you mean 'revenue'",
        ),
        (VALID.replace("control: A", "control: a"), "control: 'a' is not a variant. Did you mean 'A'"),
        (VALID.replace("2025-03-01", "03/04/2025"), "start: '03/04/2025' can be read as more than one date"),
        (VALID.replace("2025-03-01", "2025-13-01"), "start: '2025-13-01' is not a date"),
        (VALID.replace("2025-03-01", "2025-03-01 09:00 EST"), "abbreviates its time zone"),
        (VALID + "end: 2025-02-01", "end: it must come after the start"),
        (VALID + "control: B", "line 5: the key 'control' is given twice"),
        (VALID + "multiple_variants: frist", "'frist' is not known. Did you mean 'first'"),
        (VALID + "sequential: false", "give an `end`"),
        (VALID.replace("A: 1", "A: -1"), "variants.A: Input should be greater than or equal to 0"),
        (VALID.replace("control: A\n", ""), "control: this key is required"),
        (VALID.replace("A: 1, B: 1", ", ".join(f"v{n}: 1" for n in range(2001))), "at most 2000 items"),
        (ALIAS_BOMB, "at most 200,000 values"),
        (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 100}]", "10,000,000 characters"),
        ("a: " + "[" * 5000 + "]" * 5000, "nested at most 20 deep"),
        ("#" * 1_000_001, "at most 1,000,000 bytes"),
    ],
    ids=range(18),
)
def test_a_mistake_in_an_experiment_is_named(workspace, text, message):
    with pytest.raises(InputError, match=f"(?s)checkout.yml: .*{message}"):
        read(workspace, text)


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("{{ config(meta={'type': 'summ'}) }}", "type: 'summ' is not known. Did you mean 'sum'"),
        ("{{ config(meta={'type': 'sum', 'windw_days': 3}) }}", "Did you mean 'window_days'"),
        ("{{ config(meta={'type': sum}) }}", "line 1: meta must hold plain values"),
        ("{{ config(meta={'type': 'sum'} }}", "line 1: unexpected"),
        ("", "a metric starts with its type"),
    ],
)
def test_a_mistake_in_a_metrics_options_is_named(workspace, header, message):
    workspace.write("models/metrics/profit.sql", f"{header}\nselect 1")
    with pytest.raises(InputError, match=f"models/metrics/profit.sql.*{message}"):
        load_workspace(workspace.root)


def test_a_mistake_in_the_settings_is_named(workspace):
    workspace.configure(timezone="Europe/Berlim", feeds=[{"type": "event", "path": "x.csv"}])
    with pytest.raises(
        InputError, match=r"(?s)liftwell.yml: timezone: .*'Europe/Berlin'.*Did you mean 'events'"
    ):
        load_workspace(workspace.root)


def test_a_plain_filter_of_the_events_shares_the_scan():
    sql = "select visitor_id, event_at, value * 2 as value from liftwell_events where event_name = 'it''s'"
    assert as_row_filter(sql, duckdb.connect()) == RowFilter(
        "(event_name = 'it''s')", {"value": '("value" * 2)'}, ["it's"]
    )


@pytest.mark.parametrize(
    ("value", "measures"),
    [
        ("(event_name = 'click')::int", 2),
        ("case when event_name <> 'view' then 1 end", 2),
        ("2 * (event_name = 'click')::int", 3),
        ("(event_name = 'click' and value > 0)::int", 3),
    ],
)
def test_a_value_that_only_counts_some_events_shares_their_measure(tmp_path, value, measures):
    workspace = Workspace(tmp_path)
    workspace.metric("clicks", "event_name = 'click'", type="count")
    columns = f"{value} as value, 1 as denominator"
    workspace.metric("click_share", "event_name in ('view', 'click')", columns, type="ratio")
    metrics = list(load_workspace(tmp_path).metrics.values())
    assert len(plan_measures(metrics, share_scan=True)["measures"]) == measures


@pytest.mark.parametrize(
    "sql",
    [
        "select distinct visitor_id, event_at from liftwell_events",
        "select visitor_id, event_at from liftwell_events limit 5",
        "select visitor_id, event_at from liftwell_events using sample 10%",
        "select visitor_id, event_at from liftwell_events tablesample 10%",
        "select visitor_id, event_at, sum(value) as value from liftwell_events group by all",
        "select visitor_id, event_at, lag(value) over () as value from liftwell_events",
        "select visitor_id, event_at from liftwell_events qualify row_number() over () = 1",
        "select visitor_id, event_at, unnest([1, 2]) as value from liftwell_events",
        "select visitor_id, event_at from liftwell_events where visitor_id in (select 'a')",
        "select visitor_id, event_at from liftwell_events where event_at < current_date",
        "select visitor_id, event_at from liftwell_events where random() < 0.5",
        "select visitor_id, event_at, cost as price from liftwell_events where price > 0",
        "select account as visitor_id, event_at from liftwell_events",
        "select visitor_id, event_at from liftwell_events join other using (visitor_id)",
        "select visitor_id, event_at from liftwell_events union all select visitor_id, event_at from liftwell_events",
        "with liftwell_events as (select 1) select visitor_id, event_at from liftwell_events",
        "select visitor_id, event_at from other",
        "select visitor_id event_at from where",
    ],
)
def test_any_other_sql_runs_as_written(sql):
    assert as_row_filter(sql, duckdb.connect()) is None
