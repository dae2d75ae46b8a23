"""Plays the server's part of vectors.txt."""

import base64
import hashlib
import re
import select
import struct
from pathlib import Path

from drivers import bind_pair
from harness import PATIENCE_S, wait_for

C_PING, C_INPUT = 60004, 60014
# From RFC 6455.
WEBSOCKET_GUID = b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11"


def read_vectors():
    """The steps of each vector by its name. Each begins with those that stand before the first."""
    lines = Path(__file__).with_name("vectors.txt").read_text(encoding="utf-8").splitlines()
    opening, *named = re.split(r"^= ", "\n".join(line for line in lines if line and line[0] != "#"), flags=re.MULTILINE)
    return {name: opening.splitlines() + steps for name, *steps in map(str.splitlines, named)}


class MockServer:
    def __init__(self, how):
        self._how = how
        self._listener, self._datagrams = bind_pair()
        self._listener.settimeout(PATIENCE_S)
        self.port = self._listener.getsockname()[1]
        self._connection = self._stream = self._lane = None
        self._received = b""

    def close(self):
        for opened in (self._stream, self._connection, self._listener, self._datagrams):
            if opened:
                opened.close()

    def accept(self):
        self._connection = self._listener.accept()[0]
        self._connection.settimeout(PATIENCE_S)
        self._stream = self._connection.makefile("rb")
        if self._how != "ws":
            return
        request = b"".join(iter(self._stream.readline, b"\r\n"))
        key = re.search(rb"(?i)sec-websocket-key: *(\S+)", request)[1]
        self._connection.sendall(
            b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Accept: %s\r\n\r\n" % base64.b64encode(hashlib.sha1(key + WEBSOCKET_GUID).digest())
        )

    def send(self, data):
        """In small pieces, which end in the middle of frames."""
        for piece in (data[start : start + 61] for start in range(0, len(data), 61)):
            self._connection.sendall(bytes([0x82, len(piece)]) + piece if self._how == "ws" else piece)

    def send_datagram(self, datagram):
        if not self._lane:
            assert select.select([self._datagrams], [], [], PATIENCE_S)[0], "no probe came"
            probe, self._lane = self._datagrams.recvfrom(2048)
            assert len(probe) >= 32
        self._datagrams.sendto(datagram, self._lane)

    def receive(self):
        """The next frame but for pings and inputs, whose bytes depend on the clock."""
        while True:
            size, packet_id = struct.unpack("<HH", header := self._read(4))
            frame = header + self._read(size - 4)
            if packet_id not in (C_PING, C_INPUT):
                return frame

    def _read(self, count):
        while self._how == "ws" and len(self._received) < count:
            size = self._stream.read(2)[1] & 0x7F
            size = int.from_bytes(self._stream.read(2), "big") if size == 126 else size
            mask = self._stream.read(4)
            self._received += bytes(byte ^ mask[index % 4] for index, byte in enumerate(self._stream.read(size)))
        if self._how != "ws":
            return self._stream.read(count)
        taken, self._received = self._received[:count], self._received[count:]
        return taken


def is_same(words, expected):
    """Each language prints a number in its own way."""

    def are_equal(word, wanted):
        return wanted in (word, "*") or (
            "." in wanted and abs(float(word) - float(wanted)) <= 1e-9 * abs(float(wanted))
        )

    return len(words) == len(expected) and all(map(are_equal, words, expected))


def play_vector(steps, how, driver, server):
    driver.do("connect", how, server.port, "Ann")
    server.accept()
    for step in steps:
        kind, _, rest = step.partition(" ")
        if kind == ">":
            server.send(bytes.fromhex(rest))
        elif kind == ">>":
            server.send_datagram(bytes.fromhex(rest))
        elif kind == "<":
            assert server.receive().hex() == rest.split(" or ")[-1 if how == "udp" else 0].replace(" ", "")
        elif kind == "do":
            driver.do(rest)
        elif kind == "hear":
            assert driver.hear(rest) == []
        elif kind == "unheard":
            driver.status()
            assert not [line for line in driver.unheard if line.startswith(rest)]
        else:
            assert kind == "ask", step
            await_answer(driver, *(part.split() for part in rest.split(":")))


def await_answer(driver, question, expected):
    wait_for(lambda: is_same(driver.ask(*question), expected), f"{question} to give {expected}")
