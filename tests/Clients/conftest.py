"""The fixtures of the end-to-end tests and of the cluster's, and a client's driver."""

import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS.parent / "scripts/lib"), str(TESTS / "EndToEnd"), str(TESTS / "Cluster")]
pytest.register_assert_rewrite("scenarios", "vectors", "drivers")

from drivers import Driver  # noqa: E402
from fixtures import certificate, other_certificate, start_server  # noqa: E402, F401
from members import postgres, redis, start_member  # noqa: E402, F401


@pytest.fixture
def start_driver(driver_command):
    drivers = []

    def start():
        drivers.append(Driver(driver_command))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.stop()
