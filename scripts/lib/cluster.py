"""Runs Redis, PostgreSQL and game servers on loopback, until Ctrl-C. Other flags are passed to every server."""

import argparse
import contextlib
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from databases import Postgres, Redis

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def stop(server: "subprocess.Popen[bytes]") -> None:
    server.terminate()
    server.wait()


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/cluster", description=__doc__, allow_abbrev=False)
    parser.add_argument("program", help=argparse.SUPPRESS)
    parser.add_argument("--servers", type=int, choices=range(1, 33), default=2, metavar="N", help="2 by default")
    parser.add_argument("--port", type=int, default=7777, metavar="N", help="the first server's; 0 for free ones")
    arguments, flags = parser.parse_known_args()

    asked_to_stop: list[int] = []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda received, _: asked_to_stop.append(received))

    with (
        tempfile.TemporaryDirectory() as folder,
        Postgres() as postgres,
        Redis() as redis,
        contextlib.ExitStack() as stack,
    ):
        config = Path(folder, "cluster.toml")
        config.write_text(f'database = "{postgres.url()}"\nredis = "{redis.url()}"\n')
        print(f"tickroom: more servers can join with --config {config}; Ctrl-C stops all", file=sys.stderr)
        servers = []
        for index in range(arguments.servers):
            port = arguments.port + index if arguments.port else 0
            data = Path(folder, f"server-{index + 1}")
            command = [arguments.program, "--config", config, "--port", str(port), "--data-dir", data, *flags]
            servers.append(subprocess.Popen(command, start_new_session=True))
            stack.callback(stop, servers[-1])
            print(f"tickroom: process {servers[-1].pid} has its data in {data}", file=sys.stderr)
        # One may be killed, to see what happens.
        while not asked_to_stop:
            if all(server.poll() is not None for server in servers):
                raise SystemExit("tickroom: every server has ended")
            time.sleep(0.1)


if __name__ == "__main__":
    main()
