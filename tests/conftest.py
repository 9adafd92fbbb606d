import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of public data sets, which their licences keep out of this repository."""
    folder = os.environ.get("LIFTWELL_REFERENCE_DATA")
    if not folder:
        pytest.skip("LIFTWELL_REFERENCE_DATA is not set")
    return Path(folder).resolve()
