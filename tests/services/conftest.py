import shutil

import pytest

from tests.services.servers import Redis, postgres_programs, throwaway_postgres


@pytest.fixture(scope="session")
def postgres():
    if not postgres_programs():
        pytest.skip("PostgreSQL is not installed")
    with throwaway_postgres() as server:
        yield server


@pytest.fixture(scope="session")
def redis(tmp_path_factory):
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed")
    with Redis(tmp_path_factory.mktemp("redis")) as server:
        yield server
