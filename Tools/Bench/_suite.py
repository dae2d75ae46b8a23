"""What the benchmark suites share."""

import argparse
import json
from collections.abc import Callable, Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = ROOT / "build" / "bin"


def run_suite(description: str | None, measure: Callable[[], Mapping[str, float]]) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the figures here, as name: number")
    path: Path | None = parser.parse_args().json

    figures = {name: float(f"{value:.4g}") for name, value in measure().items()}
    for name, value in figures.items():
        print(f"{name:48} {value}")
    if path:
        path.write_text(json.dumps(figures, indent=2) + "\n")
