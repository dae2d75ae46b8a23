"""A real PostgreSQL and Redis for each test, and servers that use them."""

import json
import subprocess

import pytest
from databases import Postgres, Redis, find_program
from harness import PATIENCE_S, require, wait_for


def sql(postgres, statement):
    psql = [find_program("psql"), "-X", "-At", "-v", "ON_ERROR_STOP=1", "-c", statement, postgres.url()]
    return [line.split("|") for line in subprocess.check_output(psql, text=True, timeout=PATIENCE_S).splitlines()]


def wait_until_met(members):
    """Until then a member may not know of one that started after it, or may take it for silent."""

    def states_at(member):
        return [server["state"] for server in json.loads(member.admin("/servers")[1])]

    wait_for(lambda: all(states_at(it) == ["serving"] * len(members) for it in members), "the servers to meet")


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
