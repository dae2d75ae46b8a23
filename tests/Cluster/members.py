"""A real PostgreSQL and Redis for each test, and servers that use them."""

import subprocess

import pytest
from databases import Postgres, Redis, find_program
from harness import PATIENCE_S, require


def sql(postgres, statement):
    psql = [find_program("psql"), "-X", "-At", "-v", "ON_ERROR_STOP=1", "-c", statement, postgres.url()]
    return [line.split("|") for line in subprocess.check_output(psql, text=True, timeout=PATIENCE_S).splitlines()]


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
