"""Runs the tests in Tools/WebClient/tests, if what they need is there."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

CLIENT = Path(__file__).resolve().parents[3] / "Tools" / "WebClient"


def require(is_there, what):
    if not is_there:
        assert not os.environ.get("CI"), f"{what} is missing"
        pytest.skip(f"{what} is missing")


def run_with_node(name):
    require(shutil.which("node"), "Node.js")
    # Where the server looks. Visual Studio puts the programs one folder deeper than Ninja does.
    page = Path(os.environ["TICKROOM_BIN"]).parent / "share/tickroom/web/index.html"
    require(page.exists(), f"the built page, {page},")
    subprocess.run(["node", f"tests/{name}.test.js"], cwd=CLIENT, timeout=400, check=True)


@pytest.mark.parametrize("name", ["websocket", "agreement", "client", "calls", "rows", "parties", "steps", "jitter"])
def test_protocol(name):
    run_with_node(name)


def test_package():
    run_with_node("package")


def run_with_chromium(name, monkeypatch):
    require(shutil.which("chromium"), "Chromium")
    monkeypatch.setenv("TICKROOM_CHROMIUM", shutil.which("chromium"))
    run_with_node(name)


def test_page(monkeypatch):
    run_with_chromium("page", monkeypatch)


def test_console(monkeypatch):
    run_with_chromium("console", monkeypatch)
