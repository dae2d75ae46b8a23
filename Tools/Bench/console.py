"""What the profiler costs while nobody looks, by perf, and what the console costs a room of 6,000 objects."""

import contextlib
import http.client
import json
import re
import time
from collections.abc import Callable
from statistics import median
from typing import Any

from _perf import perf, record
from _rig import PATIENCE_S, Program, game_server, load
from _suite import run_suite

CLIENTS = 1000
ROUNDS = 5
SECONDS = 3
PERF_SECONDS = 20
# The vDSO also serves every other reading of a clock, so this errs on the high side.
PROFILERS_SAMPLES = re.compile(r"TickProfiler|RoomProfile|CoarseSystemTime|clock_gettime|\[vdso\]")


def ask(server: Program, path: str) -> dict[str, Any]:
    port = int(server.wait_for(r"admin at http://\S+:(\d+)/")[1])
    token = (server.folder / "data/admin.token").read_text().strip()
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)) as connection:
        connection.request("GET", f"/console/api/{path}", headers={"Authorization": f"Bearer {token}"})
        return dict(json.loads(connection.getresponse().read()))


def profilers_percent(server: Program) -> float:
    """Of the time that the workers use."""
    data = server.folder / "perf.data"
    record(data, server, PERF_SECONDS)
    listing = perf("script", "-i", data, "-F", "comm,ip,sym,dso")
    samples = [line for line in listing.splitlines() if line.lstrip().startswith("worker")]
    return 100 * sum(1 for line in samples if PROFILERS_SAMPLES.search(line)) / len(samples)


def mean_tick_ms(server: Program, look: Callable[[], float]) -> float:
    """The function looks once, as the page would, and says how many seconds the page would then wait."""
    before, end = server.metrics(), time.monotonic() + SECONDS
    while time.monotonic() < end:
        time.sleep(look())
    after = server.metrics()
    seconds, ticks = (after[name] - before[name] for name in ("tick_seconds_sum", "tick_seconds_count"))
    return 1000 * seconds / ticks


def watch_a_crowd(server: Program) -> dict[str, float]:
    room = "rooms/" + ask(server, "rooms")["rooms"][0]["id"]
    first = ask(server, f"{room}/picture")
    pictures = []

    def view() -> float:
        pictures.append(ask(server, f"{room}/picture?scenery={first['scenery_key']}")["tick"])
        return max(0.1, 0.04e-3 * len(first["things"]))

    def profile() -> float:
        ask(server, f"{room}/profile")
        return 1

    rounds = []
    for _ in range(ROUNDS):
        rounds.append([mean_tick_ms(server, look) for look in (lambda: 1, view, profile)])
        # Exact timing goes on for 5 s after the last look.
        time.sleep(5)
    return {
        "crowd_objects": len(first["things"]),
        "crowd_tick_ms": median(alone for alone, _, _ in rounds),
        "crowd_viewed_vs_alone": median(viewed / alone for alone, viewed, _ in rounds),
        "crowd_profiled_vs_alone": median(profiled / alone for alone, _, profiled in rounds),
        "crowd_pictures_per_s": len(pictures) / (ROUNDS * SECONDS),
    }


def measure() -> dict[str, float]:
    flags = ("--decode-percent", 5, "--ramp-rate", 1000)
    with game_server() as server, load(server, "rooms", CLIENTS, PERF_SECONDS + 10, *flags):
        figures = {"rooms_unwatched_percent": profilers_percent(server)}
    with (
        game_server() as server,
        load(server, "crowd", CLIENTS, PERF_SECONDS + 30 + ROUNDS * (4 * SECONDS + 5), *flags),
    ):
        return figures | {"crowd_unwatched_percent": profilers_percent(server)} | watch_a_crowd(server)


if __name__ == "__main__":
    run_suite(__doc__, measure)
