"""Includes go one way, and the headers of the operating system and of Boost stay in the files that need them."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]

BASE = {"ServerCore/Base"}
CORE = BASE | {"ServerCore/Job", "ServerCore/Io", "ServerCore/Net"}


def game_layers(names):
    return {f"GameServer/{name}" for name in names.split()}


BELOW_HOST = game_layers("Ecs Physics Navigation Scene Replication Store Room Login Lobby Social Cluster Admin Console")
# These were installed before their layers had folders, and keep their paths.
LAYER_OF_INSTALLED = {
    "GameServer/Host/Authenticator.h": "GameServer/Login",
    "GameServer/Host/ClassicModule.h": "GameServer/Classic",
}
MAY_INCLUDE = {
    "ServerCore/Base": set(),
    "ServerCore/Job": BASE,
    "ServerCore/Io": BASE,
    "ServerCore/Net": CORE,
    "Protocol": BASE,
    "GameServer/Ecs": BASE,
    "GameServer/Physics": BASE,
    "GameServer/Navigation": BASE | {"GameServer/Physics"},
    "GameServer/Scene": BASE | game_layers("Ecs Physics Navigation"),
    "GameServer/Replication": BASE | {"Protocol", "GameServer/Scene", "GameServer/Physics", "GameServer/Ecs"},
    "GameServer/Store": BASE | {"Protocol", "ServerCore/Job"},
    "GameServer/Room": BASE | {"Protocol", "ServerCore/Job"} | game_layers("Ecs Physics Navigation Scene Replication"),
    "GameServer/Login": BASE | {"Protocol", "ServerCore/Job"} | game_layers("Ecs Store"),
    "GameServer/Lobby": BASE | {"Protocol", "ServerCore/Job"} | game_layers("Ecs Store Room Login"),
    "GameServer/Social": BASE | {"Protocol", "ServerCore/Job"} | game_layers("Ecs Store Room Login Lobby"),
    "GameServer/Cluster": CORE | game_layers("Store Login Lobby"),
    "GameServer/Admin": CORE | {"Protocol"} | game_layers("Store Room Login Lobby"),
    "GameServer/Console": CORE | {"Protocol", "Tools/Client"} | BELOW_HOST - game_layers("Social Cluster"),
    "GameServer/Host": CORE | BELOW_HOST | {"Protocol"},
    "GameServer/Testing": CORE | BELOW_HOST | {"Protocol", "GameServer/Host", "Tools/Client"},
    "GameServer/Classic": CORE | {"Protocol"} | game_layers("Ecs Physics Navigation Scene Replication Room Host"),
    "GameServer/Game": CORE | {"Protocol"} | game_layers("Ecs Physics Scene Replication Store Room Host Classic"),
}
SYSTEM_HEADER = re.compile(r"boost/|sys/|netinet/|arpa/|spdlog/|(liburing|unistd|windows|winsock2|pthread|netdb)\.h")


def includes(folder):
    for path in sorted((ROOT / folder).rglob("*")):
        if path.suffix in (".h", ".cpp"):
            for name in re.findall(r'^\s*#\s*include\s*["<]([^">]+)', path.read_text(encoding="utf-8"), re.MULTILINE):
                yield path.relative_to(ROOT), name


def layer_of(name):
    if name in LAYER_OF_INSTALLED:
        return LAYER_OF_INSTALLED[name]
    if name.startswith("Tools/Client/"):
        return "Tools/Client"
    if name.startswith(("Tools/", "tests/", "../")):
        return "outside"
    if re.fullmatch(r"\w+(\.pb|Handler)\.h", name):
        return "Protocol"
    return next((layer for layer in MAY_INCLUDE if name.startswith(f"{layer}/")), None)


def test_every_folder_has_a_rule():
    folders = {f"{top}/{path.name}" for top in ("ServerCore", "GameServer") for path in (ROOT / top).glob("*/")}
    assert folders <= MAY_INCLUDE.keys()


@pytest.mark.parametrize("layer", MAY_INCLUDE)
def test_a_layer_includes_only_those_below_it(layer):
    allowed = MAY_INCLUDE[layer] | {layer, None}
    assert [(path, name) for path, name in includes(layer) if layer_of(name) not in allowed] == []


@pytest.mark.parametrize("layer", MAY_INCLUDE)
def test_system_headers_stay_in_the_sources_of_base_and_io(layer):
    users = {path for path, name in includes(layer) if SYSTEM_HEADER.match(name)}
    may_use = layer in ("ServerCore/Base", "ServerCore/Io")
    users -= {
        Path(f"ServerCore/Net/{name}.cpp") for name in ("Http", "HttpFetcher", "Url", "WebSocket", "WindowsTrust")
    }
    users -= {Path("ServerCore/Base/Windows/Owned.h"), Path("ServerCore/Io/IocpSockets.h")}
    assert {path for path in users if not may_use or path.suffix == ".h"} == set()


@pytest.mark.parametrize("layer", MAY_INCLUDE)
def test_a_layer_includes_no_other_layers_details(layer):
    # A TestServer wires a server up itself.
    own = {layer, "GameServer/Host"} if layer == "GameServer/Testing" else {layer}
    assert [(path, name) for path, name in includes(layer) if "/Detail/" in name and layer_of(name) not in own] == []


def test_only_the_wiring_names_postgresql():
    users = {
        path.as_posix() for path, name in includes("GameServer") if "Postgres" in name and path.parts[1] != "Store"
    }
    assert users == {"GameServer/Host/Detail/Startup.cpp", "GameServer/Host/RunServer.cpp"}


def code_of(*folders):
    for folder in folders:
        for path in sorted((ROOT / folder).rglob("*")):
            if path.suffix in (".h", ".cpp") and "node_modules" not in path.parts:
                yield path.relative_to(ROOT).as_posix(), re.sub("//.*", "", path.read_text(encoding="utf-8"))


PRODUCT = ["ServerCore", "Protocol", "GameServer", "Tools/Client", "Tools/DummyClient"]


def test_the_calls_that_only_linux_has_stay_behind_the_seam():
    names = "io_uring_|epoll_|eventfd|timerfd|sem_|sigtimedwait|gettid|prctl|accept4|SOCK_CLOEXEC|SCHED_BATCH"
    linux = rf"\b({names})|_np\(|/proc/"
    users = {path for path, code in code_of(*PRODUCT) if re.search(linux, code)}
    assert users == {"ServerCore/Base/Posix/Linux.cpp", "ServerCore/Io/UringCore.cpp"}


def test_nothing_is_used_that_apples_standard_library_lacks():
    assert [path for path, code in code_of(*PRODUCT) if re.search(r"std::(jthread|stop_token|atomic_ref)", code)] == []


def test_each_thread_local_is_a_bare_pointer():
    """MinGW runs a thread-local's destructor on storage that it has already freed."""
    declared = [(path, line) for path, code in code_of(*PRODUCT) for line in re.findall("thread_local .*", code)]
    assert declared
    assert [(path, line) for path, line in declared if not re.fullmatch(r"[\w :]+\* \w+ = nullptr;", line)] == []


def test_fmt_is_included_as_every_version_wants_it():
    for path, code in code_of(*PRODUCT, "Tools/Bench", "tests"):
        assert "<fmt/core.h>" not in code, f"{path}: since fmt 12.2, fmt::format is only in <fmt/format.h>"
        assert "fmt::join" not in code or "<fmt/ranges.h>" in code, f"{path}: since fmt 11, join is in <fmt/ranges.h>"
