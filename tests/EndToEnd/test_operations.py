"""What an operator does to a running server: TLS, token logins, the admin port, logs and backups."""

import base64
import hashlib
import hmac
import json
import os
import sqlite3
import ssl
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from engine_player import EnginePlayer
from harness import BACKENDS, PATIENCE_S, require_tool, run, wait_for

SECRET = "0123456789abcdef0123456789abcdef"


def tls_flags(certificate):
    return "--tls-cert-file", certificate[0], "--tls-key-file", certificate[1]


def make_token(claims, secret=SECRET, algorithm="HS256"):
    def encode(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    signed = b".".join(encode(json.dumps(part).encode()) for part in ({"alg": algorithm, "typ": "JWT"}, claims))
    return (signed + b"." + encode(hmac.digest(secret.encode(), signed, hashlib.sha256))).decode()


@pytest.mark.parametrize("backend", BACKENDS)
def test_tls_carries_a_game_on_every_back_end(start_server, wire, certificate, backend):
    server = start_server("--backend", backend, *tls_flags(certificate))
    context = ssl.create_default_context(cafile=certificate[0])
    player = EnginePlayer(
        wire, server.port, lambda plain: context.wrap_socket(plain, server_hostname="localhost")
    ).enter()
    for _ in range(10):
        player.send("C_CHAT", text="가" * 1000)
    assert all(player.next("S_CHAT").text == "가" * 1000 for _ in range(10))

    EnginePlayer(wire, server.port).socket.recv(100)
    server.wait_until_logged("bad_stream")
    server.stop()
    assert player.next("S_GOODBYE").reason == wire.REASON_SHUTDOWN


def test_openssl_connects_and_the_dummy_client_verifies_the_certificate(start_server, certificate):
    server = start_server(*tls_flags(certificate), "--tls-optional")
    flags = ["-connect", f"127.0.0.1:{server.port}", "-CAfile", certificate[0], "-verify_return_error"]
    peer = subprocess.run(
        [require_tool("openssl"), "s_client", *flags], input=b"", capture_output=True, timeout=PATIENCE_S, check=True
    )
    assert b"Verification: OK" in peer.stdout

    def load(*more):
        return run(
            "DummyClient", "--port", server.port, "--clients", 3, "--duration", 0.2, "--scenario", "rooms", *more
        )

    trust = ("--tls", "--tls-ca-file", certificate[0])
    assert load("--host", "localhost", *trust).returncode == 0
    assert load().returncode == 0
    assert "not trusted: IP address mismatch" in load(*trust).stdout
    assert "not trusted: self-signed certificate" in load("--host", "localhost", "--tls").stdout


def test_a_key_that_is_none_is_named(certificate, tmp_path):
    result = run("GameServer", "--port", 0, *tls_flags([certificate[0], certificate[0]]), cwd=tmp_path)
    assert "cert.pem holds no PEM key" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_token_from_the_login_service_must_be_signed_and_fresh(start_server, wire, tmp_path):
    (tmp_path / "secret").write_bytes(SECRET.encode() + b"\r\n")
    server = start_server("--token-secret-file", tmp_path / "secret", "--no-guests", "--log-level", "debug", "--record")
    claims = {"sub": "42", "name": "미나", "exp": time.time() + 600}

    def answer(token):
        name, packet = next(EnginePlayer(wire, server.port, method="token", secret=token).packets())
        return packet.text if name == "S_GOODBYE" else "welcome"

    assert EnginePlayer(wire, server.port, method="token", secret=make_token(claims)).enter().welcome.name == "미나"
    assert "not signed" in answer(make_token(claims, secret="x" * 32))
    assert "not signed" in answer(make_token(claims, algorithm="none").rsplit(".", 1)[0] + ".")
    assert "expired" in answer(make_token({**claims, "exp": 1}))
    assert "needs a time" in answer(make_token({"sub": "42"}))
    assert "does not offer" in EnginePlayer(wire, server.port).next("S_GOODBYE").text
    server.stop()
    signature = make_token(claims).split(".")[2].encode()
    assert [path for path in server.folder.rglob("*") if path.is_file() and signature in path.read_bytes()] == []


def test_the_admin_port_shows_rooms_and_players_and_changes_need_the_token(start_server, wire):
    server = start_server()
    player = EnginePlayer(wire, server.port, method="register", name="Mina", secret="correct horse").enter()
    assert server.admin("/healthz") == (200, "ok\n")
    assert [room["id"] for room in json.loads(server.admin("/rooms")[1])] == [player.room.id]
    assert [(it["name"], it["room"]) for it in json.loads(server.admin("/players")[1])] == [("Mina", player.room.id)]
    entities = json.loads(server.admin(f"/rooms/{player.room.id}")[1])["entities"]
    assert "Purse" in next(it for it in entities if it["name"] == "Mina")["components"]
    assert server.admin("/rooms/none")[0] == 404
    assert server.admin("/players", headers={"Host": "rebound.example"})[0] == 401
    assert server.admin("/kick", {"player": "Mina"}, {"Authorization": "Bearer guess"})[0] == 401
    assert server.admin("/kick", {"player": []})[0] == 400

    server.admin("/announce", {"text": "점검"})
    assert player.next("S_CHAT").text == "점검"
    server.admin("/drain", {"draining": True})
    assert server.admin("/readyz") == (503, "draining\n")
    assert "no new players" in EnginePlayer(wire, server.port).next("S_GOODBYE").text
    assert server.admin("/drain", {"drain": False})[0] == 400
    server.admin("/drain", {"draining": False})
    server.admin("/kick", {"player": "Mina", "reason": "bed time"})
    assert player.next("S_GOODBYE").text == "bed time"


def test_dropped_players_have_a_limit_and_are_not_beyond_a_ban(start_server, wire):
    server = start_server("--max-connections", "2")
    for _ in range(4):
        guest = EnginePlayer(wire, server.port).enter()
        guest.socket.close()
        wait_for(
            lambda: not any(player["address"] for player in json.loads(server.admin("/players")[1])), "the players"
        )
    wait_for(lambda: len(json.loads(server.admin("/players")[1])) == 2, "the players")

    server.admin("/ban", {"address": "127.0.0.1"})
    wait_for(lambda: json.loads(server.admin("/players")[1]) == [], "the players")
    back = EnginePlayer(wire, server.port, method="resume", secret=guest.welcome.resume_token)
    assert back.next("S_GOODBYE").reason == wire.REASON_BANNED


def test_a_ban_holds_across_a_restart_until_it_is_lifted(start_server, wire):
    server = start_server()
    login = {"name": "Mina", "secret": "correct horse"}
    player = EnginePlayer(wire, server.port, method="register", **login).enter()
    assert server.admin("/ban", {"player": "Mina", "reason": "cheating"})[0] == 200
    assert player.next("S_GOODBYE").reason == wire.REASON_BANNED
    server.stop()

    server = start_server("--data-dir", server.data)
    assert EnginePlayer(wire, server.port, method="password", **login).next("S_GOODBYE").text == "cheating"
    server.admin("/unban", {"player": "mina"})
    EnginePlayer(wire, server.port, method="password", **login).enter()
    guest = EnginePlayer(wire, server.port).enter()
    assert "address:127.0.0.1" in server.admin("/ban", {"player": guest.welcome.name})[1]
    assert EnginePlayer(wire, server.port).next("S_GOODBYE").reason == wire.REASON_BANNED


def test_promtool_accepts_the_metrics(start_server, wire, join):
    server = start_server()
    join(server).next("S2C_ENTER_GAME")
    EnginePlayer(wire, server.port).enter().socket.close()
    wait_for(lambda: "closes_total{" in server.admin("/metrics")[1], "the close to be counted")
    metrics = server.admin("/metrics")[1]
    assert 'tickroom_packets_total{direction="in",id="1000",packet="C2S_LOGIN"} 1\n' in metrics
    assert 'packet="S_SNAPSHOT"' in metrics
    check = subprocess.run(
        [require_tool("promtool"), "check", "metrics"], input=metrics.encode(), capture_output=True, check=False
    )
    assert check.returncode == 0, check.stderr


def test_json_logs_keep_a_players_text_as_text_and_rotate(start_server, wire):
    server = start_server("--log-format", "json", "--log-file-bytes", 600, "--log-files-kept", 2)
    for _ in range(12):
        player = EnginePlayer(wire, server.port).enter()
        server.admin("/kick", {"player": player.welcome.name, "reason": '"}\\\n'})
        player.next("S_GOODBYE")
    server.stop()
    files = sorted((server.data / "logs").iterdir())
    assert [path.name for path in files] == ["server.log", "server.log.1", "server.log.2"]
    lines = [json.loads(line) for path in files for line in path.read_text(encoding="utf-8").splitlines()]
    assert any(line["message"].endswith('kicked: "}\\\\n') for line in lines)


def test_a_backup_is_made_while_the_server_runs_and_a_second_server_is_refused(start_server, wire, tmp_path):
    server = start_server()
    EnginePlayer(wire, server.port, method="register", name="Mina", secret="correct horse").enter()
    assert "another server is using" in run("GameServer", "--port", 0, "--data-dir", server.data).stderr
    assert run("GameServer", "backup", tmp_path / "copy", "--data-dir", server.data).returncode == 0
    with closing(sqlite3.connect(tmp_path / "copy")) as copy:
        ((name, password_hash),) = copy.execute("SELECT name, password_hash FROM accounts")
    assert (name, password_hash[:10]) == ("Mina", "$argon2id$")


def test_under_a_memory_cap_rooms_give_way_and_the_server_goes_on(start_server, wire):
    if sys.platform != "linux" or os.environ.get("TICKROOM_SANITIZE") or os.environ.get("TICKROOM_EMULATOR"):
        pytest.skip("only Linux can cap a running process, and a sanitizer needs all of its address space")
    import resource

    server = start_server("--max-rooms-per-address", 0)
    bystander = EnginePlayer(wire, server.port)
    bystander.next("S_WELCOME")
    pages = int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[0])
    cap = pages * resource.getpagesize() + (32 << 20)
    resource.prlimit(server.process.pid, resource.RLIMIT_AS, (cap, cap))

    hogs = []
    while "has run out of memory" not in server.log():
        assert len(hogs) < 500, server.log()
        hogs.append(EnginePlayer(wire, server.port))
        hogs[-1].next("S_WELCOME")
        hogs[-1].send("C_JOIN", request=1, type="crowd", mode="CREATE")
        next(name for name, _ in hogs[-1].packets() if name in ("S_JOINED", "S_REFUSED"))

    bystander.send("C_LIST_ROOMS", request=1)
    assert bystander.next("S_ROOM_LIST").request == 1
    assert server.admin("/healthz")[0] == 200
