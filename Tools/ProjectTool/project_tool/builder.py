"""Builds a game's server with CMake, as quickly as it can be done."""

import json
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from project_tool.messages import ToolError, show
from project_tool.processes import capture, run
from project_tool.stale_outputs import outdate_outputs

FAST_LINKERS = ("mold", "lld", "gold")
# A file of this name asks CMake to describe the targets each time that it configures.
QUERY = ".cmake/api/v1/query/codemodel-v2"
REPLIES = ".cmake/api/v1/reply"


def read_json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_text(encoding="utf-8")))


def is_server(target: dict[str, Any]) -> bool:
    """A program that has the server in it and is no test."""
    libraries = " ".join(part["fragment"] for part in target.get("link", {}).get("commandFragments", []))
    return target["type"] == "EXECUTABLE" and "TickroomHost" in libraries and "TickroomTesting" not in libraries


class Builder:
    def __init__(self, game: Path, folder: Path, prefix: Path, definitions: Sequence[str], target: str | None) -> None:
        """The prefix is that of the installed Tickroom. Without a target, it finds the game's only server."""
        self._game = game
        self._folder = folder
        self._prefix = prefix
        self._definitions = definitions
        self._target = target
        # The text of CMakeLists.txt when CMake last configured it for us.
        self._configured: bytes | None = None

    def build(self, changed: Sequence[Path]) -> Path:
        """Returns the server's program. The compiler's output is shown as it comes."""
        outdate_outputs(self._folder, changed)
        # A build configures again by itself, but too late for us to learn that the server's target has a new name.
        description = (self._game / "CMakeLists.txt").read_bytes()
        if description != self._configured or not (self._folder / QUERY).exists():
            self._configured = None
            self._configure()
            self._configured = description
        command: list[str | Path] = ["cmake", "--build", self._folder, "--target", self._find_server()["name"]]
        if run([*command, "--parallel", str(os.cpu_count() or 1)], self._game, show) != 0:
            raise ToolError("the build failed")
        return self._folder / str(self._find_server()["artifacts"][0]["path"])

    def _configure(self) -> None:
        command: list[str | Path] = ["cmake", "-S", self._game, "-B", self._folder]
        environment = dict(os.environ)
        # In the environment, these add to what the user has chosen, and CMake ignores them where they come too late.
        prefixes = [str(self._prefix), environment.get("CMAKE_PREFIX_PATH", "")]
        environment["CMAKE_PREFIX_PATH"] = os.pathsep.join(filter(None, prefixes))
        if shutil.which("ninja"):
            environment.setdefault("CMAKE_GENERATOR", "Ninja")
        if sys.platform == "win32":
            # With no build type MSVC takes Debug, whose standard library does not link with a released Tickroom.
            environment.setdefault("CMAKE_BUILD_TYPE", "Release")
            environment.setdefault("CMAKE_CONFIGURATION_TYPES", "Release")
        elif not (self._folder / "CMakeCache.txt").exists():
            environment["LDFLAGS"] = f"{self._fast_linker_flag()} {environment.get('LDFLAGS', '')}"

        (self._folder / QUERY).parent.mkdir(parents=True, exist_ok=True)
        (self._folder / QUERY).touch()
        command += [f"-D{definition}" for definition in self._definitions]
        if run(command, self._game, show, environment) != 0:
            raise ToolError("CMake could not configure the game")

    def _fast_linker_flag(self) -> str:
        """The compiler is asked, since an older one does not know every linker that is installed."""
        compiler = shutil.which(os.environ.get("CXX", "c++"))
        for linker in FAST_LINKERS:
            flag = f"-fuse-ld={linker}"
            if compiler and capture([compiler, flag, "-Wl,--version"], self._game)[0] == 0:
                return flag
        return ""

    def _find_server(self) -> dict[str, Any]:
        replies = self._folder / REPLIES
        index = read_json(max(replies.glob("index-*.json")))
        model = read_json(replies / index["reply"]["codemodel-v2"]["jsonFile"])
        targets = [read_json(replies / entry["jsonFile"]) for entry in model["configurations"][0]["targets"]]
        programs = {target["name"]: target for target in targets if target["type"] == "EXECUTABLE"}
        # The last condition leaves out the sample server of a Tickroom that FetchContent has brought.
        servers = [
            name
            for name, target in programs.items()
            if is_server(target) and not (self._game / target["paths"]["source"]).is_relative_to(self._folder)
        ]
        wanted = [self._target] if self._target else servers
        if len(wanted) == 1 and wanted[0] in programs:
            return programs[wanted[0]]
        fault = f"there is no program {self._target}" if self._target else "cannot tell which program is the server"
        raise ToolError(f"{fault}; give --target with one of: {', '.join(sorted(programs)) or '(there are none)'}")
