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

    def test_the_unreal_plugins_logic(self, start_server, certificate):
        sample = start_server("--tls-cert-file", certificate[0], "--tls-key-file", certificate[1], "--tls-optional")
        env = {
            **os.environ,
            "TICKROOM_PORT": str(sample.port),
            "TICKROOM_WEB_GAME_PORT": str(start_server(program="WebGame").port),
            "TICKROOM_CERTIFICATE": str(certificate[0]),
        }
        # Brief, so that the first lines of a failure's message, which CI repeats, name the test that failed.
        tests = command("UnrealCoreTests", "--gtest_brief=1")
        printed = subprocess.run(tests, env=env, stdout=subprocess.PIPE, text=True, timeout=8 * PATIENCE_S, check=False)
        assert printed.returncode == 0, printed.stdout
        assert "SKIPPED" not in printed.stdout
