"""C# classes for a file's messages, enums and services. They read and write themselves through the client's library."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
    ServiceDescriptorProto,
)

from packet_generator.calls import Call, Service, unary_methods
from packet_generator.csharp_names import INHERITED, claim, enum_value_name, namespace_of, pascal_case, type_name
from packet_generator.errors import GeneratorError
from packet_generator.render import Templates
from packet_generator.schema import walk_messages
from packet_generator.sources import Source

VARINT, FIXED64, DELIMITED, GROUP, FIXED32 = 0, 1, 2, 3, 5

# The type in C#, the end of the names of WireReader's and WireWriter's methods, and the wire type.
_SCALARS = {
    FieldDescriptorProto.TYPE_DOUBLE: ("double", "Double", FIXED64),
    FieldDescriptorProto.TYPE_FLOAT: ("float", "Float", FIXED32),
    FieldDescriptorProto.TYPE_INT64: ("long", "Int64", VARINT),
    FieldDescriptorProto.TYPE_UINT64: ("ulong", "UInt64", VARINT),
    FieldDescriptorProto.TYPE_INT32: ("int", "Int32", VARINT),
    FieldDescriptorProto.TYPE_FIXED64: ("ulong", "Fixed64", FIXED64),
    FieldDescriptorProto.TYPE_FIXED32: ("uint", "Fixed32", FIXED32),
    FieldDescriptorProto.TYPE_BOOL: ("bool", "Bool", VARINT),
    FieldDescriptorProto.TYPE_STRING: ("string", "String", DELIMITED),
    FieldDescriptorProto.TYPE_BYTES: ("byte[]", "Bytes", DELIMITED),
    FieldDescriptorProto.TYPE_UINT32: ("uint", "UInt32", VARINT),
    FieldDescriptorProto.TYPE_SFIXED32: ("int", "SFixed32", FIXED32),
    FieldDescriptorProto.TYPE_SFIXED64: ("long", "SFixed64", FIXED64),
    FieldDescriptorProto.TYPE_SINT32: ("int", "SInt32", VARINT),
    FieldDescriptorProto.TYPE_SINT64: ("long", "SInt64", VARINT),
}
# A public Thing on the wire would clash with the client's own, in every file that uses both namespaces.
_INTERNAL = {f".tickroom.wire.{name}" for name in ("Thing", "S_SNAPSHOT", "S_PACKED_SNAPSHOT")}
_EMPTY = {"string": '""', "byte[]": "global::System.Array.Empty<byte>()"}


@dataclass(frozen=True)
class Value:
    """How one value of a field is held, read and written."""

    type: str
    method: str
    tag: int
    is_enum: bool = False

    @property
    def is_message(self) -> bool:
        return self.method in ("Message", "Group")

    @property
    def can_be_packed(self) -> bool:
        return self.tag & 7 in (VARINT, FIXED32, FIXED64)

    @property
    def empty(self) -> str:
        return f"new {self.type}()" if self.is_message else _EMPTY.get(self.type, "default")

    def read(self, reader: str, into: str = "") -> str:
        """A message is merged into the one that it is given."""
        if self.is_message:
            target = f"{into} ?? {self.empty}" if into else self.empty
            return f"{reader}.Read{self.method}({target}{f', {self.tag}' if self.method == 'Group' else ''})"
        return f"{f'({self.type})' if self.is_enum else ''}{reader}.Read{self.method}()"

    def write(self, value: str) -> str:
        tag = f", {self.tag}" if self.method == "Group" else ""
        return f"Write{self.method}({'(int)' if self.is_enum else ''}{value}{tag})"

    def is_not_empty(self, value: str) -> str:
        if self.type in _EMPTY:
            return f"{value}.Length != 0"
        # Minus zero equals zero, and is sent all the same.
        if self.type in ("float", "double"):
            return f"global::System.BitConverter.DoubleToInt64Bits({value}) != 0"
        return value if self.type == "bool" else f"{value} != 0"


@dataclass(frozen=True)
class Field:
    name: str
    form: str
    """plain, optional, repeated, packed or map."""
    value: Value
    delimited_tag: int
    key: Value | None = None
    oneof: str = ""


@dataclass(frozen=True)
class EnumType:
    name: str
    values: dict[str, int]


@dataclass
class Scope:
    """A file or a message."""

    name: str = ""
    full_name: str = ""
    access: str = "public"
    fields: list[Field] = field(default_factory=list)
    oneofs: list[str] = field(default_factory=list)
    """The name of the method that clears each."""
    messages: list["Scope"] = field(default_factory=list)
    enums: list[EnumType] = field(default_factory=list)


class CSharpFiles:
    def __init__(self, files: Sequence[FileDescriptorProto], sources: Sequence[Source], templates: Templates) -> None:
        # Those of the well-known types are not among them, since protoc finds those by itself.
        self._sources = {source.name: source for source in sources}
        self._templates = templates
        self._messages = {name: message for file in files for name, message in walk_messages(file)}
        self.classes: dict[str, str] = {}
        """By the full name of each message and enum, such as .shop.Header."""
        for file in files:
            package, namespace = (f".{file.package}" if file.package else ""), namespace_of(file)
            self._name_types(file, package, f"global::{namespace}." if namespace else "global::")
        self.warnings: list[str] = []

    def render(self, file: FileDescriptorProto) -> tuple[Path, bytes]:
        """Its path within the output folder, and its contents."""
        if file.syntax not in ("", "proto2", "proto3"):
            raise GeneratorError(f"{file.name}: C# is generated from proto2 and proto3, and not from editions")
        package = f".{file.package}" if file.package else ""
        top = Scope(
            messages=[self._message(package, message, file) for message in file.message_type],
            enums=[self._enum(package, enum) for enum in file.enum_type],
        )
        services = [self._service(file.package, service, self._sources[file.name]) for service in file.service]
        text = self._templates.render(
            "messages.cs.j2", proto_file=file.name, namespace=namespace_of(file), top=top, services=services
        )
        return Path(f"{file.name.removesuffix('.proto')}.pb.cs"), text.encode("utf-8", "surrogateescape")

    def _name_types(self, owner: FileDescriptorProto | DescriptorProto, scope: str, prefix: str) -> None:
        """As with protoc, nested types stand in a class named Types, where no field's name can meet theirs."""
        messages = owner.message_type if isinstance(owner, FileDescriptorProto) else owner.nested_type
        taken = {"Types"}
        for name in (inner.name for inner in [*messages, *owner.enum_type]):
            self.classes[f"{scope}.{name}"] = prefix + claim(type_name(name), taken)
        for message in messages:
            full_name = f"{scope}.{message.name}"
            self._name_types(message, full_name, f"{self.classes[full_name]}.Types.")

    def _short_name(self, full_name: str) -> str:
        return self.classes[full_name].removeprefix("global::").rpartition(".")[2]

    def _enum(self, scope: str, enum: EnumDescriptorProto) -> EnumType:
        taken: set[str] = set()
        values = {claim(enum_value_name(enum.name, value.name), taken): value.number for value in enum.value}
        return EnumType(self._short_name(f"{scope}.{enum.name}"), values)

    def _message(self, scope: str, message: DescriptorProto, file: FileDescriptorProto) -> Scope:
        full_name = f"{scope}.{message.name}"
        result = Scope(self._short_name(full_name), full_name.removeprefix("."))
        if full_name in _INTERNAL:
            result.access = "internal"
        taken = {result.name, "Types", *INHERITED}
        names = [claim(pascal_case(sent.name), taken) for sent in message.field]
        # protoc also makes a oneof for each optional field of proto3.
        in_oneofs = [sent for sent in message.field if sent.HasField("oneof_index") and not sent.proto3_optional]
        oneofs = {
            index: claim(f"Clear{pascal_case(message.oneof_decl[index].name)}", taken)
            for index in sorted({sent.oneof_index for sent in in_oneofs})
        }
        result.oneofs = list(oneofs.values())
        # In the order of their numbers, which is the order in which protoc's own code writes them.
        for name, sent in sorted(zip(names, message.field, strict=True), key=lambda pair: int(pair[1].number)):
            oneof = oneofs.get(sent.oneof_index, "") if sent.HasField("oneof_index") else ""
            result.fields.append(self._field(name, sent, oneof, file.syntax == "proto3"))
        nested = [inner for inner in message.nested_type if not inner.options.map_entry]
        result.messages = [self._message(full_name, inner, file) for inner in nested]
        result.enums = [self._enum(full_name, enum) for enum in message.enum_type]
        return result

    def _field(self, name: str, sent: FieldDescriptorProto, oneof: str, is_proto3: bool) -> Field:
        value, delimited_tag = self._value(sent), sent.number << 3 | DELIMITED
        if sent.label != FieldDescriptorProto.LABEL_REPEATED:
            may_be_absent = value.is_message or sent.HasField("oneof_index") or not is_proto3
            return Field(name, "optional" if may_be_absent else "plain", value, delimited_tag, oneof=oneof)
        if value.is_message and (entry := self._messages[sent.type_name]).options.map_entry:
            return Field(name, "map", self._value(entry.field[1]), delimited_tag, key=self._value(entry.field[0]))
        is_packed = value.can_be_packed and (sent.options.packed if sent.options.HasField("packed") else is_proto3)
        return Field(name, "packed" if is_packed else "repeated", value, delimited_tag)

    def _value(self, sent: FieldDescriptorProto) -> Value:
        if sent.type == FieldDescriptorProto.TYPE_ENUM:
            return Value(self.classes[sent.type_name], "Int32", sent.number << 3 | VARINT, is_enum=True)
        if sent.type == FieldDescriptorProto.TYPE_MESSAGE:
            return Value(self.classes[sent.type_name], "Message", sent.number << 3 | DELIMITED)
        if sent.type == FieldDescriptorProto.TYPE_GROUP:
            return Value(self.classes[sent.type_name], "Group", sent.number << 3 | GROUP)
        held, method, wire_type = _SCALARS[sent.type]
        return Value(held, method, sent.number << 3 | wire_type)

    def _service(self, package: str, service: ServiceDescriptorProto, source: Source) -> Service:
        full_name = f"{package}.{service.name}".removeprefix(".")
        taken = {service.name, *INHERITED}
        calls = [
            Call(
                claim(pascal_case(method.name), taken),
                f"{full_name}/{method.name}",
                self.classes[method.input_type],
                self.classes[method.output_type],
            )
            for method in unary_methods(service, source, self.warnings)
        ]
        return Service(type_name(service.name), calls)
