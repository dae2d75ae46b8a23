import json
import socket
import time

import pytest
from harness import BACKENDS, PATIENCE_S, run, start, wait_for
from platforms import INTERRUPT, frozen


def load(folder, port, *flags):
    result = run("DummyClient", "--port", port, "--json", "report.json", *flags, cwd=folder)
    return result, json.loads((folder / "report.json").read_text(encoding="utf-8"))


def test_a_healthy_server_passes(start_server, tmp_path):
    server = start_server("--plaza-capacity", 20)
    result, report = load(tmp_path, server.port, "--clients", 30, "--duration", 1, "--scenario", "classic")
    assert result.returncode == 0, result.stdout
    assert result.stdout.count("measuring") == 1
    assert (report["clients_connected"], report["errors"]) == (30, 0)
    assert report["latency_samples"] > 0
    assert report["bytes_in_per_client_s"] > 0
    latency = report["latency_ms"]
    assert 0 < latency["p50"] <= latency["p99"] <= latency["p999"] <= latency["max"]
    server.stop()


@pytest.mark.parametrize(("scenario", "seconds"), [("idle", 1.5), ("chat", 1.5), ("churn", 3), ("spot", 1)])
def test_a_scenario_plays_without_errors_and_leaves_nobody_behind(start_server, tmp_path, scenario, seconds):
    server = start_server("--resume-grace-s", 0)
    result, report = load(tmp_path, server.port, "--clients", 40, "--duration", seconds, "--scenario", scenario)
    assert result.returncode == 0, result.stdout
    assert report["clients_connected"] == 40
    assert report["latency_samples"] > 0
    wait_for(lambda: json.loads(server.admin("/players")[1]) == [], "the players to go")


def test_rude_bots_cost_the_others_nothing_and_leave_nobody_behind(start_server, tmp_path):
    # One visit's whispers exceed this burst. The default one refills between two visits on a slow machine.
    server = start_server("--resume-grace-s", 0, "--max-chat-burst", 10)
    unreached = ["packets", "bytes", "requests", "seats", "chat"]
    # On a busy machine the bots need longer to spend their budgets.
    for seconds in (2.5, 6, 12):
        result, report = load(tmp_path, server.port, "--clients", 120, "--duration", seconds, "--scenario", "rude")
        assert result.returncode == 0, result.stdout
        unreached = [limit for limit in unreached if not server.count(f"{limit}_too_fast")]
        if not unreached and len(report["rude"]) == 12:
            break
    assert (unreached, len(report["rude"])) == ([], 12)
    assert 'reason="rate_limited"' in server.admin("/metrics")[1]
    wait_for(lambda: json.loads(server.admin("/players")[1]) == [], "the players to go")


@pytest.mark.parametrize("uses_tls", [False, True])
def test_bots_play_over_websocket(start_server, tmp_path, certificate, uses_tls):
    server = start_server(*(["--tls-cert-file", certificate[0], "--tls-key-file", certificate[1]] * uses_tls))
    trust = ["--host", "localhost", "--tls", "--tls-ca-file", certificate[0]] * uses_tls
    flags = "--websocket --scenario rooms --clients 10 --duration 0.5"
    result, report = load(tmp_path, server.http_port(), *flags.split(), *trust)
    assert result.returncode == 0, result.stdout
    assert report["latency_samples"] > 0


@pytest.mark.parametrize("backend", BACKENDS)
def test_bots_play_over_lossy_udp_on_several_threads(start_server, tmp_path, backend):
    server = start_server("--backend", backend, "--io-threads", 2)
    flags = "--scenario rooms --clients 20 --duration 2 --udp --loss-percent 5 --threads 2 --decode-percent 50"
    result, report = load(tmp_path, server.port, "--backend", backend, *flags.split())
    assert result.returncode == 0, result.stdout
    assert report["clients_connected"] == 20
    assert report["udp_share"] > 0
    assert report["snapshot_gap_ms"]["max"] > report["snapshot_gap_ms"]["p50"] > 0
    assert server.count("lanes_opened") >= 20


def test_bots_stay_on_tcp_when_the_server_has_no_udp(start_server, tmp_path):
    flags = "--scenario rooms --clients 2 --duration 0.5 --udp"
    result, report = load(tmp_path, start_server("--udp-port", "off").port, *flags.split())
    assert (result.returncode, report["udp_share"]) == (0, 0)
    assert "0.0% of the snapshots" in result.stdout


def test_websocket_to_a_port_that_has_none_names_the_cause(start_server, tmp_path):
    result, _ = load(tmp_path, start_server().admin_port(), "--websocket", "--clients", 1)
    assert result.returncode == 1
    assert "WebSocket: the handshake failed" in result.stdout


def test_added_delay_shows_and_a_threshold_fails_the_run(start_server, tmp_path):
    flags = "--scenario rooms --clients 5 --duration 2.5 --delay-ms 150 --jitter-ms 20 --max-p99-ms 100 --html a.html"
    result, report = load(tmp_path, start_server().port, *flags.split())
    assert (result.returncode, report["errors"], report["failures"]) == (1, 0, ["p99 is above 100 ms"])
    assert report["latency_ms"]["p50"] >= 150
    assert (tmp_path / "a.html").read_text(encoding="utf-8").count("<svg") == 4


def test_the_search_finds_how_many_fit(start_server, tmp_path):
    server = start_server("--max-rooms", 1)
    flags = "--scenario rooms --clients 25 --duration 0.3 --find-capacity --max-p99-ms 10000"
    result, report = load(tmp_path, server.port, *flags.split())
    assert result.returncode == 0
    assert "capacity   50 clients; with 51, more errors than 0" in result.stdout
    assert report["clients"] == 50


@pytest.mark.parametrize("stalled", ["server", "client"])
def test_a_stall_of_a_second_shows_in_p99(start_server, tmp_path, stalled):
    server = start_server()
    flags = ["--port", server.port, "--scenario", "rooms", "--clients", 4, "--duration", 2.5, "--json", "report.json"]
    with start("DummyClient", *flags, cwd=tmp_path) as client:
        assert any("measuring" in line for line in client.stdout)
        with frozen(server.process if stalled == "server" else client):
            time.sleep(1)  # The stall itself.
        summary = client.stdout.read()
    report = json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))
    assert report["latency_ms"]["p99"] > 800
    assert stalled == "server" or "itself a bottleneck" in summary


def test_refused_clients_fail_the_run(start_server, tmp_path):
    server = start_server("--max-connections", 3)
    result, report = load(tmp_path, server.port, "--clients", 5, "--duration", 0.2)
    assert result.returncode == 1
    assert (report["clients_connected"], report["errors"]) == (3, 2)


def test_no_server_fails_the_run_without_measuring(tmp_path):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        result, report = load(tmp_path, bound.getsockname()[1], "--clients", 2, "--duration", 1000)
    assert result.returncode == 1
    assert "2 x connect_failed" in result.stdout
    assert report["clients_connected"] == 0


def test_a_server_that_dies_fails_the_run(start_server):
    server = start_server()
    with start("DummyClient", "--port", server.port, "--clients", 4, "--duration", PATIENCE_S) as client:
        assert any("measuring" in line for line in client.stdout)
        server.process.kill()
        assert "errors     4" in client.stdout.read()
    assert client.returncode == 1


def test_ctrl_c_gives_a_summary_but_no_pass(start_server):
    with start("DummyClient", "--port", start_server().port, "--clients", 4, "--duration", PATIENCE_S) as client:
        assert any("measuring" in line for line in client.stdout)
        client.send_signal(INTERRUPT)
        summary = client.stdout.read()
    assert client.returncode == 1
    assert "cut short" in summary
    assert "errors     0" in summary


def test_a_bad_flag_is_one_line(tmp_path):
    for flags in (["--scenario", "chess"], ["--clients", "0"], ["--duration", "nan"], ["--json", "absent/report"]):
        result = run("DummyClient", *flags, cwd=tmp_path)
        [line] = result.stderr.splitlines()
        assert result.returncode == 2
        assert flags[1] in line
