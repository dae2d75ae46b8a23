"""Which files clang-tidy checks, and with which compiler flags."""

import functools
import json
import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# These headers cannot be compiled alone: they need Unreal, or their project's precompiled header.
NOT_STANDALONE = [
    "Tools/UnrealPlugin/Source/Tickroom/Public",
    "Tools/UnrealPlugin/Source/Tickroom/Private/Tickroom*",
    "tests/Porting/tavern",
    "tests/Tools/PacketGenerator",
]


@dataclass(frozen=True)
class Unit:
    """A source, or a header, which is checked alone for its includes."""

    path: Path
    flags: tuple[str, ...]

    @property
    def is_header(self) -> bool:
        return self.path.suffix == ".h"


def find_units(build_dirs: list[Path]) -> list[Unit]:
    """A source that several builds compile is checked as the first of them compiles it."""
    sources: dict[Path, Unit] = {}
    for build_dir in build_dirs:
        for entry in json.loads((build_dir / "compile_commands.json").read_text()):
            for path in filter(_is_written_by_us, _sources_in(Path(entry["file"]))):
                sources.setdefault(path, Unit(path, tuple(_flags_that_matter(entry["command"]))))
    has_windows = any(path.parent.name == "Windows" for path in sources)
    headers = [path for path in _headers() if has_windows or not _needs_windows(path)]
    return [*sources.values(), *(Unit(path, _nearest(path, sources).flags) for path in headers)]


def _needs_windows(header: Path) -> bool:
    return header.parent.name == "Windows" or header.name.startswith("Iocp")


def _is_written_by_us(path: Path) -> bool:
    return path.is_relative_to(ROOT) and not re.fullmatch(r"build(-.*)?", path.relative_to(ROOT).parts[0])


def _sources_in(compiled: Path) -> list[Path]:
    """CMake compiles a batch of sources through one file that includes them all."""
    names = re.findall(r'#include "(.+)"', compiled.read_text()) if compiled.parent.name == "Unity" else [compiled]
    return [Path(name).resolve() for name in names]


def _flags_that_matter(command: str) -> Iterator[str]:
    """Warnings and optimisation make no difference to the checks, and would keep units from sharing a parsed prefix."""
    compiler, *words = shlex.split(command)
    yield "-std=c++20"
    yield from _standard_library_flags(compiler)
    for previous, word in zip(["", *words], words, strict=False):
        if previous in ("-isystem", "-include"):
            yield previous + word
        elif word.startswith(("-D", "-I", "-fno-exceptions", "-fno-rtti")):
            yield word


@functools.cache
def _standard_library_flags(compiler: str) -> list[str]:
    """Clang does not find the C++ headers of Debian's MinGW by itself."""
    if "mingw" not in compiler:
        return []
    search = subprocess.run([compiler, "-xc++", "-E", "-v", os.devnull], capture_output=True, text=True, check=True)
    folders = re.findall(r"^ (/\S*/c\+\+\S*)$", search.stderr, re.MULTILINE)
    return ["--target=x86_64-w64-mingw32", "-nostdinc++", *(f"-isystem{folder}" for folder in folders)]


def _headers() -> list[Path]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "--deduplicate", "*.h"]
    names = subprocess.check_output([*command, *(f":!{name}" for name in NOT_STANDALONE)], cwd=ROOT, text=True)
    return [ROOT / name for name in names.splitlines() if (ROOT / name).is_file()]


def _nearest(header: Path, sources: dict[Path, Unit]) -> Unit:
    """The source of the same name, or else one of the same folder or the closest above."""
    return sources[max(sources, key=lambda source: len(os.path.commonprefix([str(source), str(header)])))]
