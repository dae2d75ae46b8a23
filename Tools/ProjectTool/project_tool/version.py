"""One build of a game's server, and all that it reads at its start."""

import contextlib
import hashlib
import json
import shutil
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from project_tool.changes import files_under, list_files
from project_tool.messages import ToolError, show
from project_tool.processes import capture, describe_status


@dataclass(frozen=True)
class Version:
    # A copy of the built program. Windows would not let the linker replace one that runs, and we may need it again.
    program: Path
    game: Path
    flags: tuple[str, ...]
    # As --print-config gives them, so the config file and the defaults are included.
    settings: dict[str, Any]
    # Of the assets and the page.
    files_digest: str

    def path(self, setting: str) -> Path | None:
        return self.game / self.settings[setting] if self.settings[setting] else None

    def token_file(self) -> Path:
        return self.path("admin_token_file") or self.game / str(self.settings["data_dir"]) / "admin.token"

    def check_set_up(self) -> None:
        """Has it load its maps and tables. That takes no port and no store, so another server may be running."""
        ask(self.program, [*self.flags, "print-schema"], self.game, "the new server cannot set the game up")

    def check_store(self) -> None:
        """A server that started would give up the rooms that it cannot read."""
        # The command fails where nothing has been stored yet, and an empty database has no schema until a start.
        if not (self.game / self.settings["data_dir"] / "store.sqlite3").exists() or self.settings.get("database"):
            return
        fault = "this build cannot read all that is stored (--no-store-check gives that up)"
        ask(self.program, [*self.flags, "check-store"], self.game, fault)


def ask(program: Path, arguments: Sequence[str], game: Path, fault: str) -> str:
    status, output = capture([program, *arguments], game)
    if status != 0:
        show(output.encode())
        raise ToolError(fault if status == 1 else f"{fault}: it ended with {describe_status(status)}")
    return output


def is_table(path: Path) -> bool:
    if path.suffix.lower() == ".json":
        with contextlib.suppress(OSError, ValueError, RecursionError):
            content = json.loads(path.read_bytes())
            return isinstance(content, dict) and "rows" in content
    return False


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_files(assets: Path, page: Path, reloads_tables: bool) -> str:
    """By content, since a build may copy them anew. A table that the server reloads by itself needs no restart."""
    paths = [path for path in list_files(files_under(assets)) if not (reloads_tables and is_table(path))]
    paths += list_files(files_under(page))
    return hashlib.sha256(ascii([(path, digest_of(path)) for path in sorted(paths)]).encode()).hexdigest()


class Versions:
    """Makes a Version of each build, and removes the copies that are no longer needed."""

    def __init__(self, game: Path, flags: Sequence[str]) -> None:
        self._game = game
        self._flags = tuple(flags)
        self._copies: set[Path] = set()

    def make(self, built: Path) -> Version:
        # Beside the original, where its DLLs and its ../share are.
        program = built.with_stem(f"{built.stem}-watch-{digest_of(built)[:12]}")
        if program not in self._copies or not program.exists():
            self._copies.add(program)
            shutil.copy(built, program)

        flags = self._flags
        settings = self._read_settings(program)
        # The server reloads a table from where it read it, so it must read the file that is being edited.
        if not settings["assets_dir"] and (self._game / "assets").is_dir():
            flags += ("--assets-dir", "assets")
            settings["assets_dir"] = "assets"

        shared = built.parent.parent / "share" / "tickroom"
        assets = self._game / (settings["assets_dir"] or shared / "assets")
        page = self._game / (settings["web_dir"] or shared / "web")
        return Version(program, self._game, flags, settings, digest_files(assets, page, settings["reload_tables"]))

    def keep_only(self, versions: Sequence[Version]) -> None:
        for program in self._copies - {version.program for version in versions}:
            # A virus scanner may hold it for a moment. Then the next call removes it.
            with contextlib.suppress(OSError):
                program.unlink(missing_ok=True)
                self._copies.remove(program)

    def _read_settings(self, program: Path) -> dict[str, Any]:
        printed = ask(program, [*self._flags, "--print-config"], self._game, "the server refuses its settings")
        with contextlib.suppress(tomllib.TOMLDecodeError):
            settings = tomllib.loads(printed)
            if {"assets_dir", "web_dir", "data_dir", "admin_token_file", "reload_tables"} <= settings.keys():
                return settings
        show(printed.encode())
        raise ToolError("that is not what --print-config should give; the game's main must only call RunServer")
