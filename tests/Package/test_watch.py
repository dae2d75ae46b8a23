"""`tickroom watch` on a fake game. test_installed.py has it on a real one."""

import os
import re
import shutil
import signal
import sys
from pathlib import Path

import pytest
from harness import wait_for
from watching import replace, watching

RUNS = "the new server is running"


@pytest.fixture
def game(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("fake_game"), tmp_path / "fake game")
    (folder / "assets").mkdir()
    (folder / "assets/map.tmx").write_text("a map")
    (folder / "assets/items.json").write_text('{"version": 1, "rows": {}}')
    return folder


@pytest.fixture
def start(tool_prefix, game):
    return lambda *flags: watching(tool_prefix, game, f"-DPYTHON={sys.executable}", *flags)


@pytest.fixture
def watch(start):
    with start() as watch:
        watch.expect(RUNS)
        yield watch


def set_version(game, name):
    replace(game / "main.c", re.search(r"version-\w+", (game / "main.c").read_text())[0], f"version-{name}")


def hold_a_build(game):
    """Returns the compiler's process."""
    (game / "hold").touch()
    (game / "held").touch()
    set_version(game, "2")
    return int(wait_for(lambda: (game / "held").read_text().split(), "the compiler")[0])


def last_process(watch):
    return int(re.findall(r"process (\d+)", watch.output())[-1])


def has_ended(process):
    try:
        return ") Z " in Path(f"/proc/{process}/stat").read_text()
    except OSError:
        return True


def test_it_builds_then_stops_the_old_server_and_starts_the_new_on_the_same_ports(watch, game):
    set_version(game, "2")
    said = watch.expect(RUNS)
    assert re.search(r"changed: main\.c\n.*Linking.*version-1 has saved.*version-2 runs", said, re.DOTALL)
    assert {"--port=1001", "--http-port=1002", "--admin-port=1003"} <= set(said.split())

    assert watch.interrupt() == 0
    assert (game / "data/store.sqlite3").read_text() == "saved"
    assert watch.output().count("http://127.0.0.1:1003/console/#token=a%2Fb\n") == 1
    assert list(game.glob("build/watch/*-watch-*")) == []


def test_a_failed_build_or_a_bad_map_leaves_the_old_server_running(watch, game):
    replace(game / "main.c", "int main", "oops main")
    assert "oops" in watch.expect("the build failed; the old server is running")
    replace(game / "CMakeLists.txt", "project(", "oops(")
    watch.expect("could not configure the game; the old server is running")
    replace(game / "CMakeLists.txt", "oops(", "project(")
    replace(game / "main.c", "oops main", "int main")
    replace(game / "assets/map.tmx", "a map", "a bad map")
    watch.expect("the map is bad\n.*the old server is running")
    assert "has saved" not in watch.output()

    replace(game / "assets/map.tmx", "a bad map", "a new map")
    watch.expect(RUNS)


def test_it_goes_back_from_a_server_that_cannot_read_the_store_or_start_or_that_crashes(watch, game):
    for name, cause in [("forgetful", "1 unreadable"), ("stillborn", "no start")]:
        set_version(game, name)
        said = watch.expect("the old server is running")
        assert re.search(f"{cause}.*going back.*version-1 runs", said, re.DOTALL)
    assert "version-forgetful runs" not in watch.output()

    set_version(game, "2")
    watch.expect(RUNS)
    os.kill(last_process(watch), signal.SIGKILL)
    # On a machine so slow that the server outlives its probation, that one is started again.
    watch.expect(r"(?s)ended with signal 9.*(old server\nversion-1|last save\nversion-2) runs")


def test_a_file_that_is_saved_while_it_is_being_compiled_is_compiled_again(watch, game):
    hold_a_build(game)
    set_version(game, "3")
    (game / "hold").unlink()
    assert "version-3 runs" in watch.expect(f"(?s)changed:.*changed:.*({RUNS}|needs no restart)")


def test_outputs_and_scratch_files_are_ignored_and_a_table_needs_no_restart(watch, game):
    (game / "build-other").mkdir()
    (game / "build-other/CMakeCache.txt").touch()
    for name in ["build/a.h", "build-other/a.h", "data/a.h", ".#main.c", "main.c~", "notes.md", "assets/.map.tmx.swp"]:
        (game / name).touch()
    replace(game / "assets/items.json", "{}", '{"sword": {}}')
    said = watch.expect("the server needs no restart")
    assert re.findall("changed: (.*)", said) == ["assets/items.json"]


def test_flags_reach_the_server_and_change_what_needs_a_restart(start, game):
    with start("--no-store-check", "--", "--no-reload-tables") as watch:
        assert "with --no-reload-tables --assets-dir assets" in watch.expect(RUNS)
        replace(game / "assets/items.json", "{}", '{"sword": {}}')
        watch.expect(RUNS)
        set_version(game, "forgetful")
        watch.expect("version-forgetful runs")
        watch.expect(RUNS)
        set_version(game, "unsaved")
        watch.expect(RUNS)
        assert watch.interrupt() == 1
        watch.expect("may not have saved everything")


def test_it_waits_for_a_first_build_that_works_and_names_the_programs_if_it_cannot_choose(start, game):
    with (game / "CMakeLists.txt").open("a") as build:
        build.write("add_executable(Other main.c)\ntarget_link_libraries(Other TickroomHost)\n")
    with start() as watch:
        watch.expect("give --target with one of: FakeServer, Other; save a file to try again")
    with start("--target", "FakeServer") as watch:
        watch.expect(RUNS)
        os.kill(last_process(watch), signal.SIGKILL)
        watch.expect("no server is running|from its last save")
        shutil.rmtree(game / "build")
        set_version(game, "2")
        watch.expect("version-2 runs")


def test_an_interrupt_during_a_build_ends_the_build_and_the_server(watch, game):
    server = last_process(watch)
    compiler = hold_a_build(game)
    assert watch.interrupt() == 0
    assert has_ended(server)
    wait_for(lambda: has_ended(compiler), "the build to end")


def test_it_refuses_a_folder_without_a_game_and_a_flag_of_the_server(tool_prefix, tmp_path):
    for flags, advice in [([], "has no CMakeLists.txt"), (["--port", "1"], "flags for the server follow --")]:
        with watching(tool_prefix, tmp_path, *flags) as watch:
            watch.expect(advice)
            assert watch.process.wait() != 0
