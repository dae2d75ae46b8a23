"""The C# client, on .NET and on Mono."""

import ctypes
import ctypes.util
import importlib
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from google.protobuf.internal import api_implementation
from harness import require, require_tool
from random_messages import describe, fill
from scenarios import Scenarios

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def build(project):
    """Returns the program. Its analysers are the linter, and fail the build."""
    output = Path(os.environ["TICKROOM_BUILD"], "csharp")
    flags = ["-c", "Release", "--disable-build-servers", f"-p:ArtifactsPath={output}", f"-p:Python={sys.executable}"]
    subprocess.run([require_tool("dotnet"), "build", project, *flags], check=True)
    return output / "bin" / project.stem / "release" / f"{project.stem}.dll"


@pytest.fixture(scope="module")
def tests_program():
    return build(HERE / "CSharp/CSharpTests.csproj")


@pytest.fixture(params=["dotnet", "mono"])
def program(request, tests_program):
    if request.param == "mono":
        return [require_tool("mono"), tests_program]
    return ["dotnet", "exec", "--runtimeconfig", HERE / "CSharp/runtimeconfig.json", tests_program]


def run(program, *arguments, lines=()):
    given = "".join(f"{line}\n" for line in lines)
    result = subprocess.run(
        [*program, *map(str, arguments)], input=given, capture_output=True, encoding="utf-8", timeout=200, check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.splitlines()


class TestCSharp(Scenarios):
    @pytest.fixture
    def driver_command(self, program):
        return [*program, "driver"]

    @pytest.fixture(params=["udp", "ws"])
    def how(self, request):
        return request.param

    def test_tls(self, start_server, start_driver, how, program, certificate, other_certificate):
        if how == "ws" and "dotnet" not in program:
            pytest.skip("Mono's WebSocket takes only the system's authorities")
        super().test_tls(start_server, start_driver, how, certificate, other_certificate)

    def test_a_certificate_must_be_from_the_authority_and_for_the_host(self, start_server, start_driver, signed):
        driver = start_driver()
        for name, authority, outcome in [
            ("localhost", "stranger", "disconnected"),
            ("elsewhere", "ours", "disconnected"),
            ("localhost", "ours", "welcome"),
        ]:
            server = start_server("--tls-cert-file", signed / f"{name}.pem", "--tls-key-file", signed / "key.pem")
            driver.do("connect", "tcp", server.port, "Ann", signed / f"{authority}.pem")
            driver.hear(outcome)


@pytest.fixture(scope="module")
def signed(tmp_path_factory):
    """A folder with two authorities of one name, and two certificates that the first has signed."""
    folder = tmp_path_factory.mktemp("authorities")
    requests = ["genrsa -out key.pem"]
    for name in ("ours", "stranger"):
        requests.append(f"req -x509 -newkey rsa:2048 -nodes -keyout {name}.key -out {name}.pem -subj /CN=authority")
    for name in ("localhost", "elsewhere"):
        signing = f"-CA ours.pem -CAkey ours.key -addext subjectAltName=DNS:{name} -addext basicConstraints=CA:false"
        requests.append(f"req -x509 -key key.pem -out {name}.pem -subj /CN={name} {signing}")
    for request in requests:
        subprocess.run([require_tool("openssl"), *request.split()], cwd=folder, check=True, capture_output=True)
    return folder


def test_requests_on_a_fake_clock(program):
    assert "DamagedPacketsNeverThrow" in run(program, "requests")


def test_accounts_and_characters(program, start_server):
    run(program, "accounts", start_server(program="WebGame").port)


def test_it_predicts_a_level(program, start_server):
    level = ROOT / "tests/GameServer/Navigation/fixtures"
    run(program, "level", start_server("--assets-dir", level, program="WebGame").port)


@pytest.mark.parametrize("transport", ["udp", "tcp"])
def test_steady_play_allocates_nothing(program, start_server, transport):
    assert run(program, f"allocations-{transport}", start_server().port)[-1].startswith("0 bytes")


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    # Python's module is then only a binding to protoc's C++.
    require(api_implementation.Type() == "cpp", "Protobuf for Python on its C++ library")
    folder = tmp_path_factory.mktemp("kinds")
    flags = [f"--python_out={folder}", "Kinds.proto", "old/Kinds2.proto"]
    subprocess.run([os.environ["TICKROOM_PROTOC"], *flags], cwd=HERE / "fixtures", check=True)
    sys.path.insert(0, str(folder))
    return importlib.import_module("Kinds_pb2").Everything


def test_the_codecs_agree_with_protocs(program, everything):
    dice = random.Random(1)
    sent = [fill(everything(), dice).SerializeToString() for _ in range(300)]
    # Two messages in a row are one that is merged from both.
    sent += [first + second for first, second in zip(sent[:50], sent[50:], strict=False)]
    for encoded, answer in zip(sent, run(program, "codec", lines=map(bytes.hex, sent)), strict=True):
        recoded, values = answer.split()
        expected = everything.FromString(encoded)
        assert values == describe(expected)
        assert describe(everything.FromString(bytes.fromhex(recoded.strip("-")))) == values
        # The entries of a map may stand in any order.
        assert sorted(bytes.fromhex(recoded.strip("-"))) == sorted(expected.SerializeToString())


def test_the_codecs_take_other_encodings_and_refuse_bad_ones(program, everything):
    packed_for_unpacked, unpacked_for_packed, unknown_group = "e203020203", "b00105b00106", "9b0608019c06"
    good = [packed_for_unpacked, unpacked_for_packed, unknown_group]
    for encoded, answer in zip(good, run(program, "codec", lines=good), strict=True):
        assert answer.split()[1] == describe(everything.FromString(bytes.fromhex(encoded)))

    deep = innermost = everything()
    for _ in range(101):
        innermost = innermost.one_everything
    innermost.one_bool = True
    bad = [
        "18",
        "18" + "ff" * 11,
        "4a05ff",
        "4affffffffffff01",
        "0001",
        "1f",
        "9b06",
        "9b06" * 200,
        deep.SerializeToString().hex(),
    ]
    assert run(program, "codec", lines=bad) == ["bad"] * len(bad)


def test_the_cipher_agrees_with_the_rfc_and_libsodium(program):
    sodium = ctypes.CDLL(require(ctypes.util.find_library("sodium"), "libsodium"))

    def seal(key, nonce, header, message):
        sealed, size = ctypes.create_string_buffer(len(message) + 16), ctypes.c_ulonglong
        sodium.crypto_aead_chacha20poly1305_ietf_encrypt(
            sealed, None, message, size(len(message)), header, size(len(header)), None, nonce, key
        )
        return sealed.raw.hex()

    # RFC 8439, section 2.8.2.
    sunscreen = b"Ladies and Gentlemen of the class of '99: "
    sunscreen += b"If I could offer you only one tip for the future, sunscreen would be it."
    cases = [
        (
            bytes(range(0x80, 0xA0)),
            bytes.fromhex("070000004041424344454647"),
            bytes.fromhex("50515253c0c1c2c3c4c5c6c7"),
            sunscreen,
        )
    ]
    dice = random.Random(1)
    cases += [tuple(map(dice.randbytes, (32, 12, size % 40, size))) for size in range(1300)]
    # The largest blocks make the most carries.
    cases += [(dice.randbytes(32), bytes(12), b"\xff" * size, b"") for size in range(0, 3200, 16)]
    answers = run(program, "cipher", lines=(" ".join(part.hex() for part in case) for case in cases))
    assert answers[0].startswith("d31a8d34648e60db7b86afbc53ef7ec2")
    assert answers[0].endswith("1ae10b594f09e26a7e902ecbd0600691")
    assert answers == [seal(*case) for case in cases]


def test_the_console_client_and_a_browser_play_together_across_a_restart():
    env = {**os.environ, "TICKROOM_CHROMIUM": require_tool("chromium")}
    sample = build(ROOT / "Tools/CSharpClient/Sample/Sample.csproj")
    command = [require_tool("node"), "tests/csharp.test.js", "dotnet", sample]
    subprocess.run(command, cwd=ROOT / "Tools/WebClient", env=env, check=True, timeout=300)
