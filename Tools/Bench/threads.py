"""Compares thread models under 1,000 classic clients: CPU for each, and latency beside a room with 200 ms jobs."""

import contextlib
import json
import os
import subprocess
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

from _suite import BIN, run_suite

CLIENTS = 1000
SECONDS = 5
TICKS_PER_S = 20
ROUNDS = 3


class Sample(NamedTuple):
    cpu_us_per_client_tick: float
    p99_ms: float


def cpu_seconds(pid: int) -> float:
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def start(core: int, *command: object) -> "subprocess.Popen[str]":
    return subprocess.Popen(["taskset", "-c", str(core), *map(str, command)], stdout=subprocess.PIPE, text=True)


def read_until(process: "subprocess.Popen[str]", words: str) -> str:
    for line in process.stdout or ():
        if words in line:
            return line
    raise SystemExit(f"{process.args!r} ended without printing '{words}'")


def sample(model: str, backend: str, neighbour: str) -> Sample:
    cores = sorted(os.sched_getaffinity(0))
    with (
        tempfile.TemporaryDirectory() as folder,
        start(cores[0], BIN / "bench_threads", model, backend, neighbour, folder) as server,
    ):
        report = Path(folder, "report.json")
        try:
            port = read_until(server, "listening on").rpartition(":")[2].strip()
            flags = ("--port", port, "--clients", CLIENTS, "--duration", SECONDS + 0.5, "--json", report)
            with start(cores[-1], BIN / "DummyClient", *flags) as load:
                read_until(load, "measuring")
                before = cpu_seconds(server.pid)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    load.wait(SECONDS)
                spent = cpu_seconds(server.pid) - before
                summary = load.communicate()[0]
        finally:
            server.terminate()
        if load.returncode != 0:
            raise SystemExit(f"the load test failed:\n{summary}")
        p99_ms = json.loads(report.read_text())["latency_ms"]["p99"]
    return Sample(spent * 1e6 / (CLIENTS * TICKS_PER_S * SECONDS), p99_ms)


def measure() -> dict[str, float]:
    setups = [(model, backend) for backend in ("uring", "asio") for model in ("apart", "inline")]
    rounds = [{setup: sample(*setup, "calm") for setup in setups} for _ in range(ROUNDS)]
    figures = {}
    for setup in setups:
        name = "_".join(setup)
        figures[f"{name}_cpu_us_per_client_tick"] = median(run[setup].cpu_us_per_client_tick for run in rounds)
        figures[f"{name}_p99_ms"] = median(run[setup].p99_ms for run in rounds)
        figures[f"{name}_p99_ms_beside_slow_room"] = sample(*setup, "slow").p99_ms
    return figures


if __name__ == "__main__":
    run_suite(__doc__, measure)
