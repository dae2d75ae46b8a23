"""Three servers and 300 clients, while servers and databases are drained, killed, paused and restarted."""

import json
import os
import signal
import subprocess
from collections import defaultdict

import pytest
from engine_player import EnginePlayer
from harness import PATIENCE_S, command, wait_for
from members import sql, wait_until_met
from traders import NAMES, Trader

# A sanitizer makes a server several times slower.
CLIENTS = 300 if not os.environ.get("TICKROOM_SANITIZE") else 30
FLAGS = ("--lease-s", 2, "--save-period-s", 0.5)
FIRST_COINS = 10

AUDIT = """
CREATE TABLE tickroom.audit (number bigserial, key bytea, value bytea);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
    'BEGIN INSERT INTO tickroom.audit (key, value) VALUES (new.key, new.value); RETURN NULL; END';
CREATE TRIGGER note AFTER INSERT OR UPDATE ON tickroom.characters FOR EACH ROW EXECUTE FUNCTION note();
"""


def listed(server, what):
    return json.loads(server.admin(what)[1])


def await_all_playing(servers, count):
    def playing():
        return sum(bool(it["room"] and it["address"]) for server in servers for it in listed(server, "/players"))

    wait_for(lambda: playing() == count, "everyone to be back in a room")


def await_gifts(traders):
    before = [trader.acknowledged for trader in traders]
    wait_for(lambda: all(it.acknowledged > was + 1 for it, was in zip(traders, before, strict=True)), "gifts")


@pytest.fixture
def start_traders(wire):
    traders = []

    def start(ports):
        room = {"type": "town", "is_private": True}
        for index in range(len(NAMES)):
            traders.append(Trader(wire, index, ports, room))
            traders[-1].start()
            room = {
                "mode": "BY_ID",
                "room_id": next(iter(wait_for(lambda: traders[-1].rooms_seen, "a trader to join"))),
            }
        return traders

    yield start
    for trader in traders:
        trader.is_stopping.set()


def check_saves(postgres, wire, traders):
    promised = [trader.acknowledged for trader in traders]
    history = defaultdict(list)
    for key, value in sql(postgres, "SELECT encode(key, 'escape'), value FROM tickroom.audit ORDER BY number"):
        history[int(key)].append(wire.SavedHero.FromString(bytes.fromhex(value[2:])))
    given = [[hero.coins_given for hero in history[trader.player_id]] for trader in traders]
    # A save from a superseded owner would have taken a count back.
    assert all(counts == sorted(counts) for counts in given)
    assert all(counts[-1] >= count for counts, count in zip(given, promised, strict=True))
    coins = [history[trader.player_id][-1].coins for trader in traders]
    assert coins == [FIRST_COINS - given[index][-1] + given[index - 1][-1] for index in range(len(traders))]
    assert len(set.union(*(trader.rooms_seen for trader in traders))) == 1


def test_no_acknowledged_save_is_lost_and_none_is_taken_from_a_superseded_owner(
    start_member, start_traders, postgres, redis, wire, tmp_path
):
    servers = [start_member(*FLAGS) for _ in range(3)]
    sql(postgres, AUDIT)
    wait_until_met(servers)
    ports = [server.port for server in servers]
    traders = start_traders(ports)

    def recover(alive):
        ports[:] = [server.port for server in alive]
        await_all_playing(alive, CLIENTS + len(traders))
        await_gifts(traders)
        check_saves(postgres, wire, traders)
        return next(server for server in alive if server.port == traders[0].port)

    flags = ["--port", ports[0], "--clients", CLIENTS, "--duration", 600, "--json", tmp_path / "report.json"]
    with (
        (tmp_path / "load").open("w") as output,
        subprocess.Popen(command("DummyClient", "--scenario", "town", *flags), stdout=output) as load,
    ):
        try:
            wait_for(lambda: "measuring" in (tmp_path / "load").read_text(), "the clients")
            drained = recover(servers)
            drained.admin("/drain", {"draining": True})
            wait_for(lambda: not listed(drained, "/players") and not listed(drained, "/rooms"), "the drain")
            killed = recover(servers)
            drained.admin("/drain", {"draining": False})
            wait_until_met(servers)

            killed.process.kill()
            servers.remove(killed)
            recover(servers)
            servers.append(start_member(*FLAGS))
            wait_until_met(servers)

            # It wakes with gifts in its sockets, which it applies to a room that has long gone on elsewhere.
            paused = recover(servers)
            stranded = [trader.player for trader in traders]
            paused.process.send_signal(signal.SIGSTOP)
            ports.remove(paused.port)
            for index, player in enumerate(stranded):
                player.send("C_GIVE", to=NAMES[(index + 1) % len(NAMES)], coins=1)
            await_gifts(traders)
            paused.process.send_signal(signal.SIGCONT)
            paused.wait_until_logged("has lost its lease")
            recover(servers)
            wait_until_met(servers)

            epochs = sql(postgres, "SELECT epoch FROM tickroom.servers")
            redis.stop()
            wait_for(lambda: all("out of reach" in server.log() for server in servers), "Redis to be missed")
            await_gifts(traders)
            redis.start()
            wait_until_met(servers)
            recover(servers)
            assert sql(postgres, "SELECT epoch FROM tickroom.servers") == epochs
        finally:
            load.send_signal(signal.SIGINT)
            load.wait(PATIENCE_S)
            # A bot that has failed shows above only as a player who is missing.
            print((tmp_path / "load").read_text())

    report = json.loads((tmp_path / "report.json").read_text())
    print(report, [trader.acknowledged for trader in traders])
    assert (report["clients_connected"], report["errors"]) == (CLIENTS, 0)
    for server in servers:
        server.stop()
        assert "set aside" not in server.log()


def test_rooms_play_on_while_a_database_is_down_and_the_rest_is_refused_with_a_reason(
    start_member, start_traders, postgres, redis, wire
):
    servers = [start_member(*FLAGS) for _ in range(2)]
    sql(postgres, AUDIT)
    wait_until_met(servers)
    traders = start_traders([server.port for server in servers])
    far_room = {"mode": "BY_ID", "room_id": next(iter(traders[0].rooms_seen))}
    other = next(server for server in servers if server.port != traders[0].port)
    player = EnginePlayer(wire, other.port)
    player.next("S_WELCOME")
    epochs = sql(postgres, "SELECT epoch FROM tickroom.servers")

    def check_playing_on():
        """For longer than a lease."""
        player.send("C_JOIN", request=1, **far_room)
        assert "out of reach" in player.next("S_REFUSED").text
        player.send("C_JOIN", request=2, type="field", mode="CREATE")
        player.next("S_JOINED")
        player.next("S_SNAPSHOT", lambda snapshot: snapshot.tick > 60)

    redis.stop()
    other.wait_until_logged("out of reach")
    check_playing_on()
    player.send("C_CHAT", scope="CHAT_SERVER", text="hello?")
    assert "out of reach" in player.next("S_REFUSED").text
    await_gifts(traders)
    redis.start()
    wait_until_met(servers)

    postgres.stop()
    wait_for(lambda: all(server.admin("/readyz") == (503, "cannot save\n") for server in servers), "a failure")
    check_playing_on()
    assert "try again" in EnginePlayer(wire, other.port).next("S_GOODBYE").text
    postgres.start()
    wait_until_met(servers)
    await_gifts(traders)
    check_saves(postgres, wire, traders)
    assert sql(postgres, "SELECT epoch FROM tickroom.servers") == epochs
    player.send("C_JOIN", request=3, **far_room)
    assert player.next("S_REDIRECT").server.port == traders[0].port
