"""The C++ client, and the C library over it."""

import os
import subprocess

import pytest
from harness import PATIENCE_S
from platforms import command
from scenarios import Scenarios


@pytest.fixture
def how():
    return "udp"


class TestCpp(Scenarios):
    @pytest.fixture
    def driver_command(self):
        return command("CppDriver")


class TestC(Scenarios):
    has_typed_state = False

    @pytest.fixture
    def driver_command(self):
        return command("CDriver")

    def test_the_unreal_plugins_logic(self, start_server):
        env = {**os.environ, "TICKROOM_PORT": str(start_server().port)}
        subprocess.run(command("UnrealCoreTests"), env=env, check=True, timeout=4 * PATIENCE_S)
