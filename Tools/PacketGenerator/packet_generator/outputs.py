"""Writing files only when they change, each in one step, and none unless all can be."""

import os
import shutil
import stat
from collections.abc import Mapping
from pathlib import Path

from packet_generator.errors import GeneratorError


def stale(wanted: Mapping[Path, bytes]) -> dict[Path, bytes]:
    """Those that differ from what is on disk. Line ends do not count, since git converts them on Windows."""
    return {
        path: contents
        for path, contents in wanted.items()
        if not path.is_file() or path.read_bytes().replace(b"\r\n", b"\n") != contents.replace(b"\r\n", b"\n")
    }


def write_all(wanted: Mapping[Path, bytes]) -> None:
    drafts: dict[Path, Path] = {}
    path = Path()
    try:
        for path, contents in wanted.items():
            target = Path(os.path.realpath(path))
            if target.exists() and not target.is_file():
                raise GeneratorError(f"{path}: cannot write it: it is not a regular file")
            # Replacing would get round it, and some version control marks files so until they are checked out.
            if target.exists() and not target.stat().st_mode & stat.S_IWUSR:
                raise GeneratorError(f"{path}: cannot write it: it is read-only")
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = drafts[path] = target.with_name(f".{target.name}.{os.getpid()}.tmp")
            draft.write_bytes(contents)
            if target.exists():
                shutil.copymode(target, draft)
        for path, draft in drafts.items():
            draft.replace(os.path.realpath(path))
    except OSError as error:
        raise GeneratorError(f"{path}: cannot write it: {error.strerror}") from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
