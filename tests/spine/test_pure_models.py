"""Which of the user's models can be known to be unchanged without reading them."""

import shutil

import pytest

from liftwell.package import PACKAGE_ROOT
from liftwell.plan.pure_models import pure_models
from liftwell.workspace import load_workspace
from tests.workspaces import EVENTS, Workspace


def is_pure(root, sql):
    Workspace(root).write("models/audiences/chosen.sql", sql.replace("EVENTS", EVENTS))
    return pure_models(load_workspace(root), skipped=()) == ["chosen"]


def test_the_ready_made_metrics_are_pure(tmp_path):
    Workspace(tmp_path)
    folder = shutil.copytree(PACKAGE_ROOT / "models/metrics", tmp_path / "models/metrics", dirs_exist_ok=True)
    assert pure_models(load_workspace(tmp_path), skipped=()) == sorted(
        path.stem for path in folder.glob("*.sql")
    )


@pytest.mark.parametrize(
    "sql",
    [
        "with Orders as (from EVENTS), big as (from orders) from big join {{ ref('_helper') }} using (a)",
        "select visitor_id from EVENTS union all select * from (values ('a')) qualify lag(1) over () is null",
    ],
)
def test_sql_over_refs_alone_is_pure(tmp_path, sql):
    assert is_pure(tmp_path, sql)


@pytest.mark.parametrize(
    "sql",
    [
        "from EVENTS where event_at > now() - interval 1 day",
        "from EVENTS where event_at > current_date",
        "from EVENTS where age(event_at) < interval 1 day",
        "from EVENTS where event_at > ago(interval 1 day)",
        "from EVENTS where {{ dbt.datediff('event_at', 'today()', 'day') }} < 3",
        "from EVENTS where event_at < (select limit_at from {{ ref('liftwell', 'feed_reach') }})",
        "from EVENTS where random() < 0.5",
        "from EVENTS where value > getvariable('least')",
        "from EVENTS where is_member(visitor_id)",
        "from EVENTS using sample 10",
        "from EVENTS where value > {{ var('least') }}",
        "from EVENTS {% if target.name == 'dev' %}limit 1{% endif %}",
        "from {{ source('crm', 'members') }}",
        "from EVENTS where visitor_id in (from members)",
        "with members as (from members) from members",
        "with members as (from EVENTS) from crm.members",
        "from (with members as (from EVENTS) from members), members",
        "from 'members.csv'",
        "from read_parquet('members.parquet')",
        "from query_table('members')",
        "not SQL at all",
    ],
)
def test_what_could_change_unseen_is_not(tmp_path, sql):
    assert not is_pure(tmp_path, sql)
