"""A real PostgreSQL and Redis for each test, and servers that use them."""

import pytest
from databases import Postgres, Redis, find_program
from harness import require


@pytest.fixture
def postgres():
    require(find_program("initdb"), "PostgreSQL")
    with Postgres() as running:
        yield running


@pytest.fixture
def redis():
    require(find_program("redis-server"), "Redis")
    with Redis() as running:
        yield running


@pytest.fixture
def start_member(postgres, redis, start_server):
    return lambda *flags: start_server("--database", postgres.url(), "--redis", redis.url(), *flags)
