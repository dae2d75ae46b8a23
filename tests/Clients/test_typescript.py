"""The TypeScript client, in Node.js."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from harness import require, require_tool
from scenarios import Scenarios

HERE = Path(__file__).resolve().parent
CLIENT = HERE.parents[1] / "Tools" / "WebClient"


@pytest.fixture
def how():
    return "ws"


@pytest.fixture(scope="module")
def driver_command(tmp_path_factory):
    node = require_tool("node")
    require((CLIENT / "dist/index.js").exists(), "the built TypeScript library")
    folder = tmp_path_factory.mktemp("state")
    flags = ["--lang=ts", f"--schema={HERE / 'fixtures/schema-1.json'}", "--output=State", f"--out-dir={folder}"]
    env = {**os.environ, "PYTHONPATH": str(CLIENT.parent / "PacketGenerator")}
    subprocess.run([sys.executable, "-B", "-m", "packet_generator", *flags], env=env, check=True)
    return [node, CLIENT / "tests/driver.js", folder / "State.ts"]


class TestTypeScript(Scenarios):
    pass
