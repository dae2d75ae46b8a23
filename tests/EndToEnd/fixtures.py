"""Fixtures that run the built programs. CTest says where they are, and under which emulator they run."""

import importlib
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from harness import Player, Server, require_tool

PROTOCOL = Path(__file__).resolve().parents[2] / "Protocol"


@pytest.fixture(scope="session")
def messages(tmp_path_factory):
    """The classic messages in Python's Protobuf, which shares no code with the server's."""
    folder = tmp_path_factory.mktemp("messages")
    files = ["Enum.proto", "Struct.proto", "Protocol.proto"]
    subprocess.run([os.environ["TICKROOM_PROTOC"], f"--python_out={folder}", *files], cwd=PROTOCOL, check=True)
    sys.path.insert(0, str(folder))
    return importlib.import_module("Protocol_pb2")


@pytest.fixture(scope="session")
def wire(tmp_path_factory):
    """The same for the engine's messages and the sample game's."""
    folder = tmp_path_factory.mktemp("wire")
    sys.path.insert(0, str(folder))
    classes = {}
    for path in (PROTOCOL / "Tickroom.proto", PROTOCOL.parent / "GameServer" / "Game" / "Sample.proto"):
        subprocess.run(
            [os.environ["TICKROOM_PROTOC"], f"--python_out={folder}", path.name], cwd=path.parent, check=True
        )
        classes |= vars(importlib.import_module(f"{path.stem}_pb2"))
    return SimpleNamespace(**classes)


def make_certificate(folder):
    """The files of a self-signed certificate for localhost, and of its key."""
    flags = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=test"
    names = ["-addext", "subjectAltName=DNS:localhost"]
    subprocess.run([require_tool("openssl"), *flags.split(), *names], cwd=folder, check=True, capture_output=True)
    return folder / "cert.pem", folder / "key.pem"


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    return make_certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture(scope="session")
def other_certificate(tmp_path_factory):
    return make_certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def start_server(tmp_path):
    servers = []

    def start(*flags, program="GameServer"):
        servers.append(Server(tmp_path / f"server-{len(servers)}", flags, program))
        servers[-1].wait_until_listening()
        return servers[-1]

    yield start
    for server in servers:
        server.process.kill()
        server.process.wait()


@pytest.fixture
def join(messages):
    players = []

    def connect(server, **options):
        players.append(Player(messages, server.port, **options))
        return players[-1]

    yield connect
    for player in players:
        player.socket.close()
