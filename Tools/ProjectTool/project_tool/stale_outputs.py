"""Makes sure that a build notices a save.

Make and Ninja compile a source only if it is newer than its object. They miss one that was saved while the compiler was
still working on it, and one that was put back with its old time.
"""

import os
from collections.abc import Iterable
from pathlib import Path

from project_tool.changes import CODE_SUFFIXES, list_files

OBJECT_SUFFIXES = {".o", ".obj", ".gch", ".pch"}
# The packet generator's output. Ninja keeps the time of such a file in its own log, so that one has to go.
STAMP_SUFFIX = ".stamp"
# More than the coarsest file system rounds a time by.
MARGIN_NS = 2_000_000_000


def outdate_outputs(build_folder: Path, changed: Iterable[Path]) -> None:
    """Dates each object that is newer than a save back to before it. The user's own files are left as they are."""
    sources = list_files(path for path in changed if path.suffix.lower() in CODE_SUFFIXES)
    if not sources:
        return
    saved_ns = min(stamp.modified_ns for stamp in sources.values())
    outputs = (path for path in build_folder.rglob("*") if path.suffix in {*OBJECT_SUFFIXES, STAMP_SUFFIX})
    for path, stamp in list_files(outputs).items():
        if stamp.modified_ns < saved_ns:
            continue
        if path.suffix == STAMP_SUFFIX:
            path.unlink()
        else:
            os.utime(path, ns=(saved_ns - MARGIN_NS, saved_ns - MARGIN_NS))
