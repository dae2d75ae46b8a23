"""The client libraries, the commands and the script, against real databases."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from engine_player import EnginePlayer
from harness import PATIENCE_S, command, require_tool, run, wait_for
from lost_rooms import check_bots_join_anew
from members import sql, wait_until_met
from ports import reserve_port

ROOT = Path(__file__).resolve().parents[2]
LOGIN = {"name": "Mina", "secret": "correct horse"}


def test_the_port_of_a_database_is_kept_until_it_starts():
    address = ("127.0.0.1", reserve_port())
    with socket.socket() as stranger, pytest.raises(OSError, match="in use"):
        stranger.bind(address)
    socket.create_server(address).close()


def test_the_store_and_the_native_client(postgres, redis):
    env = {**os.environ, "TICKROOM_TEST_DATABASE": postgres.url(), "TICKROOM_TEST_REDIS": redis.url()}
    subprocess.run(command("ClusterTests"), env=env, timeout=600, check=True)


def test_the_browser_client(postgres, redis):
    node = require_tool("node")
    if not Path(os.environ["TICKROOM_BUILD"], "share/tickroom/web/index.html").exists():
        assert not os.environ.get("CI"), "the page is not built"
        pytest.skip("the page is not built")
    env = {**os.environ, "TICKROOM_TEST_DATABASE": postgres.url(), "TICKROOM_TEST_REDIS": redis.url()}
    subprocess.run([node, "tests/cluster.test.js"], cwd=ROOT / "Tools/WebClient", env=env, timeout=300, check=True)


def test_a_copied_store_brings_its_rooms_and_players_into_a_cluster(start_server, start_member, postgres, wire):
    alone = start_server()
    before = EnginePlayer(wire, alone.port, method="register", **LOGIN).enter()
    copy = ["copy-store", "--data-dir", alone.data, "--database", postgres.url()]
    assert "a server is using that store" in run("GameServer", *copy).stderr
    alone.stop()
    assert run("GameServer", *copy).stdout == "copied 4 rows\n"
    assert "copy into an empty one" in run("GameServer", *copy).stderr

    after = EnginePlayer(wire, start_member().port, method="resume", secret=before.welcome.resume_token)
    assert after.next("S_WELCOME").player_id == before.welcome.player_id
    assert after.next("S_JOINED").room.id == before.room.id


def test_one_server_needs_no_redis_to_keep_its_rooms_in_postgresql(start_server, postgres, wire):
    first = start_server("--database", postgres.url())
    before = EnginePlayer(wire, first.port, method="register", **LOGIN).enter()
    first.stop()
    assert not (first.data / "store.sqlite3").exists()
    after = EnginePlayer(wire, start_server("--database", postgres.url()).port, method="password", **LOGIN)
    assert after.next("S_JOINED").room.id == before.room.id


def follow(wire, player, request):
    """Sends the join, and returns the player's connection once it is answered, with the answer."""
    player.send("C_JOIN", request=1, **request)
    while True:
        name, packet = next(it for it in player.packets() if it[0] in ("S_JOINED", "S_REFUSED", "S_REDIRECT"))
        if name != "S_REDIRECT":
            return player, packet
        player = EnginePlayer(wire, packet.server.port, method="ticket", secret=packet.ticket)


def test_a_guest_becomes_an_account_that_another_server_then_loads(start_member, wire):
    first = start_member()
    guest = EnginePlayer(wire, first.port).enter()
    guest.send("C_BECOME_ACCOUNT", request=2, method="register", **LOGIN)
    account = guest.next("S_WELCOME").player_id
    guest.next("S_DONE")
    guest.send("C_CHANGE_PASSWORD", request=3, name="Mina", old_password=LOGIN["secret"], new_password="battery staple")
    guest.next("S_DONE")
    guest.send("C_QUIT")
    first.stop()

    again = EnginePlayer(wire, start_member().port, method="password", name="Mina", secret="battery staple")
    assert again.next("S_WELCOME").player_id == account != guest.welcome.player_id


def test_a_room_that_opens_on_another_server_is_charged_there(start_member, wire):
    members = [start_member("--max-rooms-per-address", 1) for _ in range(2)]
    wait_until_met(members)
    held = []
    for _ in range(6):
        player = EnginePlayer(wire, members[0].port)
        player.next("S_WELCOME")
        held.append(follow(wire, player, {"type": "field", "mode": "CREATE"}))
        wait_for(lambda: len({member.admin("/servers")[1].count('"rooms": 1') for member in members}) == 1, "adverts")
    assert [len(json.loads(member.admin("/rooms")[1])) for member in members] == [1, 1]
    assert "opened from your address" in held[-1][1].text


@pytest.mark.parametrize("scenario", ["rooms", "chat"])
@pytest.mark.parametrize("websocket", [False, True])
def test_the_dummy_client_is_spread_over_the_servers(start_member, scenario, websocket):
    first, second = start_member(), start_member()
    wait_until_met([first, second])
    way = ["--websocket", "--port", first.http_port()] if websocket else ["--port", first.port]
    result = run("DummyClient", *way, "--scenario", scenario, "--clients", 60, "--duration", 0.5)
    assert result.returncode == 0, result.stdout
    second.wait_until_logged("opened")


def test_bots_whose_room_has_not_come_back_join_anew(start_member, postgres):
    check_bots_join_anew(start_member, lambda _: sql(postgres, "DELETE FROM tickroom.checkpoints"))


def test_a_ticket_opens_one_door_once(start_member, wire):
    first, second = start_member(), start_member()
    wait_until_met([first, second])
    # Were its socket dropped, the first server might let go of the account before the second asks.
    online = EnginePlayer(wire, first.port, method="register", **LOGIN)
    online.next("S_WELCOME")
    redirect = EnginePlayer(wire, second.port, method="password", **LOGIN).next("S_REDIRECT")
    assert redirect.server.port == first.port
    ticket = {"method": "ticket", "secret": redirect.ticket}
    assert "another server" in EnginePlayer(wire, second.port, **ticket).next("S_GOODBYE").text
    assert EnginePlayer(wire, first.port, **ticket).next("S_WELCOME").name == "Mina"
    assert "has been used" in EnginePlayer(wire, first.port, **ticket).next("S_GOODBYE").text
    assert redirect.ticket not in first.log() + second.log()


def test_bad_settings_are_named_without_their_passwords(postgres, redis, tmp_path):
    database = ["--database", postgres.url()]
    for flags, complaint in [
        (["--redis", redis.url()], "give the setting database"),
        (["--database", "postgresql://me:hunter2@[::1"], "must be a URL"),
        (["--database", "postgresql://me:hunter2/x@127.0.0.1/db"], "%2F for /"),
        (["--database", "postgresql://me:hunter2\n"], "must be some UTF-8 text"),
        (["--database", postgres.url().replace(postgres.password, "hunter2")], "password authentication failed"),
        ([*database, "--redis", redis.url().replace(redis.password, "hunter2")], "WRONGPASS"),
        ([*database, "--redis", f"redis://:hunter2@127.0.0.1:{reserve_port()}"], "Connection refused"),
        ([*database, "--redis", redis.url(), "--host", "0.0.0.0"], "set public_host"),
        (["backup", *database], "pg_dump"),
    ]:
        result = run("GameServer", "--port", 0, *flags, cwd=tmp_path)
        assert (result.returncode, result.stderr.count("\n")) == (1, 1)
        assert complaint in result.stderr
        assert "hunter2" not in result.stderr


@pytest.mark.usefixtures("postgres", "redis")
def test_the_script_starts_two_servers_and_leaves_nothing_behind(wire):
    script = [sys.executable, "-B", ROOT / "scripts/lib/cluster.py", *command("GameServer"), "--port", "0"]
    with subprocess.Popen(script, stdout=subprocess.PIPE, text=True) as cluster:
        try:
            lines = (line for line in cluster.stdout if "listening on" in line)
            ports = [int(re.search(r":(\d+)", next(lines))[1]) for _ in range(2)]
            for port in ports:
                assert EnginePlayer(wire, port).next("S_WELCOME").servers[0].port == port
            children = Path(f"/proc/{cluster.pid}/task/{cluster.pid}/children").read_text().split()
        finally:
            cluster.send_signal(signal.SIGINT)
        assert cluster.wait(PATIENCE_S) == 0
    assert len(children) == 4
    assert not any(Path("/proc", child).exists() for child in children)


def test_an_announcement_reaches_the_classic_clients_of_other_servers(start_member, join):
    here, there = start_member(), start_member()
    wait_until_met([here, there])
    classic = join(there)
    classic.next("S2C_ENTER_GAME")
    here.admin("/announce", {"text": "closing soon"})
    assert classic.next("S2C_CHAT", lambda line: "closing soon" in line.msg)


def test_a_redis_that_may_evict_leases_is_reported(start_member, redis):
    assert "maxmemory-policy" not in start_member().log()
    with socket.create_connection(("127.0.0.1", redis.port), PATIENCE_S) as connection:
        for line in (
            f"AUTH {redis.password}",
            "CONFIG SET maxmemory 100mb",
            "CONFIG SET maxmemory-policy volatile-lru",
        ):
            connection.sendall(f"{line}\r\n".encode())
            assert connection.recv(100) == b"+OK\r\n"
    evicting = start_member()
    evicting.wait_until_logged("set maxmemory-policy to noeviction")
