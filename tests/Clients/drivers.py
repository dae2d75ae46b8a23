"""A client's driver as a process, and a network that loses packets. README.md has the driver's commands."""

import contextlib
import queue
import random
import select
import socket
import subprocess
import threading
import time
from typing import NamedTuple

from harness import PATIENCE_S, wait_for


class Status(NamedTuple):
    tick: int
    own: int
    is_on_udp: bool
    correction: float


class Driver:
    def __init__(self, command):
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        self._lines = queue.Queue()
        self._reader = threading.Thread(target=self._read)
        self._reader.start()
        self.unheard = []
        """What it has printed and no test has asked for yet."""

    def _read(self):
        for line in self._process.stdout:
            self._lines.put(line.strip())
        self._lines.put(None)

    def stop(self):
        try:
            self._process.stdin.close()
            assert self._process.wait(PATIENCE_S) == 0
        finally:
            self._process.kill()
            self._reader.join()
            self._process.stdout.close()

    def do(self, *words):
        print(*words, file=self._process.stdin, flush=True)

    def hear(self, start):
        """Waits for a line that begins with those words, and returns its other words."""
        deadline = time.monotonic() + PATIENCE_S
        while not (found := [line for line in self.unheard if f"{line} ".startswith(f"{start} ")]):
            line = None
            with contextlib.suppress(queue.Empty):
                line = self._lines.get(timeout=max(deadline - time.monotonic(), 0))
            assert line is not None, f"no '{start}' came, but only {self.unheard}"
            self.unheard.append(line)
        self.unheard.remove(found[0])
        return found[0].removeprefix(start).split()

    def ask(self, command, *words):
        self.do(command, *words)
        return self.hear("value" if command in ("read", "row") else command)

    def status(self):
        tick, own, is_on_udp, correction = self.ask("status")
        return Status(int(tick), int(own), is_on_udp == "1", float(correction))

    def play_ticks(self, count):
        """Returns the worst correction among them."""
        seen = [self.status()]
        wait_for(lambda: seen.append(self.status()) or seen[-1].tick >= seen[0].tick + count, f"{count} ticks")
        return max(status.correction for status in seen)


class Relay:
    """Stands between one client and a server's port, for TCP and UDP."""

    def __init__(self, server_port):
        self.loss = 0.0
        """The share of the datagrams that it drops, in each direction."""
        self._server = ("127.0.0.1", server_port)
        self._dice = random.Random(1)
        self._listener, self._front = bind_pair()
        self.port = self._listener.getsockname()[1]
        self._back = socket.socket(type=socket.SOCK_DGRAM)
        self._back.connect(self._server)
        self._client = None
        self._partners = {}
        self._orders = queue.Queue()
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def cut(self):
        """Ends the connections, with whatever is on its way."""
        self._orders.put("cut")

    def close(self):
        self._orders.put("close")
        self._thread.join()

    def _run(self):
        with self._listener, self._front, self._back:
            order = None
            while order != "close":
                for ready in select.select([self._listener, self._front, self._back, *self._partners], [], [], 0.01)[0]:
                    with contextlib.suppress(OSError):
                        self._pass_on(ready)
                order = None if self._orders.empty() else self._orders.get()
                while order and self._partners:
                    self._partners.popitem()[0].close()

    def _pass_on(self, ready):
        if ready is self._listener:
            near, far = ready.accept()[0], socket.create_connection(self._server)
            self._partners |= {near: far, far: near}
            for end in (near, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        elif ready is self._front:
            datagram, self._client = ready.recvfrom(2048)
            if self._dice.random() >= self.loss:
                self._back.send(datagram)
        elif ready is self._back:
            datagram = ready.recv(2048)
            if self._dice.random() >= self.loss:
                self._front.sendto(datagram, self._client)
        elif ready in self._partners:
            if data := ready.recv(65536):
                self._partners[ready].sendall(data)
            else:
                partner = self._partners.pop(ready)
                self._partners.pop(partner).close()
                partner.close()


def bind_pair():
    """A listener and a UDP socket with one port number."""
    while True:
        listener, datagrams = socket.create_server(("127.0.0.1", 0)), socket.socket(type=socket.SOCK_DGRAM)
        try:
            datagrams.bind(listener.getsockname())
        except OSError:
            listener.close()
            datagrams.close()
        else:
            return listener, datagrams
