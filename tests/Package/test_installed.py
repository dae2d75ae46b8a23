"""The .deb, unpacked somewhere else."""

import http.client
import os
import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from starter import BUILD, PATIENCE_S, ROOT, build, check_that_it_plays, serving, succeed


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    if not shutil.which("dpkg-shlibdeps"):
        assert not os.environ.get("CI"), "dpkg-dev is not installed"
        pytest.skip("dpkg-dev is not installed")
    folder = tmp_path_factory.mktemp("package")
    succeed("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    return next(folder.glob("tickroom_*.deb"))


@pytest.fixture(scope="module")
def prefix(package):
    succeed("dpkg-deb", "--extract", package, package.parent / "root")
    return package.parent / "root/usr"


def includes(path):
    return re.findall(r'#include "(\w+/[^"]+)"', path.read_text(encoding="utf-8"))


def test_it_depends_on_the_package_of_each_library_that_the_server_loads(package, prefix):
    depends = {entry.split()[0] for entry in succeed("dpkg-deb", "--field", package, "Depends").split(",")}
    libraries = re.findall(r"Shared library: \[(.+)\]", succeed("readelf", "--dynamic", prefix / "bin/GameServer"))
    assert libraries
    for library in libraries:
        owners = {line.split(":")[0] for line in succeed("dpkg", "--search", f"*/{library}").splitlines()}
        provided = succeed("dpkg-query", "--show", "--showformat=${Provides} ", *owners).replace(",", " ").split()
        assert depends & {*owners, *provided}, library
    assert {"python3-jinja2", "protobuf-compiler", "libprotobuf-dev"} <= depends


def test_the_server_finds_its_assets_and_page_from_any_folder(prefix, tmp_path):
    (tmp_path / "link").symlink_to(prefix / "bin/GameServer")
    with serving(tmp_path / "link", tmp_path) as (port, log):
        succeed(
            prefix / "bin/DummyClient", "--port", str(port), "--scenario", "town", "--clients", "5", "--duration", "1"
        )
        if (BUILD / "share/tickroom/web/index.html").exists():
            http_port = int(re.search(r"play at http://127\.0\.0\.1:(\d+)/", log.read_text())[1])
            with closing(http.client.HTTPConnection("127.0.0.1", http_port, timeout=PATIENCE_S)) as connection:
                connection.request("GET", "/")
                assert b"<html" in connection.getresponse().read()


def test_the_generator_runs(prefix, tmp_path):
    proto = prefix / "share/tickroom/protocol/Protocol.proto"
    listed = succeed(
        prefix / "bin/tickroom-packets", f"--path={proto}", "--recv=C2S_", "--send=S2C_", "--list", cwd=tmp_path
    )
    assert listed.startswith("1000 C2S_LOGIN\n")


def test_the_headers_need_no_others_and_are_all_that_the_sample_and_the_docs_use(prefix):
    folder = prefix / "include/tickroom"
    users = [*folder.rglob("*.h"), *ROOT.glob("GameServer/Game/*.*"), *ROOT.glob("docs/*.md")]
    wanted = {name for path in users for name in includes(path)}
    ours = {name for name in wanted if (ROOT / name).exists() and not name.startswith("GameServer/Game/")}
    assert len(ours) > 50
    assert {name for name in ours if not (folder / name).exists()} == set()


def test_the_cmake_package_does_not_name_the_checkout(prefix):
    assert [path for path in Path(prefix, "lib/cmake/Tickroom").iterdir() if str(ROOT) in path.read_text()] == []


def test_the_rpg_builds_against_it_and_passes_its_tests(prefix, tmp_path):
    flags = f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0"
    succeed(build(prefix / "share/doc/tickroom/examples/rpg", tmp_path, *flags) / "RpgTests")


def test_the_starter_builds_against_it_and_plays(prefix, tmp_path):
    check_that_it_plays(
        build(prefix / "share/doc/tickroom/examples/starter", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}") / "bin"
    )
