"""Players behind a proxy keep their own addresses, and nobody else can claim one. All of it is on loopback."""

import http.client
import json
import re
import socket
import ssl
import struct
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from engine_player import ROOT, EnginePlayer
from harness import BACKENDS, PATIENCE_S, require_tool, run, wait_for
from ports import reserve_port
from web_socket import WebSocket

TRUST = ("--trusted-proxies", "127.0.0.1")
CLIENT = "198.51.100.7"
VERSION_2 = b"\r\n\r\n\0\r\nQUIT\n"


def connect(port, source="127.0.0.1"):
    return socket.create_connection(("127.0.0.1", port), PATIENCE_S, (source, 0))


def player_over(wire, port, stream):
    """EnginePlayer opens a connection of its own, which is not needed."""
    return EnginePlayer(wire, port, lambda unused: unused.close() or stream)


def address_of(server, player):
    name = player.next("S_WELCOME").name
    return next(it["address"] for it in json.loads(server.admin("/players")[1]) if it["name"] == name)


def browser(wire, server, *headers, source="127.0.0.1"):
    return player_over(wire, server.port, WebSocket(connect(server.http_port(), source), *headers))


def opening_with(header, port, source="127.0.0.1"):
    plain = connect(port, source)
    plain.sendall(header)
    return plain


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def behind_nginx(start_server, certificate, tmp_path):
    """The server, and nginx's ports for browsers and for the game, with the three blocks of the manual."""
    nginx = Path(require_tool("nginx")).resolve()
    settings, site, stream = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/proxies.md").read_text(), re.DOTALL)
    (tmp_path / "server.toml").write_text(settings)
    server = start_server("--config", tmp_path / "server.toml")
    web_port, game_port = reserve_port(), reserve_port()
    folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    config = f"""load_module {nginx.parents[1]}/lib/nginx/modules/ngx_stream_module.so;
        daemon off; master_process off; pid pid; error_log stderr; events {{}}
        http {{ access_log off; {folders} {site} }} {stream}"""
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{web_port}",
        "listen 7000": f"listen 127.0.0.1:{game_port}",
        "127.0.0.1:8777": f"127.0.0.1:{server.http_port()}",
        "127.0.0.1:7777": f"127.0.0.1:{server.port}",
        "/etc/tickroom": str(certificate[0].parent),
    }.items():
        assert theirs in config
        config = config.replace(theirs, ours)
    (tmp_path / "nginx.conf").write_text(config)
    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf"]) as process:
        try:
            wait_for(lambda: process.poll() is not None or is_listening(web_port), "nginx")
            yield server, web_port, game_port
        finally:
            process.kill()


def test_behind_nginx_a_ban_hits_one_player_and_no_header_helps_them(behind_nginx, wire, certificate):
    server, web_port, game_port = behind_nginx
    context = ssl.create_default_context(cafile=certificate[0])

    def in_a_browser(source, *headers):
        secure = context.wrap_socket(connect(web_port, source), server_hostname="localhost")
        stream = WebSocket(secure, "Origin: https://play.example", *headers, host="play.example")
        return player_over(wire, server.port, stream)

    rude, bystander = in_a_browser("127.0.0.2").enter(), in_a_browser("127.0.0.3").enter()
    native = player_over(wire, server.port, connect(game_port, "127.0.0.4"))
    assert address_of(server, native) == "127.0.0.4"

    assert "address:127.0.0.2" in server.admin("/ban", {"player": rude.welcome.name})[1]
    assert rude.next("S_GOODBYE").reason == wire.REASON_BANNED
    bystander.send("C_PING")
    bystander.next("S_PONG")
    disguised = in_a_browser("127.0.0.2", f"X-Forwarded-For: {CLIENT}", f"Forwarded: for={CLIENT}")
    assert disguised.next("S_GOODBYE").reason == wire.REASON_BANNED
    assert (
        player_over(wire, server.port, connect(game_port, "127.0.0.2")).next("S_GOODBYE").reason == wire.REASON_BANNED
    )
    wait_for(lambda: re.search(r"\(127\.0\.0\.2:\d+\) closed: refused", server.log()), "the log to have their address")

    with closing(http.client.HTTPSConnection("localhost", web_port, context=context, timeout=PATIENCE_S)) as health:
        health.request("GET", "/healthz")
        assert health.getresponse().status == 200


def test_headers_count_only_from_a_trusted_proxy(start_server, wire):
    server = start_server("--trusted-proxies", "127.0.0.1, 10.0.0.0/8")
    chain = ["X-Forwarded-For: 192.0.2.66", f"X-Forwarded-For: {CLIENT}, 10.1.2.3"]
    assert address_of(server, browser(wire, server, *chain)) == CLIENT
    assert address_of(server, browser(wire, server, 'Forwarded: for="[2001:db8::7]:4711"')) == "2001:db8::7"
    assert address_of(server, browser(wire, server, *chain, source="127.0.0.2")) == "127.0.0.2"

    assert " 400 " in WebSocket(connect(server.http_port()), *chain, "Forwarded: for=192.0.2.66").answer
    server.wait_until_logged("have the proxy remove the header")
    unnamed = browser(wire, server).enter()
    assert server.admin("/ban", {"player": unnamed.welcome.name})[0] == 400
    assert server.admin("/players", headers={"X-Forwarded-For": CLIENT})[0] == 401


def test_the_limit_on_connections_is_for_each_player_behind_the_proxy(start_server, wire):
    server = start_server(*TRUST, "--max-connections-per-address", 2)
    held = [browser(wire, server, f"X-Forwarded-For: {address}").enter() for address in [CLIENT, "192.0.2.1"] * 2]
    assert " 429 " in WebSocket(connect(server.http_port()), f"X-Forwarded-For: {CLIENT}").answer
    held[0].socket.plain.shutdown(socket.SHUT_RDWR)
    wait_for(lambda: " 101 " in WebSocket(connect(server.http_port()), f"X-Forwarded-For: {CLIENT}").answer, "a place")


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_proxy_protocol_comes_before_tls_on_both_ports(start_server, wire, certificate, backend):
    tls = ("--tls-cert-file", certificate[0], "--tls-key-file", certificate[1], "--tls-optional")
    server = start_server(*TRUST, "--proxy-protocol", "--backend", backend, *tls)
    context = ssl.create_default_context(cafile=certificate[0])
    addresses = socket.inet_aton(CLIENT) + socket.inet_aton("192.0.2.1") + struct.pack(">HH", 4711, 7777)
    text = f"PROXY TCP4 {CLIENT} 192.0.2.1 4711 7777\r\n".encode()
    for header in (text, VERSION_2 + b"\x21\x11" + struct.pack(">H", len(addresses)) + addresses):
        secure = context.wrap_socket(opening_with(header, server.port), server_hostname="localhost")
        assert address_of(server, player_over(wire, server.port, secure)) == CLIENT
        # The client is no proxy, so its own header is ignored.
        stream = WebSocket(
            opening_with(header, server.http_port()),
            "X-Forwarded-For: 192.0.2.66",
            "Origin: http://a.example",
            host="a.example",
        )
        assert address_of(server, player_over(wire, server.port, stream)) == CLIENT

    EnginePlayer(wire, server.port)
    server.wait_until_logged("does not open with a PROXY header")
    assert address_of(server, player_over(wire, server.port, connect(server.port, "127.0.0.2"))) == "127.0.0.2"
    assert " 400 " in WebSocket(opening_with(text, server.http_port(), "127.0.0.2")).answer


def test_handshakes_beyond_an_addresss_rate_wait_for_their_turn(start_server, wire, certificate):
    tls = ("--tls-cert-file", certificate[0], "--tls-key-file", certificate[1])
    server = start_server(*TRUST, "--proxy-protocol", *tls, "--max-tls-handshakes-per-second", 4)
    context = ssl.create_default_context(cafile=certificate[0])

    def is_delayed():
        plain = opening_with(f"PROXY TCP4 {CLIENT} 192.0.2.1 4711 7777\r\n".encode(), server.port)
        player_over(wire, server.port, context.wrap_socket(plain, server_hostname="localhost")).next("S_WELCOME")
        return server.count("handshakes_delayed")

    wait_for(is_delayed, "a handshake to wait")


def test_a_mistake_in_the_settings_is_named(tmp_path):
    assert "'localhost' must be an address" in run("GameServer", "--trusted-proxies", "localhost", cwd=tmp_path).stderr
    assert "needs trusted_proxies" in run("GameServer", "--proxy-protocol", cwd=tmp_path).stderr


def test_the_http_port_names_a_refused_origin_and_agrees_to_binary(start_server, tmp_path):
    (tmp_path / "server.toml").write_text('allowed_origins = [\n  "https://a.example",\n  "https://b.example/",\n]\n')
    server = start_server("--config", tmp_path / "server.toml")
    accepted = WebSocket(connect(server.http_port()), "Origin: https://b.example", "Sec-WebSocket-Protocol: x, binary")
    assert "Sec-WebSocket-Protocol: binary\r\n" in accepted.answer
    assert "Protocol:" not in WebSocket(connect(server.http_port()), "Sec-WebSocket-Protocol: chat").answer
    assert " 403 " in WebSocket(connect(server.http_port()), "Origin: https://c.example").answer
    server.wait_until_logged("the origin https://c.example is not among")


@pytest.mark.parametrize("opcode", [0x82, 0x8A], ids=["binary", "pong"])
def test_frames_that_carry_no_packet_are_limited_before_a_login(start_server, opcode):
    server = start_server()
    stream = WebSocket(connect(server.http_port()))
    stream.plain.sendall(bytes([opcode, 0x80, 0, 0, 0, 0]) * 40_000)
    server.wait_until_logged("more frames than")


def test_a_download_beyond_its_budget_is_slowed_and_arrives_whole(start_server, tmp_path):
    (tmp_path / "web").mkdir()
    (tmp_path / "web/big").write_bytes(content := bytes(range(256)) * 640)
    server = start_server(*TRUST, "--web-dir", tmp_path / "web", "--max-download-bytes-per-second", 10_000)
    with closing(http.client.HTTPConnection("127.0.0.1", server.http_port(), timeout=PATIENCE_S)) as connection:
        connection.request("GET", "/big", headers={"X-Forwarded-For": CLIENT})
        assert connection.getresponse().read() == content
    assert server.count("downloads_slowed") > 0
