"""How long a restart keeps 500 players out of their rooms, and what 200 password logins cost a busy server."""

import contextlib
import signal
import socket
import struct
import tempfile
import time

from _rig import PATIENCE_S, Program, game_server, load
from _suite import run_suite

CLIENTS = 500
LOGINS = 200
HELLO, WELCOME = 60_000, 60_002


def restart() -> dict[str, float]:
    with (
        tempfile.TemporaryDirectory() as data,
        game_server("--data-dir", data) as first,
        load(first, "town", CLIENTS, 8) as clients,
    ):
        port = first.port()
        first.process.send_signal(signal.SIGTERM)
        first.process.wait(PATIENCE_S)
        with game_server("--data-dir", data, "--port", port):
            report = clients.report()
    return {"restart_resumed": report["resumed"], "restart_longest_outage_s": report["longest_outage_s"]}


def hello_to_register(name: str) -> bytes:
    """A C_HELLO, written by hand so that the suite needs no generated code."""
    texts = {3: name, 4: "register", 5: "a long enough password"}
    body = b"\x08\x01" + b"".join(bytes([field << 3 | 2, len(text)]) + text.encode() for field, text in texts.items())
    return struct.pack("<HH", 4 + len(body), HELLO) + body


def await_welcome(connection: socket.socket) -> None:
    with connection.makefile("rb") as stream:
        while header := stream.read(4):
            size, packet = struct.unpack("<HH", header)
            stream.read(size - 4)
            if packet == WELCOME:
                return
    raise SystemExit("a login was refused")


def mean_tick_ms(server: Program, since: dict[str, float]) -> float:
    now = server.metrics()
    seconds, ticks = (now[name] - since[name] for name in ("tick_seconds_sum", "tick_seconds_count"))
    return 1000 * seconds / ticks


def logins() -> dict[str, float]:
    # On one processor the logins take longer than a client would usually be kept waiting.
    with (
        game_server("--login-timeout-s", PATIENCE_S) as server,
        load(server, "rooms", CLIENTS, PATIENCE_S),
        contextlib.ExitStack() as connections,
    ):
        before = server.metrics()
        time.sleep(3)
        alone = mean_tick_ms(server, before)
        before, began = server.metrics(), time.monotonic()
        callers = [
            connections.enter_context(socket.create_connection(("127.0.0.1", server.port()), PATIENCE_S))
            for _ in range(LOGINS)
        ]
        for number, caller in enumerate(callers):
            caller.sendall(hello_to_register(f"Caller{number}"))
        for caller in callers:
            await_welcome(caller)
        seconds, busy = time.monotonic() - began, mean_tick_ms(server, before)
    return {"logins_s": seconds, "tick_ms_alone": alone, "tick_ms_during_logins": busy}


if __name__ == "__main__":
    run_suite(__doc__, lambda: restart() | logins())
