"""`tickroom new`: a copy of the starter under another name."""

import html
import re
from pathlib import Path

from project_tool.messages import ToolError
from project_tool.names import GameNames, names_for

STARTER_TITLE = "King of the hill"
# What a fresh repository or a file manager leaves in a folder that is otherwise empty.
HARMLESS_ENTRIES = {".git", ".DS_Store"}
# CMake takes the first for a list's separator, and refuses or misreads the others in the path of a build's output.
UNBUILDABLE_CHARACTERS = ';#<>|"\\\n'


def rename(text: str, names: GameNames) -> str:
    """Only names in code change. The hill that players climb, and the room type that is named after it, stay."""
    replacements = {
        r"\bHill(?=Server|Bots|Tests|Files|Page)": names.program,
        r"\bHill(?:Game)?": names.library,
        r"\bHILL(?=_)": names.namespace.upper(),
        r"(?:(?<=namespace )|(?<=NAMESPACE )|(?<=package ))hill\b|\bhill(?=::)": names.namespace,
    }
    # In one pass, since a new name may itself begin with Hill.
    pattern = "|".join(f"({each})" for each in replacements)
    new_names = dict(enumerate(replacements.values(), start=1))
    return re.sub(pattern, lambda found: new_names[found.lastindex or 0], text)


def require_usable(folder: Path) -> None:
    for character in UNBUILDABLE_CHARACTERS:
        if character in folder.as_posix():
            raise ToolError(f"CMake cannot build in {folder}, since that path has {character!r} in it")
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ToolError(f"{folder} is a file; name a new or an empty folder")
    entries = sorted({entry.name for entry in folder.iterdir()} - HARMLESS_ENTRIES)
    if entries:
        raise ToolError(f"{folder} is not empty, since it has {entries[0]}; name a new or an empty folder")


def create_game(starter: Path, folder: Path) -> GameNames:
    """The folder's path is absolute. No file that exists is changed."""
    if not (starter / "CMakeLists.txt").is_file():
        raise ToolError(f"the starter is missing from {starter}; install Tickroom again")
    require_usable(folder)
    names = names_for(folder.name)
    for source in sorted(path for path in starter.rglob("*") if path.is_file()):
        text = rename(source.read_text(encoding="utf-8"), names)
        if source.suffix in (".html", ".md"):
            text = text.replace(STARTER_TITLE, html.escape(folder.name, quote=False))
        target = folder / rename(source.relative_to(starter).as_posix(), names)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text, encoding="utf-8", errors="replace", newline="\n")
    return names
