"""`churn` and `rude` beside `rooms`, for TICKROOM_SOAK_MINUTES (2 by default).

It fails if a player, a room or a descriptor is left behind.
"""

import os
import time
from statistics import median

from _rig import Program, game_server, load
from _suite import run_suite

SECONDS = 60 * float(os.environ.get("TICKROOM_SOAK_MINUTES", "2"))
QUIET_SECONDS = 20
SAMPLES = 120
CLIENTS = {"rooms": 500, "churn": 200, "rude": 400}
# Dropped players may resume for 30 s.
LEAVING_SECONDS = 45


def p99_ms(clients: Program) -> float:
    return float(clients.report()["latency_ms"]["p99"])


def disturb(server: Program) -> dict[str, float]:
    with (
        load(server, "churn", CLIENTS["churn"], SECONDS + 6) as churn,
        load(server, "rude", CLIENTS["rude"], SECONDS + 3) as rude,
        load(server, "rooms", CLIENTS["rooms"], SECONDS) as rooms,
    ):
        samples = []
        for _ in range(SAMPLES):
            time.sleep(SECONDS / SAMPLES)
            samples.append({"memory_mb": server.memory_kb() / 1024, "descriptors": server.descriptors()})
        figures = {"p99_ms": p99_ms(rooms), "churn_p99_ms": p99_ms(churn), "rude_p99_ms": p99_ms(rude)}
        figures |= {what.replace(" ", "_"): times for what, times in rude.report()["rude"].items()}
    for name in ("memory_mb", "descriptors"):
        for quarter in range(4):
            part = samples[quarter * SAMPLES // 4 : (quarter + 1) * SAMPLES // 4]
            figures[f"{name}_quarter_{quarter + 1}"] = median(sample[name] for sample in part)
    return figures


def await_empty(server: Program) -> dict[str, float]:
    deadline = time.monotonic() + LEAVING_SECONDS
    while True:
        metrics = server.metrics()
        left = {name: metrics[name] for name in ("players", "connections", "rooms") if metrics[name] > 0}
        if not left:
            return {"closed_" + name.split('"')[1]: count for name, count in metrics.items() if "closes_" in name}
        if time.monotonic() > deadline:
            raise SystemExit(f"left behind: {left}")
        time.sleep(1)


def measure() -> dict[str, float]:
    with game_server() as server:
        server.port()
        figures: dict[str, float] = {"descriptors_before": server.descriptors()}
        with load(server, "rooms", CLIENTS["rooms"], QUIET_SECONDS) as rooms:
            figures["quiet_p99_ms"] = p99_ms(rooms)
        figures |= disturb(server)
        figures |= await_empty(server)
        if server.descriptors() > figures["descriptors_before"] + 1:  # /metrics may still have one.
            raise SystemExit(f"{server.descriptors()} descriptors are open, not {figures['descriptors_before']}")
        return figures | {
            "descriptors_after": server.descriptors(),
            "p99_vs_quiet": figures["p99_ms"] / figures["quiet_p99_ms"],
        }


if __name__ == "__main__":
    run_suite(__doc__, measure)
