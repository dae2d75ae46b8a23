"""A server whose surroundings fail it: its streams, its descriptors, its disk, its store and its players' cables."""

import ctypes
import json
import os
import re
import socket
import sqlite3
import struct
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager, suppress

import pytest
from engine_player import EnginePlayer
from harness import BACKENDS, PATIENCE_S, command, run, wait_for

LOGIN = {"name": "Mina", "secret": "correct horse"}
DAY_S = 24 * 3600


@contextmanager
def serving(folder, launcher=(), **streams):
    """A server whose streams are of no use, so its log file must tell its port. It must stop as usual."""
    log = folder / "logs/server.log"
    with subprocess.Popen([*launcher, *command("GameServer", "--port", 0, "--data-dir", folder)], **streams) as process:
        try:
            found = wait_for(
                lambda: log.exists() and re.search(r"address [\d.]+:(\d+)\n", log.read_text()), "the start"
            )
            yield int(found[1]), log
            process.terminate()
            assert process.wait(PATIENCE_S) == 0
        finally:
            process.kill()


def test_streams_that_nobody_reads_hold_up_neither_the_log_file_nor_a_stop(tmp_path, wire):
    unread, pipe = os.pipe()
    os.set_blocking(pipe, False)
    with suppress(BlockingIOError):
        while True:
            os.write(pipe, b"x" * 512)
    os.set_blocking(pipe, True)
    with serving(tmp_path, stdout=pipe, stderr=pipe) as (port, log):
        EnginePlayer(wire, port).enter().send("C_QUIT")
        wait_for(lambda: "closed: requested" in log.read_text(), "the log file to go on")
    os.close(unread)
    os.close(pipe)


def test_it_runs_with_its_standard_streams_closed(tmp_path, wire):
    with serving(tmp_path, ["sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh"]) as (port, _):
        assert EnginePlayer(wire, port).enter().room.type == "town"


@pytest.mark.skipif(
    "undefined" in os.environ.get("TICKROOM_SANITIZE", ""), reason="UBSan aborts when it finds no descriptor for a pipe"
)
@pytest.mark.parametrize("backend", BACKENDS)
def test_with_few_descriptors_extra_clients_are_closed_and_the_operator_still_gets_in(tmp_path, backend):
    flags = command("GameServer", "--port", 0, "--data-dir", tmp_path, "--backend", backend, "--log-level", "error")
    with ExitStack() as stack:
        process = stack.enter_context(subprocess.Popen(["prlimit", "--nofile=160", *flags], stdout=subprocess.PIPE))
        stack.callback(process.kill)
        port, admin_port = (int(re.search(rb":(\d+)\W*$", process.stdout.readline())[1]) for _ in range(2))

        def connect(to):
            return stack.enter_context(socket.create_connection(("127.0.0.1", to), PATIENCE_S))

        assert [connect(port) for _ in range(200)][-1].recv(1) == b""
        for _ in range(100):
            connect(admin_port)

        def has_made_room():
            with suppress(ConnectionError), connect(admin_port) as asking:
                asking.sendall(b"GET /metrics HTTP/1.1\r\n\r\n")
                return re.search(rb"admin_pushed_out_total [1-9]", asking.makefile("rb").read())

        wait_for(has_made_room, "the admin port")


def pull_the_cable(connection):
    """Gives the socket a filter that drops every packet, so that its kernel answers nothing more."""
    attach_filter, return_constant = 26, 6
    instruction = ctypes.create_string_buffer(struct.pack("HBBI", return_constant, 0, 0, 0))
    connection.setsockopt(socket.SOL_SOCKET, attach_filter, struct.pack("HP", 1, ctypes.addressof(instruction)))


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_pulled_cable_is_noticed_and_a_frozen_client_stays(start_server, wire, backend):
    server = start_server("--backend", backend, "--peer-timeout-s", 2)

    def with_small_window(unused):
        unused.close()
        small = socket.socket()
        small.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        small.connect(("127.0.0.1", server.port))
        return small

    frozen = EnginePlayer(wire, server.port, with_small_window, name="Frozen").enter()
    for _ in range(1000):
        frozen.send("C_PING")
    # The server is sending to the one, and has nothing to send to the other.
    playing, idle = EnginePlayer(wire, server.port).enter(), EnginePlayer(wire, server.port)
    idle.next("S_WELCOME")
    pull_the_cable(playing.socket)
    pull_the_cable(idle.socket)

    def connected():
        return [it["name"] for it in json.loads(server.admin("/players")[1]) if it["address"]]

    wait_for(lambda: len(connected()) < 2, "both to be noticed")
    assert connected() == ["Frozen#1"]
    resumed = EnginePlayer(wire, server.port, method="resume", secret=playing.welcome.resume_token)
    assert resumed.next("S_JOINED").room.id == playing.room.id


def test_an_emptied_store_is_refused_and_a_damaged_one_is_not_ready(start_server, wire):
    server = start_server()
    EnginePlayer(wire, server.port, method="register", **LOGIN).enter()
    server.stop()
    store = server.data / "store.sqlite3"
    with closing(sqlite3.connect(store)) as database:
        ((page,),) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'game_data'")
        ((page_size,),) = database.execute("PRAGMA page_size")
    with store.open("r+b") as file:
        file.seek((page - 1) * page_size)
        file.write(b"\xff" * page_size)

    server = start_server("--data-dir", server.data)
    wait_for(lambda: server.admin("/readyz") == (503, "the store is damaged\n"), "the damage to be found")
    server.stop()
    assert "To restore a backup" in server.log()

    store.write_bytes(b"")
    for verb in ([], ["backup"]):
        result = run("GameServer", *verb, "--port", 0, "--data-dir", server.data)
        assert (result.returncode, store.read_bytes()) == (1, b"")
        assert re.search("is empty.*To restore a backup", result.stderr)


def test_only_capped_folders_lose_files_and_only_the_servers_own(start_server, tmp_path):
    def put(name, days_old, size=100):
        path = tmp_path / "data" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bytes(size))
        os.utime(path, (time.time() - days_old * DAY_S,) * 2)
        return path

    kept = [
        put("chat/20200101-000000.log", 900),
        put("replays/the-great-final.replay", 900, 5000),
        put("replays/20200103-000000-town-b.replay", 1, 600),
        put("backups/20200102-000000.sqlite3", 40),
    ]
    lost = [put("replays/20200102-000000-town-a.replay", 2, 600), put("backups/20200101-000000.sqlite3", 50)]
    server = start_server("--data-dir", tmp_path / "data", "--replays-max-bytes", 1000, "--backups-max-days", 30)
    wait_for(lambda: server.count("files_deleted") == len(lost), "the old files to go")
    assert [path for path in kept + lost if path.exists()] == kept


def test_a_chat_log_stays_under_its_cap_and_keeps_the_newest_lines(start_server, wire):
    server = start_server("--chat-logs-max-bytes", 8000, "--max-chat-per-second", 0)
    player = EnginePlayer(wire, server.port).enter()
    for number in range(100):
        player.send("C_CHAT", text=f"{number} {'x' * 300}")

    def is_trimmed():
        with suppress(FileNotFoundError):
            text = "".join(path.read_text() for path in (server.data / "chat").iterdir())
            numbers = sorted(int(number) for number in re.findall(r"\t(\d+) x{300}\n", text))
            return 6000 < len(text) <= 8000 and numbers == list(range(100 - len(numbers), 100))

    wait_for(is_trimmed, "the oldest files to go")


def test_on_a_low_disk_logs_replays_and_backups_stop_and_saves_go_on(start_server, wire):
    low = ("--min-free-disk-bytes", 1 << 59)
    server = start_server(*low, "--record")
    player = EnginePlayer(wire, server.port, method="register", **LOGIN).enter()
    player.send("C_CHAT", text="hello")
    wait_for(lambda: server.count("replays_abandoned") and "will retry" in server.log(), "both to stop")
    assert server.admin("/readyz")[0] == 200
    assert "min_free_disk_bytes" in run("GameServer", "backup", "--data-dir", server.data, *low).stderr
    server.stop()
    assert [path.name for path in server.data.glob("*/*") if path.stat().st_size > 0] == ["server.log"]
    assert (server.data / "logs/server.log").read_text().endswith("pauses until the disk has more space\n")

    after = EnginePlayer(wire, start_server("--data-dir", server.data).port, method="password", **LOGIN)
    assert after.next("S_JOINED").room.id == player.room.id
