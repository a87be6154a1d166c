import pytest


@pytest.fixture(autouse=True)
def _with_builds(builds):
    pass
