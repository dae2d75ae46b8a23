"""A server pinned to one processor and dummy clients to another, on loopback."""

import contextlib
import http.client
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from _suite import BIN

TICKS_PER_S = 20
PATIENCE_S = 120
# New players cost more for a moment, until buffers have their sizes.
SETTLE_S = 1.5


class Program:
    """Its output goes to a file, so that it never waits for a reader."""

    def __init__(self, process: "subprocess.Popen[bytes]", folder: Path) -> None:
        self.process = process
        self.folder = folder

    def output(self) -> str:
        return (self.folder / "output").read_text(errors="replace")

    def wait_for(self, pattern: str) -> re.Match[str]:
        deadline = time.monotonic() + PATIENCE_S
        while not (found := re.search(pattern, self.output())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"{self.process.args!r} did not print '{pattern}':\n{self.output()[-2000:]}")
            time.sleep(0.02)
        return found

    def port(self) -> int:
        return int(self.wait_for(r"listening on \S+:(\d+)\n")[1])

    def cpu_seconds(self, name_prefix: str = "") -> float:
        """Of its threads, the kernel's share included."""
        threads = Path(f"/proc/{self.process.pid}/task").iterdir()
        named = (thread for thread in threads if (thread / "comm").read_text().startswith(name_prefix))
        return sum(int((thread / "schedstat").read_text().split()[0]) for thread in named) / 1e9

    def memory_kb(self) -> int:
        """Resident, and not from a file."""
        return int(Path(f"/proc/{self.process.pid}/status").read_text().partition("RssAnon:")[2].split()[0])

    def descriptors(self) -> int:
        return len(list(Path(f"/proc/{self.process.pid}/fd").iterdir()))

    def metrics(self) -> dict[str, float]:
        port = int(self.wait_for(r"admin at http://\S+:(\d+)/")[1])
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)) as connection:
            connection.request("GET", "/metrics")
            lines = connection.getresponse().read().decode().splitlines()
        samples = (line.removeprefix("tickroom_").rpartition(" ") for line in lines if not line.startswith("#"))
        return {name: float(value) for name, _, value in samples}

    def report(self) -> dict[str, Any]:
        """Waits for a dummy client's."""
        if self.process.wait() != 0:
            raise SystemExit(f"the load test failed:\n{self.output()[-2000:]}")
        return dict(json.loads((self.folder / "report.json").read_text()))


@contextlib.contextmanager
def start(
    core: int, name: str, *flags: object, env: Mapping[str, str] | None = None, namespace: str = ""
) -> Iterator[Program]:
    """It runs in a temporary folder. The core is an index among those that we may use."""
    cores = sorted(os.sched_getaffinity(0))
    settings = [f"{key}={value}" for key, value in (env or {}).items()]
    enter = ["ip", "netns", "exec", namespace] if namespace else []
    command = [*enter, "taskset", "-c", str(cores[core]), "env", *settings, str(BIN / name), *map(str, flags)]
    with (
        tempfile.TemporaryDirectory() as folder,
        Path(folder, "output").open("wb") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as process,
    ):
        try:
            yield Program(process, Path(folder))
        finally:
            process.kill()


def game_server(*flags: object, env: Mapping[str, str] | None = None) -> contextlib.AbstractContextManager[Program]:
    return start(0, "GameServer", "--port", 0, *flags, env=env)


@dataclass(frozen=True)
class TlsFlags:
    server: tuple[object, ...]
    clients: tuple[object, ...]


@contextlib.contextmanager
def certificate() -> Iterator[TlsFlags]:
    with tempfile.TemporaryDirectory() as folder:
        cert, key = Path(folder, "cert.pem"), Path(folder, "key.pem")
        request = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=bench"
        files = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", str(cert), "-keyout", str(key)]
        subprocess.run([*request.split(), *files], check=True, capture_output=True)
        # A handshake takes milliseconds at each end, so the bots must come more slowly.
        yield TlsFlags(
            ("--tls-cert-file", cert, "--tls-key-file", key), ("--tls", "--tls-ca-file", cert, "--ramp-rate", 150)
        )


@contextlib.contextmanager
def load(
    server: Program, scenario: str, clients: int, seconds: float, *flags: object, namespace: str = ""
) -> Iterator[Program]:
    """Yields once the clients have settled. They then stay for that long, and a little more."""
    own = ("--port", server.port(), "--scenario", scenario, "--clients", clients, "--json", "report.json")
    with start(-1, "DummyClient", *own, "--duration", SETTLE_S + seconds + 0.5, *flags, namespace=namespace) as program:
        program.wait_for("measuring")
        time.sleep(SETTLE_S)
        yield program


def cpu_share(server: Program, seconds: float) -> float:
    began, before = time.monotonic(), server.cpu_seconds()
    time.sleep(seconds)
    return (server.cpu_seconds() - before) / (time.monotonic() - began)


@dataclass(frozen=True)
class Cost:
    cpu_us_per_client_tick: float
    p99_ms: float
    bytes_per_client_s: float
    # Above 10 ms, the latency tells of the dummy client.
    bots_late_p99_ms: float
    # Clients that fall behind are sent back to TCP.
    udp_share: float


def cost_of(server: Program, scenario: str, clients: int, seconds: float, *flags: object) -> Cost:
    with load(server, scenario, clients, seconds, "--ramp-rate", 1000, *flags) as program:
        share = cpu_share(server, seconds)
        report = program.report()
    # A server that falls behind must not seem cheaper. Classic clients count no snapshots.
    cpu_us = share * 1e6 / (clients * (report["snapshots_per_client_s"] or TICKS_PER_S))
    return Cost(
        cpu_us,
        report["latency_ms"]["p99"],
        report["bytes_in_per_client_s"],
        report["own_lateness_p99_ms"],
        report["udp_share"],
    )
