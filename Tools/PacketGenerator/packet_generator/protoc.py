"""Running protoc on cleaned copies of the sources."""

import re
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from packet_generator.errors import GeneratorError
from packet_generator.sources import Source

TIME_LIMIT_S = 600


@dataclass(frozen=True)
class Compiled:
    files: list[FileDescriptorProto]
    """Imports included."""
    cpp: dict[Path, bytes]
    """protoc's own C++, by path within the output folder."""


def compile_sources(protoc: str, sources: Sequence[Source], cpp_for: Sequence[str]) -> Compiled:
    """The first source is the one to describe; `cpp_for` names those whose C++ is wanted too."""
    with tempfile.TemporaryDirectory() as scratch:
        copies, cpp, descriptors = (Path(scratch, name) for name in ("sources", "cpp", "descriptors"))
        cpp.mkdir()
        for source in sources:
            (copies / source.name).parent.mkdir(parents=True, exist_ok=True)
            (copies / source.name).write_bytes(source.text.encode())

        def run(*arguments: str | Path) -> None:
            _run([protoc, f"-I{copies}", *map(str, arguments)], sources, copies)

        run("--include_imports", f"--descriptor_set_out={descriptors}", copies / sources[0].name)
        if cpp_for:
            run(f"--cpp_out={cpp}", *(copies / name for name in cpp_for))
        return Compiled(
            list(FileDescriptorSet.FromString(descriptors.read_bytes()).file),
            {path.relative_to(cpp): path.read_bytes() for path in sorted(cpp.rglob("*")) if path.is_file()},
        )


def _run(command: list[str], sources: Sequence[Source], copies: Path) -> None:
    try:
        result = subprocess.run(command, capture_output=True, timeout=TIME_LIMIT_S, check=False)
    except OSError as error:
        raise GeneratorError(f"cannot run {command[0]}: {error.strerror}; install it or give --protoc FILE") from error
    except subprocess.TimeoutExpired as error:
        raise GeneratorError(f"{sources[0].path}: protoc did not finish in {TIME_LIMIT_S} s") from error
    if result.returncode == 0:
        return

    # protoc names our copies; the user needs the files that they edit.
    by_name = {source.name: source for source in sources}
    said = re.sub(rf"{re.escape(str(copies))}[/\\]", "", result.stderr.decode(errors="replace"))
    faults = [line for line in said.splitlines() if not re.match(r"\[libprotobuf WARNING|.*: warning: ", line)]
    lines = [_place(fault, by_name) for fault in faults]
    raise GeneratorError("\n".join(lines) or f"{sources[0].path}: protoc failed with status {result.returncode}")


def _place(fault: str, sources: dict[str, Source]) -> str:
    name, _, rest = fault.partition(":")
    if name not in sources:
        return fault
    # Some complaints come without a line, but quote a name or are about a reserved range.
    subject = None if rest[:1].isdigit() else re.search(r'"(\w+)"|^ (Reserved)', rest)
    return f"{sources[name].locate(subject[1] or 'reserved') if subject else sources[name].path}:{rest}"
