"""Runs clang-tidy on the project's translation units, skipping those that have passed with the same inputs."""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Enough for several branches that differ in a header to be checked in turn.
PASSES_KEPT_PER_UNIT = 6


@dataclass(frozen=True)
class Unit:
    source: Path
    build_dir: Path
    command: str


def is_written_by_us(path: Path) -> bool:
    return path.is_relative_to(ROOT) and not re.fullmatch(r"build(-.*)?", path.relative_to(ROOT).parts[0])


def find_units(build_dirs: list[Path]) -> list[Unit]:
    """A source that several builds compile is checked as the first of them compiles it."""
    units: dict[Path, Unit] = {}
    for build_dir in build_dirs:
        for entry in json.loads((build_dir / "compile_commands.json").read_text()):
            source = Path(entry["file"]).resolve()
            if is_written_by_us(source):
                units.setdefault(source, Unit(source, build_dir, entry["command"]))
    return list(units.values())


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@functools.cache
def file_digest(name: str) -> str:
    """The name is absolute, or relative to the checkout."""
    try:
        return hashlib.sha256((ROOT / name).read_bytes()).hexdigest()
    except FileNotFoundError:
        return "missing"


def portable_name(path: Path) -> str:
    return str(path.relative_to(ROOT) if path.is_relative_to(ROOT) else path)


class PassCache:
    """Records which files a unit read when it passed, and their digests. Nothing in it names the checkout's path."""

    def __init__(self, folder: Path, tool_version: str) -> None:
        self._folder = folder
        self._tool_version = tool_version

    def has_passed(self, unit: Unit) -> bool:
        for record in self._unit_folder(unit).glob("*.json"):
            if all(file_digest(name) == expected for name, expected in json.loads(record.read_text()).items()):
                record.touch()
                return True
        return False

    def record_pass(self, unit: Unit, inputs: list[Path]) -> None:
        # A header is judged by the configuration above it, and one that is absent now may appear later.
        configs = {parent / ".clang-tidy" for path in inputs for parent in path.parents if parent.is_relative_to(ROOT)}
        names = sorted(portable_name(path) for path in {*inputs, *configs})
        text = json.dumps({name: file_digest(name) for name in names})

        folder = self._unit_folder(unit)
        folder.mkdir(parents=True, exist_ok=True)
        partial = folder / f"{os.getpid()}.partial"
        partial.write_text(text)
        partial.replace(folder / f"{digest(text)}.json")
        for stale in sorted(folder.glob("*.json"), key=os.path.getmtime)[:-PASSES_KEPT_PER_UNIT]:
            stale.unlink(missing_ok=True)

    def _unit_folder(self, unit: Unit) -> Path:
        # Compiler warnings are switched off for clang-tidy, so -Werror makes no difference.
        flags = [flag.replace(str(ROOT), "") for flag in shlex.split(unit.command) if flag != "-Werror"]
        return self._folder / digest(json.dumps([self._tool_version, file_digest(__file__), flags]))


@functools.cache
def standard_library_flags(compiler: str) -> list[str]:
    """Clang does not find the C++ headers of Debian's MinGW by itself."""
    if "mingw" not in compiler:
        return []
    search = subprocess.run([compiler, "-xc++", "-E", "-v", os.devnull], capture_output=True, text=True, check=True)
    folders = re.findall(r"^ (/\S*/c\+\+\S*)$", search.stderr, re.MULTILINE)
    return ["--target=x86_64-w64-mingw32", "-nostdinc++", *(f"-isystem{folder}" for folder in folders)]


def read_depfile(depfile: Path, build_dir: Path) -> list[Path]:
    prerequisites = depfile.read_text().partition(": ")[2].replace("\\\n", " ")
    names = re.findall(r"(?:\\ |\S)+", prerequisites)
    return [(build_dir / name.replace("\\ ", " ")).resolve() for name in names]


def check(unit: Unit, tool: str, cache: PassCache, started: float) -> bool:
    root_pattern = re.sub(r"[][.^$*+?(){}|\\]", r"\\\g<0>", str(ROOT))
    with tempfile.TemporaryDirectory() as scratch:
        depfile = Path(scratch) / "unit.d"
        # clang-tidy drops a plain -MD from the command line.
        flags = ["-w", f"-Wp,-MD,{depfile}", *standard_library_flags(shlex.split(unit.command)[0])]
        command = [
            tool,
            "--quiet",
            f"-p={unit.build_dir}",
            f"--header-filter=^{root_pattern}/",
            f"--exclude-header-filter=^{root_pattern}/build(-[^/]*)?/",
            *(f"--extra-arg={flag}" for flag in flags),
            str(unit.source),
        ]
        result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
        if result.returncode != 0:
            print(f"{portable_name(unit.source)} fails:\n{result.stdout}", flush=True)
            return False
        inputs = read_depfile(depfile, unit.build_dir)

    # A file saved during the run may not be the one that was checked.
    if all(path.stat().st_mtime < started for path in inputs):
        cache.record_pass(unit, inputs)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", required=True, help="the clang-tidy program")
    parser.add_argument("--cache", required=True, type=Path, help="the folder that records passes")
    parser.add_argument("build_dirs", nargs="+", type=Path, help="folders with a compile_commands.json")
    options = parser.parse_args()

    started = time.time()
    cache = PassCache(options.cache, subprocess.check_output([options.tool, "--version"], text=True))
    units = find_units(options.build_dirs)
    pending = [unit for unit in units if not cache.has_passed(unit)]
    print(f"clang-tidy: {len(pending)} to check, {len(units) - len(pending)} unchanged", flush=True)

    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        results = list(pool.map(lambda unit: check(unit, options.tool, cache, started), pending))
    finally:
        pool.shutdown(cancel_futures=True)
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
