"""The load test's bots when their server comes back without its rooms. A lone server and a cluster both test it."""

import json

from harness import PATIENCE_S, start, wait_for
from platforms import INTERRUPT, TERMINATE

CLIENTS = 5


def check_bots_join_anew(start_server, erase_checkpoints):
    """A room that is younger than its first save is lost in this way when its server dies."""
    first = start_server()
    report_file = first.folder / "report.json"
    flags = ["--port", first.port, "--clients", CLIENTS, "--duration", 60, "--json", report_file]
    with start("DummyClient", "--scenario", "town", *flags) as load:
        try:
            next(line for line in load.stdout if "measuring" in line)
            first.stop(TERMINATE)
            erase_checkpoints(first)
            second = start_server("--data-dir", first.data, "--port", first.port)

            def count_playing():
                return sum(bool(it["room"] and it["address"]) for it in json.loads(second.admin("/players")[1]))

            wait_for(lambda: count_playing() == CLIENTS, "the bots to join again")
        finally:
            load.send_signal(INTERRUPT)
        load.communicate(timeout=PATIENCE_S)

    report = json.loads(report_file.read_text(encoding="utf-8"))
    assert (report["resumed"], report["errors"]) == (0, 0), report
