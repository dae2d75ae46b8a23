"""`tickroom new`. test_installed.py builds and plays what it makes."""

import re
import subprocess
import sys

import pytest


@pytest.fixture
def new(tool_prefix, tmp_path):
    command = [sys.executable, tool_prefix / "bin/tickroom", "new"]
    return lambda *words: subprocess.run(
        [*command, *words], cwd=tmp_path, capture_output=True, encoding="utf-8", check=False
    )


@pytest.mark.parametrize(
    ("folder", "program", "library", "namespace"),
    [
        ("pong", "Pong", "PongGame", "pong_game"),
        ("my-game", "MyGame", "MyGame", "my_game"),
        ("games/Space Race 2/", "SpaceRace2", "SpaceRace2Game", "space_race_2_game"),
        ("MMOWorld", "MmoWorld", "MmoWorldGame", "mmo_world_game"),
        ("class", "Class", "ClassGame", "class_game"),
        ("2048", "My2048", "My2048Game", "my_2048_game"),
        ("Café", "Cafe", "CafeGame", "cafe_game"),
        ("게임", "MyGame", "MyGame", "my_game"),
        ("game", "MyGame", "MyGame", "my_game"),
        ("tickroom", "MyTickroom", "MyTickroomGame", "my_tickroom_game"),
        ("hill-climb", "HillClimb", "HillClimbGame", "hill_climb_game"),
    ],
)
def test_the_game_is_named_after_its_folder(new, tmp_path, folder, program, library, namespace):
    assert new(folder).returncode == 0
    game = tmp_path / folder
    build = (game / "CMakeLists.txt").read_text()
    assert re.findall(r"add_(?:library|executable)\((\w+)", build) == [
        library,
        *(program + role for role in ("Server", "Bots", "Tests")),
    ]
    assert [name for name in re.findall(r"[\w/]+\.(?:cpp|proto|lock|cmake)", build) if not (game / name).exists()] == []
    assert f"package {namespace};" in (game / f"{library}.proto").read_text()
    assert f"{namespace}::SetUp" in (game / "main.cpp").read_text()
    assert '.name = "hill"' in (game / f"{library}.cpp").read_text()
    assert "/data/" in (game / ".gitignore").read_text()


def test_it_prints_the_next_commands_and_the_title_stays_text(new, tmp_path, tool_prefix):
    assert f"cd 'Cat & Mouse'\n    '{tool_prefix}/bin/tickroom' watch\n" in new("Cat & Mouse").stdout
    assert "<title>Cat &amp; Mouse</title>" in (tmp_path / "Cat & Mouse/web/index.html").read_text()


def test_it_fills_a_fresh_repository(new, tmp_path):
    (tmp_path / ".git").mkdir()
    result = new(".")
    assert (result.returncode, "cd " in result.stdout) == (0, False)
    assert (tmp_path / "Earner.cpp").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["."], "not empty, since it has README.md"),
        (["README.md"], "is a file"),
        (["README.md/game"], "Not a directory"),
        (["a;b"], "has ';' in it"),
        (["c# game"], "has '#' in it"),
        (["my", "game"], "quote a name that has spaces"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(new, tmp_path, words, cause):
    (tmp_path / "README.md").write_text("mine")
    result = new(*words)
    assert result.returncode != 0
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"README.md": "mine"}
