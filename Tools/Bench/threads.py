"""Compares thread models under 1,000 classic clients: CPU for each, and latency beside a room with 200 ms jobs."""

from statistics import median

from _rig import Cost, cost_of, start
from _suite import run_suite

CLIENTS = 1000
SECONDS = 5
ROUNDS = 3


def sample(model: str, backend: str, neighbour: str) -> Cost:
    with start(0, "bench_threads", model, backend, neighbour, "data") as server:
        return cost_of(server, "classic", CLIENTS, SECONDS)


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
