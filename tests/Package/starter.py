"""Builds examples/starter in a folder outside the checkout, and plays it."""

import json
import os
import shutil
import socket
import struct
import subprocess
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["TICKROOM_BUILD"])
PATIENCE_S = 30
C_HELLO, S_WELCOME, C_JOIN, S_JOINED, C_BANK, S_BANKED = 60000, 60002, 60008, 60009, 1000, 1001


def succeed(*command, **options):
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False, **options
    )
    assert result.returncode == 0, result.stdout
    return result.stdout


def build(source, folder, *flags):
    """At -Og, which compiles soonest, and through ccache with paths that do not depend on the folder."""
    shutil.copytree(source, folder / "game")
    env = {**os.environ, "CCACHE_BASEDIR": str(folder), "CCACHE_NOHASHDIR": "1"}
    launcher = ["-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"] if shutil.which("ccache") else []
    options = ["-G", "Ninja", "-DCMAKE_CXX_FLAGS=-Og", *launcher, *flags]
    succeed("cmake", "-S", "game", "-B", "build", *options, cwd=folder, env=env)
    log = succeed("cmake", "--build", "build", "--parallel", str(os.cpu_count()), cwd=folder, env=env)
    assert "warning:" not in log
    for lock in source.glob("*.lock"):
        assert (folder / "game" / lock.name).read_text() == lock.read_text()
    return folder / "build"


@contextmanager
def serving(program, folder):
    """Yields its port and its log file."""
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen([program, "--port", "0"], cwd=folder, stdout=subprocess.PIPE, stderr=log, text=True) as server,
    ):
        try:
            line = server.stdout.readline()
            assert "listening on" in line, (folder / "log").read_text()
            yield int(line.rpartition(":")[2]), folder / "log"
        finally:
            server.kill()


def check_that_it_plays(built, name="Hill"):
    with serving(built / f"{name}Server", built) as (port, log):
        with socket.create_connection(("127.0.0.1", port), PATIENCE_S) as client, client.makefile("rb") as stream:

            def ask(packet_id, body, wanted):
                client.sendall(struct.pack("<HH", 4 + len(body), packet_id) + body)
                while True:
                    size, answer_id = struct.unpack("<HH", stream.read(4))
                    answer = stream.read(size - 4)
                    if answer_id == wanted:
                        return answer

            ask(C_HELLO, b"\x08\x01", S_WELCOME)
            ask(C_JOIN, b"\x08\x01\x1a\x04hill", S_JOINED)
            assert ask(C_BANK, b"", S_BANKED) == b""

        flags = ["--port", str(port), "--scenario", "hill", "--clients", "30", "--duration", "2", "--json", "report"]
        succeed(built / f"{name}Bots", *flags, cwd=built, timeout=PATIENCE_S)
        report = json.loads((built / "report").read_text())
        assert (report["clients_connected"], report["errors"]) == (30, 0)
        assert report["latency_samples"] > 0
        assert "error" not in log.read_text()
