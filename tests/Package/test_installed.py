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
from playground import PlaygroundPlayer
from starter import BUILD, PATIENCE_S, ROOT, build, check_that_it_plays, serving, succeed
from tutorial import read_steps
from watching import replace, watching

BUY_TROPHY = "class_game.Shop/BuyTrophy"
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
def steps():
    """The tutorial, for a folder whose name has Hangul, a space and a keyword of C++."""
    return read_steps(folder="내 class", name="Class")


@pytest.fixture(scope="module")
def new_game(prefix, steps, tmp_path_factory):
    """The folder of the game that the tutorial's `tickroom new` has made. The tests share its build."""
    (program, *arguments), (cd, folder), last = steps["Get it running"].commands
    # The fixture `watch` runs the last one.
    assert (cd, last) == ("cd", ["tickroom", "watch"])
    parent = tmp_path_factory.mktemp("games")
    succeed(prefix / "bin" / program, *arguments, cwd=parent)
    return parent / folder


@pytest.fixture
def watch(prefix, new_game, tmp_path):
    with watching(prefix, new_game, "--", "--port", "0", "--data-dir", tmp_path / "data") as watch:
        watch.expect("the new server is running")
        yield watch


@pytest.fixture
def rules_put_back(new_game):
    """The tutorial widens the hill, but the later tests need players who start outside it."""
    rules = new_game / "assets/rules.json"
    original = rules.read_bytes()
    yield
    rules.write_bytes(original)


def make_edits(watch, game, step):
    """Returns once `tickroom watch` has dealt with them, and is idle."""
    outcome = r"the new server is running|the server needs no restart|the old server is running|save a file to try"
    (lock,) = game.glob("*.lock")
    old_ids = lock.read_text()
    with watch.paused():
        for edit in step.edits:
            edit.apply(game)
    output = watch.expect(outcome)
    # A build that gives out new ids writes the lock, which starts another build.
    if lock.read_text() != old_ids:
        output += watch.expect(outcome)
    assert not re.search("the old server is running|save a file to try", output), output


def play_page(watch, prefix, script, *arguments):
    require((prefix / "share/tickroom/client/index.js").exists(), "the web client")
    url = wait_for(lambda: re.search(r"play at (\S+)\n", watch.output()), "the page's address")[1]
    path = Path(__file__).with_name(script)
    succeed(require_tool("node"), path, require_tool("chromium"), url, *arguments, timeout=120)


def buy_trophy(player):
    wait_for(lambda: player.component("Score")["carried"] >= 20, "the price of a trophy")
    player.send("C_BANK", answer="S_BANKED")
    banked = player.component("Score")["banked"]
    assert player.call(BUY_TROPHY)["kind"] == "reply"
    assert player.component("Score")["banked"] == banked - 20


@pytest.mark.usefixtures("rules_put_back")
def test_the_tutorial_builds_without_a_warning_and_each_step_works(watch, new_game, steps, prefix, wire):
    port = re.search(r"listening on \S+:(\d+)", watch.output())[1]
    # The fixtures have unpacked the package instead, and a release build would compile the whole game a second time.
    remaining = [heading for heading in steps if heading not in ("Install Tickroom", "Build it for players")]

    def follow(heading):
        assert remaining.pop(0) == heading
        make_edits(watch, new_game, steps[heading])
        return steps[heading].commands

    follow("Get it running")
    with PlaygroundPlayer(watch) as ann:
        wait_for(lambda: ann.component("Score")["carried"] > 0, "the hill to reach the start")

    follow("Add a packet")
    with PlaygroundPlayer(watch) as ann:
        assert "Ann" in ann.send("C_CHEER", answer="S_CHEERED")

    follow("Add a call")
    with PlaygroundPlayer(watch) as ann:
        assert ann.call(BUY_TROPHY)["text"] == "Bank 20 points first."
        buy_trophy(ann)

    veteran = EnginePlayer(wire, int(port), name="Bob").enter("hill")
    follow("Add a component")
    veteran = EnginePlayer(wire, int(port), method="resume", secret=veteran.welcome.resume_token)
    veteran.next("S_SNAPSHOT")
    assert veteran.fields(veteran.own)["Trophies.count"] == 0
    with PlaygroundPlayer(watch) as ann:
        buy_trophy(ann)
        assert ann.component("Trophies") == {"count": 1}
        ann.join()
        assert ann.component("Trophies") == {"count": 0}

    follow("Add a save")
    with PlaygroundPlayer(watch) as ann:
        buy_trophy(ann)
        ann.join()
        assert ann.component("Trophies") == {"count": 1}

    test_output = "".join(succeed(*command, cwd=new_game) for command in follow("Add a test"))
    assert "100% tests passed, 0 tests failed out of 2" in test_output

    build_command, bots_command = follow("Add a load test")
    assert "warning:" not in watch.output() + test_output + succeed(*build_command, cwd=new_game)
    with PlaygroundPlayer(watch) as ann:
        calls = ann.count("calls_served") + ann.count("calls_failed")
        # Of two flags with one name, the last counts.
        report = succeed(*bots_command, "--port", port, "--duration", "1", cwd=new_game, timeout=PATIENCE_S)
        assert "connected  30 of 30" in report
        assert ann.count("calls_served") + ann.count("calls_failed") >= calls + 30

    assert remaining == []
    check_that_it_plays(new_game / "build/watch/bin", name="Class")
    play_page(watch, prefix, "tutorial_page.mjs")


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
    play_page(watch, prefix, "starter_page.mjs", new_game / "web/style.css")
