"""The header that names the calls of a file's services. Client and server both include it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto, MethodDescriptorProto, ServiceDescriptorProto

from packet_generator.cpp_names import cpp_name, cpp_namespace
from packet_generator.render import Templates
from packet_generator.schema import walk_messages
from packet_generator.sources import Source

# C++ allows no member with the name of its class, and each call has these.
_MEMBERS = {"Request", "Reply", "kName"}


@dataclass(frozen=True)
class Call:
    name: str
    wire_name: str
    """package.Service/Method, as in gRPC."""
    request: str
    reply: str


@dataclass(frozen=True)
class Service:
    name: str
    calls: list[Call]


class CallHeaders:
    def __init__(self, files: Sequence[FileDescriptorProto], templates: Templates) -> None:
        self._files = {file.name: file for file in files}
        self._templates = templates
        self._classes = {name: _class_of(name, file) for file in files for name, _ in walk_messages(file)}
        self.warnings: list[str] = []

    def render(self, source: Source) -> tuple[Path, bytes]:
        """Its path within the output folder, and its contents."""
        file = self._files[source.name]
        services = [self._service(file.package, service, source) for service in file.service]
        stem = file.name.removesuffix(".proto")
        text = self._templates.render(
            "calls.h.j2", proto_file=file.name, namespace=cpp_namespace(file.package), services=services
        )
        return Path(f"{stem}.calls.h"), text.encode("utf-8", "surrogateescape")

    def _service(self, package: str, service: ServiceDescriptorProto, source: Source) -> Service:
        full_name = f"{package}.{service.name}".removeprefix(".")
        name = cpp_name(service.name)
        taken = {name, *_MEMBERS}
        calls = []
        for method in unary_methods(service, source, self.warnings):
            member = cpp_name(method.name)
            while member in taken:
                member += "_"
            taken.add(member)
            request, reply = self._classes[method.input_type], self._classes[method.output_type]
            calls.append(Call(member, f"{full_name}/{method.name}", request, reply))
        return Service(name, calls)


def unary_methods(service: ServiceDescriptorProto, source: Source, warnings: list[str]) -> list[MethodDescriptorProto]:
    """One that streams is no error, since the file may also describe a gRPC service that is none of our business."""
    methods = []
    for method in service.method:
        if method.client_streaming or method.server_streaming:
            warnings.append(
                f"{_place(source, service, method)}: warning: {service.name}.{method.name} is left out: "
                "a call has one request and one reply, and cannot stream"
            )
        else:
            methods.append(method)
    return methods


def _class_of(full_name: str, file: FileDescriptorProto) -> str:
    """protoc makes the nested message Outer.Inner the class Outer_Inner."""
    inner = full_name.removeprefix(f".{file.package}").removeprefix(".")
    scope = f"::{cpp_namespace(file.package)}" if file.package else ""
    return f"{scope}::{cpp_name(inner.replace('.', '_'))}"


def _place(source: Source, service: ServiceDescriptorProto, method: MethodDescriptorProto) -> str:
    found = re.search(rf"\bservice\s+{service.name}\b", source.text)
    return source.locate(method.name, found.end() if found else 0)
