"""What scripts/pack has made installs and plays, in a folder outside the checkout, with the manual's own examples.

.ci/run runs this after scripts/pack. The npm package has its test in Tools/WebClient/tests.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import require, require_tool, run

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = Path(os.environ["TICKROOM_BUILD"], "packages")
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>{}<UseAppHost>false</UseAppHost><TreatWarningsAsErrors>true</TreatWarningsAsErrors></PropertyGroup>
  <ItemGroup>{}</ItemGroup>
</Project>"""
PROGRAM = "<OutputType>Exe</OutputType><TargetFramework>net8.0</TargetFramework>"


def succeed(*command, **options):
    result = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=200, check=False, **options
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def example(page, language):
    return re.search(
        rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )[1]


def assert_that_it_walks(output):
    places = [float(x) for x in re.findall(r"^Hero at (-?[\d.]+)", output, re.MULTILINE)]
    assert max(places) > min(places) + 50, output


def generate_state(folder, language):
    """Writes the sample's typed state into the folder."""
    schema = folder / "schema.json"
    schema.write_text(run("GameServer", "print-schema").stdout, encoding="utf-8")
    flags = ["--schema", schema, "--output", "State", "--lang", language, "--out-dir", folder]
    succeed(sys.executable, "-B", "-m", "packet_generator", *flags, cwd=ROOT / "Tools/PacketGenerator")


@pytest.fixture
def walks_in_csharp(tmp_path, start_server):
    def check(reference, source):
        game = tmp_path / "game"
        game.mkdir()
        (game / "Game.csproj").write_text(PROJECT.format(PROGRAM, reference))
        (game / "Program.cs").write_text(example("csharp-client.md", "csharp"), encoding="utf-8")
        (game / "Hud.cs").write_text(example("typed-state.md", "csharp"), encoding="utf-8")
        generate_state(game, "cs")
        sources = f'<packageSources><clear /><add key="tickroom" value="{source}" /></packageSources>'
        (tmp_path / "nuget.config").write_text(f"<configuration>{sources}</configuration>")
        env = {**os.environ, "NUGET_PACKAGES": str(tmp_path / "cache")}
        succeed(require_tool("dotnet"), "build", game, "--disable-build-servers", "-o", game / "out", env=env)
        assert_that_it_walks(succeed("dotnet", game / "out/Game.dll", start_server().port))

    return check


@pytest.mark.parametrize("folder", [PACKAGES, PACKAGES / "tickroom-godot"], ids=["nuget", "godot"])
def test_the_nuget_package(walks_in_csharp, folder):
    walks_in_csharp('<PackageReference Include="Tickroom.Client" Version="*" />', folder)


def test_the_unity_packages_client_compiles_as_unity_would(walks_in_csharp, tmp_path):
    library = shutil.copytree(PACKAGES / "dev.tickroom.client/Runtime", tmp_path / "library")
    settings = "<TargetFramework>netstandard2.1</TargetFramework><LangVersion>9</LangVersion>"
    settings += "<CompilerResponseFile>csc.rsp</CompilerResponseFile>"
    (library / "Library.csproj").write_text(PROJECT.format(settings, '<Compile Remove="TickroomBehaviour.cs" />'))
    walks_in_csharp('<ProjectReference Include="../library/Library.csproj" />', PACKAGES)


def test_the_cpp_example_of_typed_state_compiles(tmp_path):
    generate_state(tmp_path, "cpp")
    (tmp_path / "hud.cpp").write_text(example("typed-state.md", "cpp"), encoding="utf-8")
    succeed("g++", "-std=c++20", "-Wall", "-Werror", "-fsyntax-only", f"-I{ROOT}", tmp_path / "hud.cpp")


def test_the_c_library_needs_and_exports_nothing_else():
    library = PACKAGES / "tickroom-c/Linux/libtickroom.so"
    needed = re.findall(r"NEEDED.*\[(.*?)[.-]", succeed("readelf", "--dynamic", library))
    assert set(needed) <= {"libc", "libm", "ld"}
    exported = succeed("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
    declared = re.findall(
        r"TICKROOM_API [^(]*\b(tickroom_\w+)\(", (PACKAGES / "tickroom-c/include/tickroom.h").read_text()
    )
    assert sorted(exported) == sorted(declared)


@pytest.mark.parametrize("package", ["tickroom-c", "Tickroom/Source/ThirdParty/TickroomLibrary"])
def test_a_c_program_plays(tmp_path, start_server, package):
    folder = shutil.copytree(PACKAGES / package, tmp_path / "tickroom-c")
    (tmp_path / "walk.c").write_text(example("c-client.md", "c"))
    libraries = [f"-L{folder}/Linux", f"-Wl,-rpath,{folder}/Linux", "-ltickroom"]
    succeed(
        "gcc", "-std=c11", "-Wall", "-Werror", "walk.c", f"-I{folder}/include", *libraries, "-o", "walk", cwd=tmp_path
    )
    assert_that_it_walks(succeed(tmp_path / "walk", start_server().port))


def test_a_windows_program_links_the_packed_library_and_loads_it(tmp_path):
    folder = PACKAGES / "tickroom-c"
    require((folder / "Win64").exists(), "the Windows build")
    shutil.copy(folder / "Win64/tickroom.dll", tmp_path)
    source = ROOT / "tests/Clients/CDriver.c"
    flags = ["-static", f"-I{folder}/include", folder / "Win64/tickroom.lib", "-pthread", "-o", tmp_path / "driver.exe"]
    succeed("x86_64-w64-mingw32-gcc-posix", source, *flags)
    prefix = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "tickroom/wine")
    env = {**os.environ, "WINEPREFIX": str(prefix), "WINEDEBUG": "-all"}
    assert succeed("wine", tmp_path / "driver.exe", input="status\n", env=env).startswith("status 0 0 0")
