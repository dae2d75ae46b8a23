"""What protoc says is in a .proto file."""

import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.descriptor_pb2 import DescriptorProto, FieldDescriptorProto, FileDescriptorSet

from packet_generator.errors import GeneratorError


@dataclass(frozen=True)
class Message:
    name: str
    may_hold_strings: bool


@dataclass(frozen=True)
class Schema:
    file_name: str
    package: str
    messages: list[Message]
    """The file's own top-level messages, in its order."""


def read_schema(path: Path, protoc: str) -> Schema:
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "descriptors")
        command = [protoc, f"-I{path.parent}", "--include_imports", f"--descriptor_set_out={output}", str(path)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise GeneratorError(result.stderr.strip())
        files = FileDescriptorSet.FromString(output.read_bytes()).file

    types = {name: found for file in files for name, found in _walk(_scope(file.package), file.message_type)}
    main = files[-1]
    messages = [
        Message(found.name, _may_hold_strings(f"{_scope(main.package)}.{found.name}", types))
        for found in main.message_type
    ]
    return Schema(main.name, main.package, messages)


def _scope(package: str) -> str:
    return f".{package}" if package else ""


def _walk(scope: str, messages: Iterable[DescriptorProto]) -> Iterator[tuple[str, DescriptorProto]]:
    for message in messages:
        name = f"{scope}.{message.name}"
        yield name, message
        yield from _walk(name, message.nested_type)


def _may_hold_strings(name: str, types: dict[str, DescriptorProto]) -> bool:
    seen, waiting = {name}, [name]
    while waiting:
        message = types[waiting.pop()]
        if message.extension_range or any(field.type == FieldDescriptorProto.TYPE_STRING for field in message.field):
            return True
        inner = {field.type_name for field in message.field if field.type_name in types} - seen
        seen |= inner
        waiting.extend(inner)
    return False
