"""Bytes for each object and tick on three published workloads, over UDP with all headers."""

import json
import subprocess

from _suite import BIN, run_suite


def measure() -> dict[str, float]:
    return dict(json.loads(subprocess.run([str(BIN / "bench_codec")], stdout=subprocess.PIPE, check=True).stdout))


if __name__ == "__main__":
    run_suite(__doc__, measure)
