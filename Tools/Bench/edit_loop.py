"""Times `tickroom watch` on a new game, from saving a file until the new server listens with its rooms restored."""

import os
import socket
import struct
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from _suite import BIN, run_suite

ROUNDS = 5
PLAYERS = 10
C_HELLO, S_WELCOME, C_JOIN, S_JOINED = 60000, 60002, 60008, 60009
# Each edit goes in front of a text in a file. The braces take the round's number, so that no two builds are alike.
EDITS = {
    "script": ("Earner.cpp", "    const float distance", "    Get<Score>()->carried += {};\n"),
    "room_type": ("PongGame.cpp", "    type.onCreate", "    type.capacity += {};\n"),
    "proto": ("PongGame.proto", "    int64 total", "    int64 extra_{0} = 1{0};\n"),
    "map": ("assets/hill.tmx", " </objectgroup>", '<object id="2{0}" x="60{0}" y="400" width="9" height="9"/>\n'),
}


class Watch:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process
        self.port = ""

    def await_restart(self) -> None:
        assert self.process.stdout is not None
        for line in self.process.stdout:
            if line.startswith("listening on"):
                self.port = line.strip().rpartition(":")[2]
            if "the new server is running" in line:
                return
            if "try again" in line or "old server" in line:
                raise SystemExit(line)
        raise SystemExit("tickroom watch has ended")

    def cpu_seconds(self) -> float:
        """Its own, and that of the programs that it has run to their end."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def measure_edits(watch: Watch, game: Path) -> dict[str, float]:
    samples: dict[str, list[float]] = defaultdict(list)
    for number in range(1, ROUNDS + 1):
        for name, (file, anchor, addition) in EDITS.items():
            text = (game / file).read_text()
            if anchor not in text:
                raise SystemExit(f"the starter's {file} no longer has '{anchor}'")
            began, cpu_before = time.monotonic(), watch.cpu_seconds()
            (game / file).write_text(text.replace(anchor, addition.format(number) + anchor))
            watch.await_restart()
            samples[f"{name}_s"].append(time.monotonic() - began)
            samples[f"{name}_cpu_s"].append(watch.cpu_seconds() - cpu_before)
    return {name: median(values) for name, values in samples.items()}


def measure_installation(prefix: Path, game: Path) -> dict[str, float]:
    tool = prefix / "bin" / "tickroom"
    subprocess.run([tool, "new", game], check=True, capture_output=True)
    command = [str(tool), "watch", "--", "--port", "0", "--resume-grace-s", "3600"]
    began = time.monotonic()
    with subprocess.Popen(command, cwd=game, stdout=subprocess.PIPE, text=True) as process:
        try:
            watch = Watch(process)
            watch.await_restart()
            first = {"first_build_s": time.monotonic() - began, "first_build_cpu_s": watch.cpu_seconds()}
            leave_players(int(watch.port))
            return first | measure_edits(watch, game)
        finally:
            process.terminate()
            process.communicate()


def leave_players(port: int) -> None:
    """They join and drop. The server keeps their places, so that each restart has a room to save and restore."""
    for _ in range(PLAYERS):
        with socket.create_connection(("127.0.0.1", port)) as client, client.makefile("rb") as stream:
            for request, body, wanted in [
                (C_HELLO, b"\x08\x01", S_WELCOME),
                (C_JOIN, b"\x08\x01\x1a\x04hill", S_JOINED),
            ]:
                client.sendall(struct.pack("<HH", 4 + len(body), request) + body)
                answer = None
                while answer != wanted:
                    size, answer = struct.unpack("<HH", stream.read(4))
                    stream.read(size - 4)


def measure() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "prefix")
        subprocess.run(["cmake", "--install", BIN.parent, "--prefix", prefix], check=True, capture_output=True)
        return measure_installation(prefix, Path(scratch, "pong"))


if __name__ == "__main__":
    run_suite(__doc__, measure)
