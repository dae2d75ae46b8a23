"""Typed components, collections and events for a client, from the schema that a game's server prints.

The generated code finds each value by its name when it runs. So a client goes on working with a server whose schema has
gained, lost or reordered anything: what the server lacks reads as absent, 0 or empty.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from packet_generator.cpp_names import cpp_name
from packet_generator.csharp_names import INHERITED, claim, pascal_case
from packet_generator.errors import GeneratorError
from packet_generator.options import Options
from packet_generator.render import HANDLER_SUFFIXES, Templates
from packet_generator.text import read_text

VERSION = 1
FIELD_TYPES = ("int32", "int64", "uint64", "number", "text", "thing")
SHAPES = ("single", "list", "by_number", "by_text")
# What the generated code uses for itself, and TypeScript's own words that begin with a capital.
_RESERVED = {"Events", "Of", "Read", "Name", "kName", "Thing", "Fields", "Record", "Map", "Number", "String", "BigInt"}


@dataclass(frozen=True)
class StateField:
    name: str
    literal: str
    """Its name in the schema, as a string in the language."""
    type: str


@dataclass(frozen=True)
class StateType:
    name: str
    literal: str
    shape: str
    """One of SHAPES, or event."""
    fields: list[StateField]


def render_state(options: Options) -> dict[Path, bytes]:
    schema = _read(options.path)
    try:
        taken = {options.output or "", *_RESERVED, *INHERITED}
        held = [
            _describe(it, it.get("shape", "single"), taken, options.lang)
            for it in schema["components"] + schema["collections"]
        ]
        taken = {*_RESERVED, *INHERITED}
        events = [_describe(it, "event", taken, options.lang) for it in schema["events"]]
    except (KeyError, TypeError, AttributeError) as error:
        raise GeneratorError(f"{options.path}: this is not what print-schema gives: it fails at {error}") from error

    suffix = HANDLER_SUFFIXES[options.lang]
    namespace = (options.namespace or "").replace("::", "." if options.lang == "cs" else "::")
    values = {"schema_file": options.path.name, "output": options.output, "namespace": namespace}
    text = Templates(options.templates, values).render(f"state{suffix}.j2", held=held, events=events)
    return {options.out_dir / f"{options.output}{suffix}": text.encode("utf-8", "surrogateescape")}


def _read(path: Path) -> dict[str, Any]:
    try:
        schema = json.loads(read_text(path).text)
    except json.JSONDecodeError as error:
        raise GeneratorError(f"{path}:{error.lineno}:{error.colno}: this is not JSON: {error.msg}") from error
    if not isinstance(schema, dict) or "version" not in schema:
        raise GeneratorError(f"{path}: this is not what print-schema gives: it has no version")
    if schema["version"] != VERSION:
        raise GeneratorError(f"{path}: it has the version {schema['version']}, and this generator reads {VERSION}")
    return schema


def _describe(described: dict[str, Any], shape: str, taken: set[str], language: str) -> StateType:
    def literal(name: str) -> str:
        return json.dumps(name, ensure_ascii=language != "cpp")

    # A name in a schema is any text. A type begins with a capital, so that it is no keyword.
    name = claim(pascal_case(_identifier(described["name"])), taken)
    # Fields keep their names where the language allows it.
    spellings: dict[str, Callable[[str], str]] = {"cs": pascal_case, "cpp": cpp_name, "ts": str}
    members = {name, "Of", "Read", "Name", "kName", *INHERITED}
    fields = [
        StateField(claim(spellings[language](_identifier(it["name"])), members), literal(it["name"]), it["type"])
        for it in described["fields"]
    ]
    if unknown := {shape, *(it.type for it in fields)} - {"event", *SHAPES, *FIELD_TYPES}:
        raise KeyError(min(unknown))
    return StateType(name, literal(described["name"]), shape, fields)


def _identifier(name: str) -> str:
    letters = re.sub(r"\W", "_", name)
    return letters if letters[:1].isalpha() else f"_{letters}"
