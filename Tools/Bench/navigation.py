"""What a tick costs while 1,000 agents chase moving targets, and while 10,000 do. Medians of five runs of each."""

import subprocess
from collections import defaultdict
from statistics import median

from _suite import BIN, run_suite


def measure() -> dict[str, float]:
    samples: dict[str, list[float]] = defaultdict(list)
    for agents in ["1000", "10000"] * 5:
        text = subprocess.check_output([BIN / "bench_navigation", agents], text=True)
        for name, value in map(str.split, text.splitlines()):
            samples[f"agents_{agents}_{name}"].append(float(value))
    figures = {name: median(values) for name, values in samples.items()}
    return figures | {"growth_at_ten_times": figures["agents_10000_tick_ms"] / figures["agents_1000_tick_ms"]}


if __name__ == "__main__":
    run_suite(__doc__, measure)
