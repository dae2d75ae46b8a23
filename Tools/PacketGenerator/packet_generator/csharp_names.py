"""What a name from a .proto file is called in C#."""

import re

from google.protobuf.descriptor_pb2 import FileDescriptorProto

# What every class has already.
INHERITED = frozenset(
    {"Equals", "Finalize", "GetHashCode", "GetType", "MemberwiseClone", "ReferenceEquals", "ToString"}
)


def type_name(name: str) -> str:
    """All keywords are in lower case, and an @ makes a name of one."""
    return f"@{name}" if name.islower() else name


def pascal_case(name: str) -> str:
    words = "".join(word[:1].upper() + word[1:] for word in name.split("_"))
    return words if words[:1].isalpha() else f"_{words}"


def enum_value_name(enum: str, value: str) -> str:
    """REASON_NOT_FOUND of the enum Reason becomes NotFound."""
    prefix = "_?".join(enum.replace("_", ""))
    rest = re.sub(rf"^{prefix}_(?=[A-Za-z])", "", value, flags=re.IGNORECASE)
    return pascal_case(rest.lower() if rest.isupper() else rest)


def namespace_of(file: FileDescriptorProto) -> str:
    # Their own namespace is that of Google's library, which a game may use too.
    if file.package == "google.protobuf":
        return "Tickroom.WellKnown"
    if file.options.HasField("csharp_namespace"):
        return str(file.options.csharp_namespace)
    return ".".join(pascal_case(part) for part in file.package.split(".") if part)


def claim(name: str, taken: set[str]) -> str:
    """Adds underscores until it is free, and takes it."""
    while name in taken:
        name += "_"
    taken.add(name)
    return name
