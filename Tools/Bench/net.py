"""The whole game on 1,000 `rooms` clients against bare loops that move the same packets; allocations; idle memory."""

import tempfile
import time
from pathlib import Path
from statistics import median

from _rig import TICKS_PER_S, Cost, cost_of, game_server, load, start
from _suite import BIN, run_suite

CLIENTS = 1000
IDLE_CLIENTS = 15_000
SECONDS = 4
ROUNDS = 5
BACKENDS = ("uring", "asio")


def sample(backend: str, *, is_bare: bool) -> Cost:
    with start(0, "bench_net", backend) if is_bare else game_server("--backend", backend) as server:
        return cost_of(server, "rooms", CLIENTS, SECONDS)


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
    setups = [(backend, is_bare) for backend in BACKENDS for is_bare in (False, True)]
    rounds = [{setup: sample(setup[0], is_bare=setup[1]) for setup in setups} for _ in range(ROUNDS)]
    figures = {}
    for backend in BACKENDS:
        for name, is_bare in ((backend, False), (f"bare_{backend}", True)):
            costs = [run[backend, is_bare] for run in rounds]
            figures[f"{name}_cpu_us_per_client_tick"] = median(cost.cpu_us_per_client_tick for cost in costs)
            figures[f"{name}_p99_ms"] = median(cost.p99_ms for cost in costs)
            figures[f"{name}_bytes_per_client_s"] = median(cost.bytes_per_client_s for cost in costs)
        if figures[f"{backend}_bytes_per_client_s"] < 0.9 * figures[f"bare_{backend}_bytes_per_client_s"]:
            raise SystemExit("the bare loop sends more than the server, so the two cannot be compared")
        figures[f"{backend}_vs_bare_{backend}"] = median(
            run[backend, False].cpu_us_per_client_tick / run[backend, True].cpu_us_per_client_tick for run in rounds
        )
    for function in (allocations_per_client_tick, idle_kb_per_connection):
        by_backend = {f"{backend}_{function.__name__}": function(backend) for backend in BACKENDS}
        figures |= {**by_backend, function.__name__: max(by_backend.values())}
    return figures


if __name__ == "__main__":
    run_suite(__doc__, measure)
