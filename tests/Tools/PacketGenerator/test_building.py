"""Generated code, through a real compiler, in projects outside this one."""

import os
import re
import shlex
import shutil
import socket
import struct
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("unix_toolchain")

ROOT = Path(__file__).resolve().parents[3]
PATIENCE_S = 30


def run(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)


def succeed(*command):
    result = run(*command)
    assert result.returncode == 0, result.stdout
    return result.stdout


def build(*targets):
    return succeed("cmake", "--build", "build", *(["--target", *targets] if targets else []))


def replace(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def ask(*requests):
    """Starts the game, and returns its answer to each (id, body)."""
    with subprocess.Popen(["build/ShopServer", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            port = int(server.stdout.readline().rpartition(":")[2])
            with socket.create_connection(("127.0.0.1", port), PATIENCE_S) as client, client.makefile("rb") as stream:
                answers = []
                for packet_id, body in requests:
                    client.sendall(struct.pack("<HH", 4 + len(body), packet_id) + body)
                    size, answer_id = struct.unpack("<HH", stream.read(4))
                    answers.append((answer_id, stream.read(size - 4)))
                return answers
        finally:
            server.kill()


def test_a_game_adds_a_packet_and_gets_its_reply(tmp_path, monkeypatch):
    folder = tmp_path / "my game"
    shutil.copytree(Path(__file__).with_name("outside_game"), folder)
    monkeypatch.chdir(folder)
    Path("ShopHandlers.cpp").touch()
    succeed("cmake", "-S.", "-Bbuild", "-GNinja", f"-DTickroom_DIR={os.environ['TICKROOM_BUILD']}")
    build("packet_stubs")

    # A packet goes in ahead of the others, and brings an import that was saved as UTF-16.
    Path("Coin.proto").write_text('syntax = "proto3"; package shop; message Coin { int32 n = 1; }', encoding="utf-16")
    added = 'import "Coin.proto";\nmessage C_DOUBLE { Coin coin = 1; }\nmessage S_DOUBLED { int32 n = 1; }\n'
    replace("Shop.proto", "message C_BUY", added + "message C_BUY")
    assert re.search(r"(?is)undefined.*Handle_C_DOUBLE", run("cmake", "--build", "build").stdout)

    build("packet_stubs")
    body = "shop::S_DOUBLED reply; reply.set_n(packet.coin().n() * 2); session.Send(MakeSendBuffer(reply));"
    replace("ShopHandlers.cpp", "C_DOUBLE& packet) {", "C_DOUBLE& packet) {" + body)
    build()
    doubled, logged_in = ask((2002, b"\x0a\x02\x08\x15"), (1000, b""))
    assert doubled == (2003, b"\x08\x2a")
    assert logged_in[0] == 1001

    assert "no work to do" in build()
    replace("Item.proto", "message", "// only a comment\nmessage")
    log = build()
    assert "Generating ShopHandler.h" in log
    assert "Building" not in log
    replace("Item.proto", "name = 1;", "name = 1; int32 price = 2;")
    build("ShopServer_ShopHandler")
    assert "set_price" in Path("build/ShopServer.generated/Item.pb.h").read_text()

    replace("Shop.lock", "2002 C_DOUBLE", "1013 C_DOUBLE")
    build()
    clash = run("build/ShopServer", "--port", "0")
    assert clash.returncode == 1
    assert "packet id 1013 is both S2C_CHAT" in clash.stdout

    # The classic module has a Struct.proto too.
    Path("Item.proto").rename("Struct.proto")
    replace("Shop.proto", "Item.proto", "Struct.proto")
    assert "Give each file one name of its own" in run("cmake", "build").stdout
    Path("Shop.lock").unlink()
    assert "Restore it" in " ".join(run("cmake", "build").stdout.split())


def test_output_compiles_for_every_kind_of_file_and_sends_one_way_only(project):
    files = {
        "Bare": """syntax = "proto2"; option optimize_for = LITE_RUNTIME;
            message C_A {} message S_B { required string s = 1; }""",
        "Deep": """syntax = "proto3"; package a.b; import "google/protobuf/any.proto";
            message S_Only { google.protobuf.Any x = 1; }""",
        "Quiet": 'syntax = "proto3"; package Quiet; message C_Only { optional int32 x = 1; }',
    }
    for name, text in files.items():
        Path(f"{name}.proto").write_text(text)
        flags = ["--namespace=my::net", "--session=Player"] if name != "Bare" else []
        project.generate(f"--path={name}.proto", f"--output={name}Handler", "--messages", f"--stubs={name}.cpp", *flags)

    Path("all.cpp").write_text(
        "".join(f'#include "{name}.cpp"\n' for name in files)
        + """template <class P> concept Sendable = requires(P packet) { BareHandler::MakeSendBuffer(packet); };
        static_assert(Sendable<S_B> && !Sendable<C_A>);
        static_assert(BareHandler::PKT_S_B == 1001 && my::net::DeepHandler::PKT_S_Only == 1000);"""
    )
    succeed("c++", "-std=c++20", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}", "all.cpp")


def test_cmake_shows_the_warning_of_an_id_enum_and_links_a_classic_target_to_protobuf_alone(project):
    Path("Shop.proto").write_text(
        project.HEAD + "enum MsgId { C_BUY = 0; S_BOUGHT = 7; } message C_Buy {} message S_Bought {}"
    )
    Path("CMakeLists.txt").write_text(
        """cmake_minimum_required(VERSION 3.25)
        project(Shop CXX)
        find_package(Tickroom REQUIRED)
        add_library(Shop STATIC)
        tickroom_generate_packets(Shop PROTO Shop.proto LOCK Shop.lock OUTPUT Handler RECV C_ SEND S_ STYLE classic)
        get_target_property(libraries Shop LINK_LIBRARIES)
        message(STATUS "links [${libraries}]")"""
    )
    configured = succeed("cmake", "-S.", "-Bbuild", "-GNinja", f"-DTickroom_DIR={os.environ['TICKROOM_BUILD']}")
    assert "links [protobuf::libprotobuf]" in configured
    assert "IDS_FROM_ENUM MsgId" in configured
    assert "warning: the enum MsgId" in build("Shop_Handler")

    replace("CMakeLists.txt", "LOCK Shop.lock", "IDS_FROM_ENUM MsgId")
    assert "warning:" not in build("Shop_Handler")
    assert "PKT_S_Bought = 7," in Path("build/Shop.generated/Handler.h").read_text()


def test_calls_compile_whatever_their_names_and_wherever_their_messages_are(project):
    Path("Bare.proto").write_text(
        'syntax = "proto3"; message Outer { message Inner {} } service Loose { rpc Do(Outer) returns (Outer); }'
    )
    Path("Shop.proto").write_text(
        """syntax = "proto3"; package a.b; import "Bare.proto"; import "google/protobuf/empty.proto";
        message Buy {}
        service Ping {
            rpc Buy(.a.b.Buy) returns (Outer.Inner);
            rpc Ping(google.protobuf.Empty) returns (.a.b.Buy);
            rpc Request(.a.b.Buy) returns (.a.b.Buy);
            rpc delete(.a.b.Buy) returns (.a.b.Buy);
        }
        service Idle {}"""
    )
    assert project.run_bare("--calls", "--messages") == (0, "", "")
    Path("all.cpp").write_text(
        """#include "Bare.calls.h"
        #include "Shop.calls.h"
        using a::b::Ping;
        static_assert(std::is_same_v<Ping::Buy::Request, a::b::Buy> && std::is_same_v<Ping::Buy::Reply, Outer::Inner>);
        static_assert(std::is_same_v<Ping::Ping_::Request, google::protobuf::Empty>);
        static_assert(Ping::Request_::kName == "a.b.Ping/Request" && Ping::delete_::kName == "a.b.Ping/delete");
        static_assert(Loose::Do::kName == "Loose/Do");"""
    )
    succeed("c++", "-std=c++20", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "all.cpp")


def test_cmake_generates_calls_without_packets_and_follows_an_edit(project):
    Path("Shop.proto").write_text(project.HEAD + "message Order {} service Till { rpc Buy(Order) returns (Order); }")
    Path("CMakeLists.txt").write_text(
        """cmake_minimum_required(VERSION 3.25)
        project(Shop CXX)
        find_package(Tickroom REQUIRED)
        add_library(Shop STATIC)
        tickroom_generate_packets(Shop PROTO Shop.proto)"""
    )
    succeed("cmake", "-S.", "-Bbuild", "-GNinja", f"-DTickroom_DIR={os.environ['TICKROOM_BUILD']}")
    replace("Shop.proto", "rpc Buy", "rpc Sell")
    build("Shop_Shop.calls")
    assert "shop.Till/Sell" in Path("build/Shop.generated/Shop.calls.h").read_text()

    Path("Shop.proto").write_text(project.HEAD)
    assert "needs OUTPUT, RECV and SEND" in " ".join(run("cmake", "build").stdout.split())


def test_the_manuals_opening_example_does_what_its_page_says(project):
    opening = (ROOT / "docs/packet-generator.md").read_text(encoding="utf-8").partition("\n## ")[0]
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", opening, re.DOTALL | re.MULTILINE))
    Path("Game.proto").write_text(blocks["proto"])
    Path("Handlers.cpp").write_text(blocks["cpp"])
    Path("CMakeLists.txt").write_text(
        """cmake_minimum_required(VERSION 3.25)
        project(Game CXX)
        find_package(Tickroom REQUIRED)
        add_library(MyServer STATIC Handlers.cpp)
        """
        + blocks["cmake"]
    )
    succeed("cmake", "-S.", "-Bbuild", "-GNinja", f"-DTickroom_DIR={os.environ['TICKROOM_BUILD']}")
    build("MyServer_GameHandler")

    program, *flags = shlex.split(blocks["sh"])
    assert program == "tickroom-packets"
    assert project.run_bare(*flags) == (0, "", "")
    lock = [line for line in Path("Game.lock").read_text().splitlines() if line and not line.startswith("#")]
    assert lock == blocks["text"].splitlines()

    # The checks come after the page's code, so that it has only its own includes.
    checks = ['#include "ClientHandler.h"']
    for packet_id, name in map(str.split, lock[1:]):
        checks += [f"static_assert({side}Handler::PKT_{name} == {packet_id});" for side in ("Game", "Client")]
    checks.append("auto frame = ClientHandler::MakeSendBuffer(C_BUY()); auto handler = ClientHandler::Handle_S_BOUGHT;")
    Path("all.cpp").write_text(blocks["cpp"] + "\n".join(checks))
    folders = [f"-I{ROOT}", "-isystem", "build/MyServer.generated"]
    succeed("c++", "-std=c++20", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", *folders, "all.cpp")
