"""The whole game on 1,000 `rooms` clients against bare loops that move the same packets; allocations; idle memory."""

import tempfile
import time
from pathlib import Path
from statistics import median

from _rig import TICKS_PER_S, Cost, TlsFlags, certificate, cost_of, game_server, load, start
from _suite import BIN, run_suite

CLIENTS = 1000
IDLE_CLIENTS = 15_000
SECONDS = 4
ROUNDS = 5
LEAST_UDP_SHARE = 0.9
BACKENDS = ("uring", "asio")
# Each is measured against the bare loop that it names.
PEERS = {"uring": "bare_uring", "asio": "bare_asio", "tls": "bare_uring", "udp": "bare_uring"}


def sample(setup: str, tls: TlsFlags) -> Cost:
    if setup.startswith("bare_"):
        with start(0, "bench_net", setup.removeprefix("bare_")) as server:
            return cost_of(server, "rooms", CLIENTS, SECONDS)
    if setup in BACKENDS:
        with game_server("--backend", setup) as server:
            return cost_of(server, "rooms", CLIENTS, SECONDS)
    with game_server("--backend", "uring", *tls.server) as server:
        return cost_of(server, "rooms", CLIENTS, SECONDS, *tls.clients, *(["--udp"] if setup == "udp" else []))


def udp_bytes_at_80_ms() -> float:
    with game_server() as server:
        return cost_of(server, "rooms", CLIENTS, SECONDS, "--udp", "--delay-ms", 80).bytes_per_client_s


def allocations_per_client_tick(backend: str) -> float:
    seconds = 2 * SECONDS
    with tempfile.TemporaryDirectory() as folder:
        count = Path(folder, "count")
        count.write_bytes(bytes(8))
        env = {"LD_PRELOAD": str(BIN / "libcount_allocations.so"), "TICKROOM_ALLOCATIONS": str(count)}
        with game_server("--backend", backend, env=env) as server, load(server, "rooms", CLIENTS, seconds) as clients:
            before = int.from_bytes(count.read_bytes(), "little")
            time.sleep(seconds)
            made = int.from_bytes(count.read_bytes(), "little") - before
            clients.report()
    if before == 0:
        raise SystemExit("the allocations were not counted")
    return made / (CLIENTS * TICKS_PER_S * seconds)


def idle_kb_per_connection(backend: str) -> float:
    with game_server("--backend", backend) as server:
        server.port()
        before = server.memory_kb()
        with load(server, "idle", IDLE_CLIENTS, 1, "--ramp-rate", 3000) as clients:
            grown = server.memory_kb() - before
            clients.report()
    return grown / IDLE_CLIENTS


def measure() -> dict[str, float]:
    setups = ("udp", "bare_uring", "uring", "tls", "asio", "bare_asio")
    with certificate() as tls:
        rounds = [{setup: sample(setup, tls) for setup in setups} for _ in range(ROUNDS)]
    if (share := min(run["udp"].udp_share for run in rounds)) < LEAST_UDP_SHARE:
        raise SystemExit(f"only {share:.0%} of the snapshots went by UDP")
    figures = {}
    for setup in setups:
        for name in ("cpu_us_per_client_tick", "p99_ms", "bytes_per_client_s"):
            figures[f"{setup}_{name}"] = median(getattr(run[setup], name) for run in rounds)
    for setup, peer in PEERS.items():
        if figures[f"{setup}_bytes_per_client_s"] < 0.9 * figures[f"{peer}_bytes_per_client_s"]:
            raise SystemExit("the bare loop sends more than the server, so the two cannot be compared")
        figures[f"{setup}_vs_{peer}"] = median(
            run[setup].cpu_us_per_client_tick / run[peer].cpu_us_per_client_tick for run in rounds
        )
    figures["udp_bytes_per_client_s_at_80_ms"] = udp_bytes_at_80_ms()
    for function in (allocations_per_client_tick, idle_kb_per_connection):
        by_backend = {f"{backend}_{function.__name__}": function(backend) for backend in BACKENDS}
        figures |= {**by_backend, function.__name__: max(by_backend.values())}
    return figures


if __name__ == "__main__":
    run_suite(__doc__, measure)
