import pytest

from liftwell.catalog import result_tables
from tests.publishing.postgres_server import PASSWORD, running_server


@pytest.fixture
def few_tables(monkeypatch):
    """Publish only what the history reads, for tests that publish many times."""
    needed = {name: result_tables()[name] for name in ("experiments", "experiment_results", "pilot_results")}
    monkeypatch.setattr("liftwell.publishing.publish.result_tables", lambda: needed)


@pytest.fixture(scope="session")
def postgres_port():
    with running_server() as port:
        yield port


@pytest.fixture
def postgres(postgres_port, monkeypatch):
    """A connection to an empty database, which is also where builds publish."""
    psycopg = pytest.importorskip("psycopg")
    url = f"postgresql://owner:{PASSWORD}@127.0.0.1:{postgres_port}/postgres"
    monkeypatch.setenv("LIFTWELL_POSTGRES_URL", url)
    with psycopg.connect(url, autocommit=True, options="-c search_path=public,liftwell") as reader:
        reader.execute("drop schema if exists liftwell, public cascade; create schema public")
        yield reader
