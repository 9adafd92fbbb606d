from liftwell.dbt_run import run_dbt
from tests.workspaces import Workspace

EVENTS_SQL = """
select 'ann' as visitor_id, timestamp '2025-03-01 10:00' as event_at, event_name, value::double as value
from (values ('trial', '0'), ('pay', '5'), ('pay', 'nan'), ('pay', 'inf'), ('pay', '1e30')) as t (event_name, value)
"""


def test_a_payment_that_no_decimal_holds_is_counted_as_having_no_value(tmp_path):
    block = {"start_event": "trial", "revenue_event": "pay"}
    feeds = [{"type": "events", "model": "my_events"}]
    workspace = Workspace(tmp_path, feeds=feeds, expected_revenue=block, as_of="2025-04-01")
    workspace.write("models/my_events.sql", EVENTS_SQL)
    run_dbt(tmp_path, ["run", "--select", "+trials"])
    trials = workspace.warehouse("select revenue, payments_without_value from trials")
    assert trials == [{"revenue": 5, "payments_without_value": 3}]
