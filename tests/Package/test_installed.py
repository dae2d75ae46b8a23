"""The .deb, unpacked somewhere else."""

import http.client
import os
import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from engine_player import EnginePlayer
from harness import require, require_tool, wait_for
from starter import BUILD, PATIENCE_S, ROOT, build, check_that_it_plays, serving, succeed
from watching import replace, watching

NEW_WALL = '<object id="20" x="600" y="400" width="40" height="40"/>'
PLACE = ["Avatar.name", "Object.x", "Object.y"]


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    if not shutil.which("dpkg-shlibdeps"):
        assert not os.environ.get("CI"), "dpkg-dev is not installed"
        pytest.skip("dpkg-dev is not installed")
    folder = tmp_path_factory.mktemp("package")
    succeed("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    return next(folder.glob("tickroom_*.deb"))


@pytest.fixture(scope="module")
def prefix(package):
    succeed("dpkg-deb", "--extract", package, package.parent / "root")
    return package.parent / "root/usr"


def includes(path):
    return re.findall(r'#include "(\w+/[^"]+)"', path.read_text(encoding="utf-8"))


def test_it_depends_on_the_package_of_each_library_that_the_server_loads(package, prefix):
    depends = {entry.split()[0] for entry in succeed("dpkg-deb", "--field", package, "Depends").split(",")}
    libraries = re.findall(r"Shared library: \[(.+)\]", succeed("readelf", "--dynamic", prefix / "bin/GameServer"))
    assert libraries
    for library in libraries:
        owners = {line.split(":")[0] for line in succeed("dpkg", "--search", f"*/{library}").splitlines()}
        provided = succeed("dpkg-query", "--show", "--showformat=${Provides} ", *owners).replace(",", " ").split()
        assert depends & {*owners, *provided}, library
    assert {"python3-jinja2", "protobuf-compiler", "libprotobuf-dev"} <= depends


def test_the_server_finds_its_assets_and_page_from_any_folder(prefix, tmp_path):
    (tmp_path / "link").symlink_to(prefix / "bin/GameServer")
    with serving(tmp_path / "link", tmp_path) as (port, log):
        succeed(
            prefix / "bin/DummyClient", "--port", str(port), "--scenario", "town", "--clients", "5", "--duration", "1"
        )
        if (BUILD / "share/tickroom/web/index.html").exists():
            http_port = int(re.search(r"play at http://127\.0\.0\.1:(\d+)/", log.read_text())[1])
            with closing(http.client.HTTPConnection("127.0.0.1", http_port, timeout=PATIENCE_S)) as connection:
                connection.request("GET", "/")
                assert b"<html" in connection.getresponse().read()


def test_the_generator_runs(prefix, tmp_path):
    proto = prefix / "share/tickroom/protocol/Protocol.proto"
    listed = succeed(
        prefix / "bin/tickroom-packets", f"--path={proto}", "--recv=C2S_", "--send=S2C_", "--list", cwd=tmp_path
    )
    assert listed.startswith("1000 C2S_LOGIN\n")


def test_the_headers_need_no_others_and_are_all_that_the_sample_and_the_docs_use(prefix):
    folder = prefix / "include/tickroom"
    users = [*folder.rglob("*.h"), *ROOT.glob("GameServer/Game/*.*"), *ROOT.glob("docs/*.md")]
    wanted = {name for path in users for name in includes(path)}
    ours = {name for name in wanted if (ROOT / name).exists() and not name.startswith("GameServer/Game/")}
    assert len(ours) > 50
    assert {name for name in ours if not (folder / name).exists()} == set()


def test_the_cmake_package_does_not_name_the_checkout(prefix):
    assert [path for path in Path(prefix, "lib/cmake/Tickroom").iterdir() if str(ROOT) in path.read_text()] == []


def test_the_rpg_builds_against_it_and_passes_its_tests(prefix, tmp_path):
    flags = f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0"
    succeed(build(prefix / "share/doc/tickroom/examples/rpg", tmp_path, *flags) / "RpgTests")


@pytest.fixture(scope="module")
def new_game(prefix, tmp_path_factory):
    """The folder of a game that `tickroom new` has made. The tests share its build."""
    folder = tmp_path_factory.mktemp("games") / "내 class"
    succeed(prefix / "bin/tickroom", "new", folder)
    return folder


@pytest.fixture
def watch(prefix, new_game, tmp_path):
    with watching(prefix, new_game, "--", "--port", "0", "--data-dir", tmp_path / "data") as watch:
        watch.expect("the new server is running")
        yield watch


def test_a_new_game_builds_without_a_warning_passes_its_test_and_plays(watch, new_game):
    built = new_game / "build/watch"
    assert "warning:" not in watch.output() + succeed("cmake", "--build", built)
    assert "100% tests passed" in succeed("ctest", "--test-dir", built, "--no-tests=error")
    check_that_it_plays(built / "bin", name="Class")


def test_a_player_keeps_their_place_while_the_game_is_edited(watch, new_game, wire):
    port = int(re.search(r"listening on \S+:(\d+)", watch.output())[1])
    player = EnginePlayer(wire, port, name="Mina").enter("hill")
    room, start = player.room.id, player.fields(player.own)

    def await_own(condition):
        player.next("S_SNAPSHOT", lambda _: condition(player.fields(player.own)["Score.carried"]))

    def resume():
        watch.expect("the new server is running")
        resumed = EnginePlayer(wire, port, method="resume", secret=player.welcome.resume_token)
        resumed.welcome = resumed.next("S_WELCOME")
        assert resumed.next("S_JOINED").room.id == room
        return resumed

    # The same connection outlasts a failed build, a bad map, a bad table, and a table that widens the hill.
    replace(new_game / "Earner.cpp", "kPointsPerTick = 1;", "kPointsPerTick = oops;")
    watch.expect("the build failed; the old server is running")
    replace(new_game / "assets/hill.tmx", "</map>", "</pam>")
    replace(new_game / "Earner.cpp", "oops", "-1000000")
    watch.expect(r"hill\.tmx: line \d+.*\n.*cannot set the game up; the old server is running")
    replace(new_game / "assets/rules.json", '"speed"', '"sped"')
    watch.expect("goes on with the old: .*speed")
    replace(new_game / "assets/rules.json", '"sped"', '"speed"')
    replace(new_game / "assets/rules.json", "200", "450")
    await_own(lambda carried: carried > 0)

    replace(new_game / "assets/hill.tmx", " </objectgroup>\n</pam>", f"{NEW_WALL}</objectgroup></map>")
    player = resume()
    assert len(player.next("S_WALLS").walls) == (new_game / "assets/hill.tmx").read_text().count("<object ")
    await_own(lambda carried: carried < 0)
    now = player.fields(player.own)
    assert [now[key] for key in PLACE] == [start[key] for key in PLACE]

    assert watch.output().count("/console/#token=") == 1
    assert watch.interrupt() == 0


def test_the_page_of_a_new_game_plays_across_a_restart(watch, new_game, prefix):
    require((prefix / "share/tickroom/client/index.js").exists(), "the web client")
    url = wait_for(lambda: re.search(r"play at (\S+)\n", watch.output()), "the page's address")[1]
    script = Path(__file__).with_name("starter_page.mjs")
    succeed(require_tool("node"), script, require_tool("chromium"), url, new_game / "web/style.css", timeout=120)
