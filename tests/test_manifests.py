"""vcpkg.json, the workflow and the Dockerfile repeat facts of the build. This compares them, and runs none of them."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]

# For each library of the scripts' groups `build` and `test`: its vcpkg ports, and its Homebrew formula.
LIBRARIES = {
    "libboost": (["boost-asio", "boost-beast", "boost-url"], "boost"),
    "libbox2d": ([], None),
    "libcli11": (["cli11"], "cli11"),
    "libfmt": (["fmt"], "fmt"),
    "libgmock": (["gtest"], "googletest"),
    "libgtest": (["gtest"], "googletest"),
    "libhiredis": ([], "hiredis"),
    "libpq": ([], "libpq"),
    "libprotobuf": (["protobuf"], "protobuf"),
    "libpugixml": (["pugixml"], "pugixml"),
    "librapidcheck": ([], None),
    "librecast": (["recastnavigation"], None),
    "libsodium": (["libsodium"], "libsodium"),
    "libspdlog": (["spdlog"], "spdlog"),
    "libsqlite3": (["sqlite3"], None),
    "libssl": (["openssl"], "openssl@3"),
    "libtinygltf": (["tinygltf"], None),
    "libtinyobjloader": (["tinyobjloader"], None),
    "libtomlplusplus": (["tomlplusplus"], "tomlplusplus"),
    "liburing": ([], None),
    "libutf8proc": (["utf8proc"], "utf8proc"),
    "libzstd": (["zstd"], "zstd"),
    "nlohmann-json3": (["nlohmann-json"], "nlohmann-json"),
    "zlib1g": (["zlib"], None),
}


def read(name):
    """With continued lines joined."""
    return (ROOT / name).read_text(encoding="utf-8").replace("\\\n", " ")


MANIFEST = json.loads(read("vcpkg.json"))
PRESETS = json.loads(read("CMakePresets.json"))
WORKFLOW = read(".github/workflows/build.yml")
DOCKERFILE = read("Dockerfile")
GROUPS = dict(re.findall(r'\[(\w+)\]="([^"]*)"', read("scripts/lib/packages.sh")))


def libraries(*groups):
    names = re.findall(r"([\w.-]+)-dev\b", " ".join(GROUPS[group] for group in groups))
    return {"libboost" if name.startswith("libboost") else name for name in names}


def ports(*groups):
    return {port for library in libraries(*groups) for port in LIBRARIES[library][0]}


def cmake_text():
    files = [ROOT / "CMakeLists.txt", *ROOT.glob("cmake/*.cmake"), *ROOT.glob("tests/**/CMakeLists.txt")]
    return "\n".join(map(read, files))


def server():
    if sys.platform != "linux" or os.environ.get("TICKROOM_EMULATOR"):
        pytest.skip("the image holds a Linux build")
    return Path(os.environ["TICKROOM_BIN"], "GameServer")


def output_of(*command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=30, check=True).stdout


def test_each_library_is_accounted_for():
    assert libraries("generator", "build", "test") == LIBRARIES.keys()


def test_the_manifest_is_pinned_and_has_the_libraries_of_the_windows_build():
    assert re.fullmatch(r"[0-9a-f]{40}", MANIFEST["builtin-baseline"])
    assert set(MANIFEST["dependencies"]) == ports("generator", "build")
    assert set(MANIFEST["features"]["tests"]["dependencies"]) == ports("test")


def test_the_preset_asks_for_the_features_that_the_manifest_has():
    [msvc] = (preset for preset in PRESETS["configurePresets"] if preset["name"] == "msvc")
    assert set(msvc["cacheVariables"]["VCPKG_MANIFEST_FEATURES"].split(";")) == MANIFEST["features"].keys()


def test_homebrew_installs_each_library():
    wanted = {formula for _, formula in LIBRARIES.values() if formula}
    assert wanted <= set(re.search(r"brew install (.*)", WORKFLOW)[1].split())


@pytest.mark.parametrize(("command", "kind"), [("cmake", "configure"), ("cmake --build", "build"), ("ctest", "test")])
def test_the_workflow_names_presets_that_exist(command, kind):
    named = set(re.findall(rf"{command} --preset (\w+)", WORKFLOW))
    assert named
    assert named <= {preset["name"] for preset in PRESETS[f"{kind}Presets"]}


def test_the_workflow_names_options_and_labels_that_exist():
    cmake = cmake_text()
    assert set(re.findall(r"-D(TICKROOM_\w+)", WORKFLOW)) <= set(re.findall(r"(?:option|set)\((\w+)", cmake))
    excluded = " ".join(re.findall(r"--label-exclude (\S+)", WORKFLOW))
    assert set(re.findall(r"\w+", excluded)) <= set(re.findall(r"LABEL (\w+)", cmake))


@pytest.mark.parametrize("text", [WORKFLOW, DOCKERFILE], ids=["workflow", "Dockerfile"])
def test_the_groups_of_packages_exist(text):
    assert set(re.search(r"install_packages ([\w ]+)", text)[1].split()) <= GROUPS.keys()


def test_the_image_leaves_out_what_git_ignores():
    # A pattern without a leading slash matches at any depth for git, and only at the top for Docker.
    patterns = [line.rstrip("/") for line in read(".gitignore").splitlines() if line and not line.startswith("#")]
    translated = {pattern[1:] if pattern.startswith("/") else f"**/{pattern}" for pattern in patterns}
    assert translated <= set(read(".dockerignore").splitlines())


def test_the_server_takes_the_images_flags_and_uses_its_ports_and_volume():
    _, *flags = json.loads(re.search(r"^ENTRYPOINT (.*)", DOCKERFILE, re.MULTILINE)[1])
    settings = dict(re.findall(r"^(\w+) = (.*)", output_of(server(), *flags, "--print-config"), re.MULTILINE))
    port = int(settings["port"])
    assert settings["http_port"] == '"auto"'
    assert f"\nEXPOSE {port} {port}/udp {port + 1000}\n" in DOCKERFILE
    assert f"\nVOLUME {json.loads(settings['data_dir'])}\n" in DOCKERFILE


def test_the_image_installs_each_library_that_the_server_links():
    program = server()
    if not shutil.which("dpkg-query") or "bookworm" not in read("/etc/os-release"):
        pytest.skip("the packages have the image's names only on Debian 12")
    if os.environ.get("TICKROOM_SANITIZE"):
        pytest.skip("a sanitizer links libraries of its own")
    linked = re.findall(r"NEEDED\s+(\S+)", output_of("objdump", "--private-headers", program))
    owners = output_of("dpkg-query", "--search", *(f"*-linux-gnu/{name}" for name in linked))
    in_every_image = {"libc6", "libgcc-s1", "libstdc++6"}
    needed = {line.partition(":")[0] for line in owners.splitlines()} - in_every_image
    assert needed <= set(re.search(r"apt-get install (.*)", DOCKERFILE)[1].split())
