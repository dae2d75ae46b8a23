"""Servers that are killed and restarted under load. TICKROOM_KILL_ROUNDS and TICKROOM_RESTART_CLIENTS add to it."""

import json
import os
import random
import re
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from engine_player import EnginePlayer
from harness import PATIENCE_S, start, wait_for
from lost_rooms import check_bots_join_anew
from platforms import INTERRUPT, TERMINATE, needs_a_sure_kill

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
FIRST_COINS = 10


def give_until_cut_off(player, to, given, has_saved):
    """Returns how many coins the player is known to have given durably. Now and then they change rooms."""
    with suppress(OSError, StopIteration):
        while True:
            player.send("C_GIVE", to=to, coins=1)
            if not player.next("S_GIVEN").refusal:
                given += 1
                has_saved.set()
            if random.random() < 0.1:
                player.send("C_JOIN", request=1, type="field")
                player.next("S_JOINED")
                player.send("C_JOIN", request=2, type="town")
                player.next("S_JOINED")
    return given


@needs_a_sure_kill
def test_kill_loses_no_acknowledged_save_and_leaves_no_half_trade(start_server, wire, tmp_path):
    chance = random.Random(1)
    acknowledged = [0] * len(NAMES)
    for round_number in range(int(os.environ.get("TICKROOM_KILL_ROUNDS", "4")) + 1):
        server = start_server("--data-dir", tmp_path / "data", "--tick-rate", 200, "--save-period-s", 0.05)
        method = "password" if round_number else "register"
        players = [EnginePlayer(wire, server.port, method=method, name=name, secret="correct horse") for name in NAMES]
        for player in players:
            # One whose room was restored is in it already.
            player.next("S_WELCOME")
            player.send("C_LEAVE")
            player.next("S_LEFT")
        for player in players:
            player.send("C_JOIN", request=1, type="town")
            player.next("S_JOINED")
            player.next("S_SNAPSHOT")
        coins, given = (
            [player.fields(player.own)[f"Purse.{name}"] for player in players] for name in ("coins", "given")
        )
        assert all(now >= promised for now, promised in zip(given, acknowledged, strict=True))
        assert coins == [FIRST_COINS - given[index] + given[index - 1] for index in range(len(NAMES))]
        assert "set aside" not in server.log()

        has_saved = threading.Event()
        with ThreadPoolExecutor(len(NAMES)) as pool:
            results = pool.map(give_until_cut_off, players, NAMES[1:] + NAMES[:1], given, [has_saved] * len(NAMES))
            was_saving = has_saved.wait(PATIENCE_S)
            with suppress(subprocess.TimeoutExpired):
                server.process.wait(chance.uniform(0, 0.4))
            server.process.kill()
            server.process.wait()
            acknowledged = list(results)
        assert was_saving
    print(f"{sum(acknowledged):.0f} acknowledged gifts")


def test_a_restart_brings_every_client_back_to_a_room_with_the_same_hash(start_server, tmp_path):
    clients = int(os.environ.get("TICKROOM_RESTART_CLIENTS", "30"))
    first = start_server()
    flags = ["--port", first.port, "--clients", clients, "--duration", 60, "--json", tmp_path / "report.json"]
    with start("DummyClient", "--scenario", "town", *flags) as load:
        try:
            next(line for line in load.stdout if "measuring" in line)
            first.stop(TERMINATE)
            second = start_server("--data-dir", first.data, "--port", first.port)
            next(
                line
                for line in load.stdout
                if f"{clients} playing" in line and f"resumes_total {clients}\n" in second.admin("/metrics")[1]
            )
            next(line for line in load.stdout if f"{clients} playing" in line)
        finally:
            load.send_signal(INTERRUPT)
        load.communicate(timeout=PATIENCE_S)

    report = json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))
    print(report)
    assert (report["resumed"], report["errors"]) == (clients, 0)
    saved = re.findall(r"room (\S+) saved at (.*)", first.log())
    assert saved
    wait_for(lambda: second.log().count(" restored at ") >= len(saved), "the log to name the restored rooms")
    assert sorted(re.findall(r"room (\S+) restored at (.*)", second.log())) == sorted(saved)


def test_bots_whose_room_has_not_come_back_join_anew(start_server):
    def erase_checkpoints(server):
        with closing(sqlite3.connect(server.data / "store.sqlite3")) as store, store:
            store.execute("DELETE FROM checkpoints")

    check_bots_join_anew(start_server, erase_checkpoints)
