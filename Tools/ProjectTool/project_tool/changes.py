"""Notices which of a game's files have been saved.

It compares listings, which works alike on every system and on shared folders, and however an editor saves.
"""

import contextlib
import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from project_tool.messages import ToolError

MAX_FILES = 50_000
# A burst of saves is over once nothing has changed for this long.
QUIET_S = 0.1
CODE_SUFFIXES = {".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".proto"}
SOURCE_SUFFIXES = {*CODE_SUFFIXES, ".lock", ".cmake", ".in", ".j2", ".toml"}
# What editors write beside a file: backups, Emacs's autosaves, and the drafts of JetBrains' and of others.
SCRATCH_ENDINGS = ("~", "#", "___", ".tmp", ".swp", ".bak")


class Stamp(NamedTuple):
    modified_ns: int
    size: int
    # It shows a file that was replaced by another of the same size and time.
    inode: int


Listing = dict[Path, Stamp]


def files_under(root: Path, skipped: Iterable[Path] = ()) -> Iterator[Path]:
    """Leaves out hidden files, editors' scratch files, packages, build folders and any server's data directory."""
    skipped = set(skipped)
    count = 0
    for parent, folders, files in os.walk(root):
        is_output = "CMakeCache.txt" in files or "store.sqlite3" in files
        if Path(parent) != root and (is_output or Path(parent) in skipped):
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
        count += len(files)
        if count > MAX_FILES:
            raise ToolError(f"{root} has more than {MAX_FILES} files, which is too many to watch")
        for name in files:
            if not name.startswith(".") and not name.endswith(SCRATCH_ENDINGS):
                yield Path(parent, name)


def list_files(paths: Iterable[Path]) -> Listing:
    listing: Listing = {}
    for path in paths:
        # It may have gone since the folder was read.
        with contextlib.suppress(OSError):
            found = path.stat()
            listing[path] = Stamp(found.st_mtime_ns, found.st_size, found.st_ino)
    return listing


class Changes:
    def __init__(self, game: Path, build_folder: Path) -> None:
        self._game = game
        self._outputs = [build_folder, game / "build", game / "data"]
        self._content = {game / "assets", game / "web"}
        self._seen = self._list()

    def watch_also(self, folders: Iterable[Path]) -> None:
        """Every file in these counts, whatever its suffix."""
        for folder in set(folders) - self._content:
            self._content.add(folder)
            self._seen = list_files(files_under(folder, self._outputs)) | self._seen

    def take(self) -> list[Path]:
        """The files that have been added, changed or removed since the last call. It waits for a burst to end."""
        latest = self._list()
        if latest == self._seen:
            return []
        while True:
            time.sleep(QUIET_S)
            earlier, latest = latest, self._list()
            if latest == earlier:
                break
        changed = [path for path in latest | self._seen if latest.get(path) != self._seen.get(path)]
        self._seen = latest
        return sorted(changed)

    def _list(self) -> Listing:
        paths = [
            path
            for path in files_under(self._game, self._outputs)
            if path.suffix.lower() in SOURCE_SUFFIXES or path.name == "CMakeLists.txt"
        ]
        for folder in self._content:
            paths += files_under(folder, self._outputs)
        return list_files(paths)
