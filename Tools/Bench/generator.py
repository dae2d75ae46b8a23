"""Times whole runs of the packet generator, Python's start included, on a file of 2,000 packets."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from _suite import ROOT, run_suite

PACKETS = 2000
ROUNDS = 5


def write_protocol(folder: Path) -> None:
    head = 'syntax = "proto3";\npackage bench;\n'
    (folder / "Struct.proto").write_text(head + "message Item { uint64 id = 1; string name = 2; }\n")
    fields = "    uint64 id = 1;\n    repeated Item items = 2;\n    float x = 3; // across\n    string note = 4;\n"
    packets = "".join(f"// Packet {n}.\nmessage {'CS'[n % 2]}_PACKET_{n} {{\n{fields}}}\n" for n in range(PACKETS))
    (folder / "Protocol.proto").write_text(f'{head}import "Struct.proto";\n{packets}')


def time_run(folder: Path, *flags: str) -> float:
    command = [sys.executable, "-m", "packet_generator", "--path=Protocol.proto", "--output=Handler", "--recv=C_"]
    command += ["--send=S_", "--lock=ids.lock", "--stubs=Handlers.cpp", *flags]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "Tools" / "PacketGenerator")}
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    return time.perf_counter() - start


def measure_once() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_protocol(folder)
        return {
            f"generate_{PACKETS}_packets_s": time_run(folder),
            "unchanged_s": time_run(folder),
            "with_protoc_messages_s": time_run(folder, "--messages"),
        }


def measure() -> dict[str, float]:
    rounds = [measure_once() for _ in range(ROUNDS)]
    return {name: median(figures[name] for figures in rounds) for name in rounds[0]}


if __name__ == "__main__":
    run_suite(__doc__, measure)
