"""A server process and a small classic client, on loopback."""

import http.client
import json
import os
import re
import shutil
import socket
import struct
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from platforms import BACKENDS, EMULATOR, INTERRUPT, command, spawn  # noqa: F401

PATIENCE_S = 30
FIRST_ID = 1000


def run(program, *flags, cwd=None):
    return subprocess.run(
        command(program, *flags), cwd=cwd, capture_output=True, encoding="utf-8", timeout=PATIENCE_S, check=False
    )


def start(program, *flags, cwd=None):
    """The running program, with its output to be read from stdout."""
    return spawn(command(program, *flags), cwd=cwd, stdout=subprocess.PIPE, encoding="utf-8")


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return result


def require(found, what):
    """Returns what was found. Without it the test is skipped, or under CI fails."""
    if not found:
        assert not os.environ.get("CI"), f"{what} is not installed"
        pytest.skip(f"{what} is not installed")
    return found


def require_tool(name):
    return require(shutil.which(name), name)


class Server:
    def __init__(self, folder, flags, program="GameServer"):
        folder.mkdir()
        self.folder = folder
        self.port = 0
        self.data = Path(flags[flags.index("--data-dir") + 1]) if "--data-dir" in flags else folder / "자료"
        with (folder / "log").open("wb") as log:
            self.process = spawn(
                command(program, "--port", 0, "--data-dir", "자료", *flags), cwd=folder, stdout=log, stderr=log
            )

    def log(self):
        """A thread of the server writes it, so it lags until the server has stopped. See `wait_until_logged`."""
        return (self.folder / "log").read_text(encoding="utf-8", errors="replace")

    def wait_until_logged(self, text):
        wait_for(lambda: text in self.log(), f"the log to say '{text}'")

    def wait_until_listening(self):
        def find_port():
            assert self.process.poll() is None, self.log()
            return re.search(r"listening on 127\.0\.0\.1:(\d+)\s", self.log())

        self.port = int(wait_for(find_port, "the server to listen")[1])

    def http_port(self):
        pattern = r"(?:play at https?://|WebSocket at )127\.0\.0\.1:(\d+)\D"
        return int(wait_for(lambda: re.search(pattern, self.log()), "the log to name the HTTP port")[1])

    def admin_port(self):
        return int(re.search(r"admin at http://127\.0\.0\.1:(\d+)/", self.log())[1])

    def admin(self, path, body=None, headers=None):
        """Returns the status and the text. With a body it posts, with the token."""
        port = self.admin_port()
        if headers is None and body is not None:
            headers = {"Authorization": "Bearer " + (self.data / "admin.token").read_text(encoding="utf-8").strip()}
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)) as connection:
            connection.request("GET" if body is None else "POST", path, body and json.dumps(body), headers or {})
            response = connection.getresponse()
            return response.status, response.read().decode()

    def count(self, counter):
        found = re.search(rf"^tickroom_{counter}_total (\d+)", self.admin("/metrics")[1], re.MULTILINE)
        return int(found[1]) if found else 0

    def stop(self, how=INTERRUPT):
        self.process.send_signal(how)
        assert self.process.wait(PATIENCE_S) == 0, self.log()


class Player:
    """Logs in and enters at once."""

    def __init__(self, messages, port, receive_buffer_bytes=None):
        self.messages = messages
        self.names = list(messages.DESCRIPTOR.message_types_by_name)
        self.socket = socket.socket()
        if receive_buffer_bytes:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer_bytes)
        self.socket.settimeout(PATIENCE_S)
        self.socket.connect(("127.0.0.1", port))
        self.unread = b""
        self.send("C2S_LOGIN")
        self.send("C2S_ENTER_GAME")

    def send(self, name, **fields):
        body = getattr(self.messages, name)(**fields).SerializeToString()
        self.socket.sendall(struct.pack("<HH", 4 + len(body), FIRST_ID + self.names.index(name)) + body)

    def packets(self):
        """Yields names and messages until the server hangs up."""
        while True:
            while len(self.unread) < 4 or len(self.unread) < struct.unpack_from("<H", self.unread)[0]:
                if not (more := self.socket.recv(1 << 16)):
                    return
                self.unread += more
            size, packet_id = struct.unpack_from("<HH", self.unread)
            body, self.unread = self.unread[4:size], self.unread[size:]
            name = self.names[packet_id - FIRST_ID]
            yield name, getattr(self.messages, name).FromString(body)

    def next(self, wanted, matches=lambda _: True):
        return next(packet for name, packet in self.packets() if name == wanted and matches(packet))
