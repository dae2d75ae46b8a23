"""What the first release stored opens whole, and a client of that release plays."""

import json
import shutil

import pytest
from engine_player import ROOT, EnginePlayer
from harness import Player, run
from releases import FIRST, PASSWORD, lines_of

FACTS = json.loads((FIRST / "data.json").read_text(encoding="utf-8"))


@pytest.fixture
def server(start_server, tmp_path):
    # The default way to copy needs a function that Wine 8 lacks.
    shutil.copytree(FIRST / "data", tmp_path / "data", copy_function=shutil.copyfile)
    return start_server("--data-dir", tmp_path / "data")


def purse_of(player):
    return {name: value for name, value in player.fields(player.own).items() if name.startswith("Purse.")}


def test_its_checkpoint_is_restored_and_its_players_resume_there(server, wire):
    server.wait_until_logged(f"{FACTS['room']} restored at {FACTS['saved_at']}")
    for name, known in FACTS["present"].items():
        player = EnginePlayer(wire, server.port, method="resume", secret=known["resume_token"])
        welcome = player.next("S_WELCOME")
        assert (welcome.name, welcome.player_id) == (name, known["id"])
        assert player.next("S_JOINED").room.id == FACTS["room"]
        player.next("S_SNAPSHOT")
        assert purse_of(player).items() >= known["hero"].items()


def test_its_accounts_log_in_and_have_their_characters(server, wire):
    bo = EnginePlayer(wire, server.port, method="password", name="Bo", secret=PASSWORD).enter("arena")
    assert purse_of(bo).items() >= {"Purse.coins": 6, "Purse.given": 4}.items()

    mina = EnginePlayer(wire, server.port, method="password", name="미나", secret=PASSWORD)
    assert mina.next("S_WELCOME").player_id == FACTS["present"]["미나"]["id"]
    stranger = EnginePlayer(wire, server.port, method="password", name="Ann", secret="not her password")
    assert stranger.next("S_GOODBYE").reason == wire.REASON_DENIED


def test_its_ban_holds(server, wire):
    goodbye = EnginePlayer(wire, server.port, method="password", name="Cheat", secret=PASSWORD).next("S_GOODBYE")
    assert goodbye.reason == wire.REASON_BANNED
    assert "속임수" in goodbye.text


def test_its_replay_plays_to_the_end():
    (recording,) = (FIRST / "data/replays").iterdir()
    result = run("GameServer", "replay", recording)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "cut short" not in result.stdout


def test_its_client_walks_chats_and_trades(start_server, wire):
    server = start_server()
    ann, bo = (EnginePlayer(wire, server.port, name=name).enter() for name in ("Ann", "Bo"))
    start = ann.fields(ann.own)["Object.x"]
    ann.send("C_INPUT", sequence=1, move_x=1000)
    ann.next("S_SNAPSHOT", lambda snapshot: snapshot.last_input == 1)
    assert ann.fields(ann.own)["Object.x"] == pytest.approx(start + 25, abs=0.5)

    ann.send("C_CHAT", text="안녕")
    bo.next("S_CHAT", lambda line: line.text == "안녕")
    ann.send("C_GIVE", to=bo.welcome.name, coins=2)
    assert ann.next("S_GIVEN").refusal == ""
    server.stop()
    assert bo.next("S_GOODBYE").reason == wire.REASON_SHUTDOWN


def test_its_classic_client_enters_and_chats(start_server, compile_proto):
    player = Player(compile_proto("Protocol"), start_server().port)
    assert player.next("S2C_ENTER_GAME").success
    player.send("C2S_CHAT", msg="안녕")
    player.next("S2C_CHAT", lambda line: "안녕" in line.msg)


@pytest.mark.parametrize("lock", ["Protocol/Protocol.lock", "Protocol/Tickroom.lock", "GameServer/Game/Sample.lock"])
def test_its_packets_keep_their_ids(lock):
    released = {line for line in lines_of(f"protocol/{lock.rpartition('/')[2]}") if line[:1].isdigit()}
    assert released
    assert released <= set((ROOT / lock).read_text(encoding="utf-8").splitlines())


@pytest.mark.parametrize("program", ["GameServer", "DummyClient"])
def test_its_flags_are_still_offered(program):
    offered = run(program, "--help").stdout.replace(",", " ").replace("{", " ").split()
    assert set(lines_of(f"{program}.flags")) - set(offered) == set()
