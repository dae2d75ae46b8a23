"""What the benchmark suites share."""

import argparse
import json
import subprocess
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BIN = ROOT / "build" / "bin"


def run_google_benchmark(program: str) -> list[dict[str, Any]]:
    """Each benchmark 15 times, in random order, so that a noisy spell falls on all of them alike."""
    flags = ["repetitions=15", "min_time=0.1", "enable_random_interleaving=true", "format=json"]
    command = [str(BIN / program), *(f"--benchmark_{flag}" for flag in flags)]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return [run for run in report["benchmarks"] if run["run_type"] == "iteration"]


def median_times_ns(runs: list[dict[str, Any]]) -> dict[str, float]:
    samples: dict[str, list[float]] = defaultdict(list)
    for run in runs:
        samples[run["name"]].append(run["real_time"])
    return {name: median(times) for name, times in samples.items()}


def run_suite(description: str | None, measure: Callable[[], Mapping[str, float]]) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the figures here, as name: number")
    path: Path | None = parser.parse_args().json

    figures = {name: float(f"{value:.4g}") for name, value in measure().items()}
    for name, value in figures.items():
        print(f"{name:48} {value}")
    if path:
        path.write_text(json.dumps(figures, indent=2) + "\n")
