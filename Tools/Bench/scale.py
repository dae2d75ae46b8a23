"""The server on one core: `rooms` from 300 to 4,000 clients, `crowd`, all in one spot, and nobody at all."""

import time
from statistics import median

from _rig import Cost, Program, cost_of, cpu_share, game_server, load
from _suite import run_suite

SIZES = (300, 1000, 2000, 2500, 3000, 4000)
# The server does the same for every bot, and with fewer that decode, the dummy client keeps up for longer.
DECODE_PERCENT = 5
ROUNDS = 3
SECONDS = 6
CROWD = 1000
CROWD_SECONDS = 20


def rooms(name: str, *flags: object) -> dict[str, float]:
    costs: dict[int, list[Cost]] = {clients: [] for clients in SIZES}
    for _ in range(ROUNDS):
        for clients in SIZES:
            with game_server() as server:
                costs[clients].append(
                    cost_of(server, "rooms", clients, SECONDS, "--decode-percent", DECODE_PERCENT, *flags)
                )
    return {
        f"{name}_{clients}_{figure}": median(getattr(cost, figure) for cost in costs[clients])
        for figure in ("cpu_us_per_client_tick", "p99_ms", "bots_late_p99_ms", "udp_share")
        for clients in SIZES
    }


def tick_times(server: Program, seconds: float) -> dict[str, float]:
    """The percentile is the upper bound of its bucket in /metrics. A tick's time includes the I/O thread's turns."""
    before, workers_before = server.metrics(), server.cpu_seconds("worker")
    time.sleep(seconds)
    added = {name: value - before.get(name, 0) for name, value in server.metrics().items()}
    ticks = added["tick_seconds_count"]
    buckets = {float(name.split('"')[1]): count for name, count in added.items() if "tick_seconds_bucket" in name}
    return {
        "tick_cpu_ms": 1000 * (server.cpu_seconds("worker") - workers_before) / ticks,
        "tick_mean_ms": 1000 * added["tick_seconds_sum"] / ticks,
        "tick_p99_ms": 1000 * min(bound for bound, count in buckets.items() if count >= 0.99 * ticks),
    }


def one_room(scenario: str) -> dict[str, float]:
    decoding = ("--decode-percent", DECODE_PERCENT)
    with game_server() as server, load(server, scenario, CROWD, CROWD_SECONDS, *decoding) as clients:
        figures = tick_times(server, CROWD_SECONDS)
        report = clients.report()
    figures["p99_ms"] = report["latency_ms"]["p99"]
    for name in ("clients_connected", "snapshots_per_client_s", "things_in_view", "bytes_in_per_client_s"):
        figures[name] = report[name]
    return {f"{scenario}_{name}": value for name, value in figures.items()}


def idle() -> dict[str, float]:
    with game_server() as server:
        server.port()
        return {"idle_percent_of_a_core": 100 * cpu_share(server, SECONDS)}


def measure() -> dict[str, float]:
    return rooms("rooms") | rooms("udp", "--udp") | one_room("crowd") | one_room("spot") | idle()


if __name__ == "__main__":
    run_suite(__doc__, measure)
