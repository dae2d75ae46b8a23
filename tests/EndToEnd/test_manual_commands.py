"""The programs take the settings and the flags that the manual's examples show."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest
from harness import run

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PROGRAMS = {
    "GameServer": "GameServer",
    "build/bin/GameServer": "GameServer",
    "scripts/run": "GameServer",
    "scripts/load": "DummyClient",
}


def blocks_of(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


# The table `game` holds a game's own settings, which the sample does not have.
SETTINGS = [
    pytest.param(block, id=page.stem) for page in PAGES for block in blocks_of(page, "toml") if "[game]" not in block
]
COMMANDS = [
    pytest.param(words, id=f"{page.stem}: {words[0]}")
    for page in PAGES
    for block in blocks_of(page, "sh")
    for line in block.replace("\\\n", " ").splitlines()
    if (words := shlex.split(line, comments=True))[1:] and words[0] in PROGRAMS
]


def test_the_examples_are_found():
    assert SETTINGS
    assert COMMANDS


@pytest.mark.parametrize("block", SETTINGS)
def test_the_server_takes_the_settings(block, tmp_path):
    (tmp_path / "server.toml").write_text(block, encoding="utf-8")
    result = run("GameServer", "--config", "server.toml", "--print-config", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert tomllib.loads(block).keys() <= tomllib.loads(result.stdout).keys()


@pytest.mark.parametrize("words", COMMANDS)
def test_the_program_has_the_command_and_its_flags(words):
    program = PROGRAMS[words[0]]
    subcommand = [] if words[1].startswith("-") else [words[1]]
    usage = run(program, "--help").stdout
    if subcommand:
        assert re.search(rf"^  {words[1]} ", usage, re.MULTILINE)
        usage += run(program, *subcommand, "--help").stdout
    assert {word for word in words if word.startswith("--")} <= set(re.findall(r"--[\w-]+", usage))
