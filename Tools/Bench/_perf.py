"""Linux's sampling profiler."""

import shutil
import subprocess
from pathlib import Path

from _rig import Program


def perf(*arguments: object) -> str:
    """Returns what it printed."""
    if not shutil.which("perf"):
        raise SystemExit("this suite needs perf, which Debian has in linux-perf")
    return subprocess.check_output(["perf", *map(str, arguments)], text=True)


def record(data: Path, program: Program, seconds: float) -> None:
    perf("record", "--quiet", "-F", 5000, "-o", data, "-p", program.process.pid, "sleep", seconds)
