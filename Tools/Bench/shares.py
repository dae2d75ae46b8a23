"""Where the time goes, by perf: in a server with 1,000 `rooms` clients, and in the tick of a crowded room."""

import re
import tempfile
from pathlib import Path

from _perf import perf, record
from _rig import certificate, game_server, load
from _suite import BIN, run_suite

CLIENTS = 1000
SECONDS = 10
OWNERS = {"kernel": ("[kernel",), "tickroom": ("GameServer",), "cipher": ("libcrypto", "libssl", "libsodium")}
# Each counts with all that it calls. The last overlaps the others.
PARTS_OF_A_TICK = {
    "snapshots": "tickroom::detail::SnapshotEncoder::Encode",
    "physics_step": "tickroom::detail::Stepper::Step",
    "physics_sync": "tickroom::detail::PhysicsBridge::Current",
    "animators": "tickroom::detail::AnimatorRunner::Advance",
    "recording": "tickroom::detail::FrameRecorder::Record",
    "searches": "tickroom::detail::Searcher::AnswerAll",
    "parallel": "tickroom::detail::WorkerTasks::Run",
}
# With call graphs, a second percentage follows the first: the function's share without what it calls.
REPORT_ROW = re.compile(r"^ *(?P<percent>[\d.]+)% *\t(?: *[\d.]+% *\t)?(?:\[\.\] )?(?P<name>[^\t\n]+)", re.MULTILINE)


def percents(data: Path, key: str, *flags: str) -> dict[str, float]:
    """The share of the samples for each value of the key. Of two functions with one name, the larger counts."""
    listing = perf("report", "-i", data, "--stdio", "--quiet", "--field-separator", "\t", "--sort", key, *flags)
    return {row["name"].strip(): float(row["percent"]) for row in reversed(list(REPORT_ROW.finditer(listing)))}


def server_shares(data: Path, server_flags: tuple[object, ...], client_flags: tuple[object, ...]) -> dict[str, float]:
    with (
        game_server("--backend", "uring", *server_flags) as server,
        load(server, "rooms", CLIENTS, SECONDS, "--ramp-rate", 1000, *client_flags),
    ):
        record(data, server, SECONDS)
    files = percents(data, "dso")
    shares = {owner: sum(files[file] for file in files if file.startswith(names)) for owner, names in OWNERS.items()}
    functions = percents(data, "symbol", "--dsos", "GameServer", "--percentage", "absolute")
    return shares | {"largest_function": max(functions.values())}


def tick_shares(data: Path) -> dict[str, float]:
    # The build has no frame pointers, so perf copies each sample's stack and unwinds it afterwards.
    perf("record", "--quiet", "-F", 1000, "--call-graph", "dwarf,16384", "-o", data, BIN / "bench_crowd", 1)
    functions = percents(data, "symbol", "--children", "--no-inline", "--call-graph", "none")
    tick = functions["tickroom::detail::PlayRoom::Tick"]
    return {part: 100 * functions[function] / tick for part, function in PARTS_OF_A_TICK.items()}


def measure() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, certificate() as tls:
        data = Path(folder, "perf.data")
        runs = {
            "udp": server_shares(data, tls.server, (*tls.clients, "--udp")),
            "tcp": server_shares(data, (), ()),
            "tls": server_shares(data, tls.server, tls.clients),
            "crowd": tick_shares(data),
        }
    return {f"{run}_{name}_percent": share for run, shares in runs.items() for name, share in shares.items()}


if __name__ == "__main__":
    run_suite(__doc__, measure)
