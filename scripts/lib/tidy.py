"""Runs clang-tidy on the project's sources and headers, skipping those that have passed with the same inputs."""

import argparse
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tidy_units import ROOT, Unit, find_units

# Enough for several branches that differ in a header to be checked in turn.
PASSES_KEPT_PER_UNIT = 6

# Parsing these once nearly halves the run. The check of includes still reads each file's own #include lines.
COMMON_HEADERS = [
    *("algorithm", "array", "atomic", "chrono", "deque", "filesystem", "functional", "map", "memory", "mutex"),
    *("optional", "set", "span", "string", "thread", "unordered_map", "variant", "vector", "fmt/format.h"),
]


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
        flags = [flag.replace(str(ROOT), "") for flag in (str(unit.path), *unit.flags)]
        return self._folder / digest(json.dumps([self._tool_version, file_digest(__file__), flags]))


class Checker:
    def __init__(self, tool: str, compiler: str, cache: PassCache, scratch: Path) -> None:
        self._tool = tool
        self._cache = cache
        self._scratch = scratch
        self._started = time.time()
        self._for_sources = precompile(compiler, COMMON_HEADERS, scratch / "sources.h")
        self._for_tests = precompile(compiler, [*COMMON_HEADERS, "gmock/gmock.h"], scratch / "tests.h")

    def check(self, unit: Unit) -> bool:
        depfile = self._scratch / f"{digest(str(unit.path))}.d"
        root_pattern = re.sub(r"[][.^$*+?(){}|\\]", r"\\\g<0>", str(ROOT))
        # The other checks see a header through the sources that include it.
        scope = (
            ["--checks=-*,misc-include-cleaner"]
            if unit.is_header
            else [f"--header-filter=^{root_pattern}/", f"--exclude-header-filter=^{root_pattern}/build(-[^/]*)?/"]
        )
        # clang-tidy drops a plain -MD from the command line.
        flags = ["-xc++", "-w", f"-Wp,-MD,{depfile}", *unit.flags, *self._prefix_flags(unit)]
        if unit.path.suffix == ".c":
            # Our names and modern forms are those of C++.
            scope.append("--checks=-readability-identifier-naming,-modernize-*")
            flags = ["-xc", "-w", f"-Wp,-MD,{depfile}", *(flag for flag in unit.flags if "c++" not in flag)]
        command = [self._tool, "--quiet", *scope, str(unit.path), "--", *flags]
        result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
        if result.returncode != 0:
            print(f"{portable_name(unit.path)} fails:\n{result.stdout}", flush=True)
            return False

        inputs = [path for path in read_depfile(depfile) if not path.is_relative_to(self._scratch)]
        # A file saved during the run may not be the one that was checked.
        if all(path.stat().st_mtime < self._started for path in inputs):
            self._cache.record_pass(unit, inputs)
        return True

    def _prefix_flags(self, unit: Unit) -> list[str]:
        if any(flag.startswith(("--target", "-fno-")) for flag in unit.flags):
            return []
        is_test = unit.path.is_relative_to(ROOT / "tests")
        return ["-include-pch", str(self._for_tests if is_test else self._for_sources)]


def precompile(compiler: str, headers: list[str], path: Path) -> Path:
    path.write_text("".join(f"#include <{header}>\n" for header in headers))
    parsed = path.with_suffix(".pch")
    # The checks judge our code alone, so the libraries' function bodies would only cost time.
    flags = ["-std=c++20", "-w", "-fpch-instantiate-templates", "-Xclang", "-skip-function-bodies"]
    subprocess.run([compiler, *flags, "-xc++-header", path, "-o", parsed], check=True)
    return parsed


def read_depfile(depfile: Path) -> list[Path]:
    prerequisites = depfile.read_text().partition(": ")[2].replace("\\\n", " ")
    return [Path(name.replace("\\ ", " ")).resolve() for name in re.findall(r"(?:\\ |\S)+", prerequisites)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", required=True, help="the clang-tidy program")
    parser.add_argument("--compiler", required=True, help="the Clang of the same version")
    parser.add_argument("--cache", required=True, type=Path, help="the folder that records passes")
    parser.add_argument("build_dirs", nargs="+", type=Path, help="folders with a compile_commands.json")
    options = parser.parse_args()

    cache = PassCache(options.cache, subprocess.check_output([options.tool, "--version"], text=True))
    units = find_units(options.build_dirs)
    pending = [unit for unit in units if not cache.has_passed(unit)]
    print(f"clang-tidy: {len(pending)} to check, {len(units) - len(pending)} unchanged", flush=True)
    if not pending:
        return 0

    with tempfile.TemporaryDirectory() as scratch:
        checker = Checker(options.tool, options.compiler, cache, Path(scratch).resolve())
        pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
        try:
            results = list(pool.map(checker.check, pending))
        finally:
            pool.shutdown(cancel_futures=True)
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
