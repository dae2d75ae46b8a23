"""One room of 1,000 players and 5,000 monsters without sockets, on one worker and on two."""

import json
import subprocess
from statistics import median
from typing import Any

from _suite import BIN, run_suite

ROUNDS = 3


def run(workers: int) -> dict[str, Any]:
    command = [str(BIN / "bench_crowd"), str(workers)]
    return dict(json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout))


def measure() -> dict[str, float]:
    pairs = [(run(1), run(2)) for _ in range(ROUNDS)]
    if any(one["hashes"] != two["hashes"] for one, two in pairs):
        raise SystemExit("two workers gave another scene or other packets than one")
    return {
        "tick_cpu_ms": median(one["cpu_ms"] for one, _ in pairs),
        "tick_ms_on_one_worker": median(one["tick_ms"] for one, _ in pairs),
        "tick_ms_on_two_workers": median(two["tick_ms"] for _, two in pairs),
        "speed_up_on_two_workers": median(one["tick_ms"] / two["tick_ms"] for one, two in pairs),
    }


if __name__ == "__main__":
    run_suite(__doc__, measure)
