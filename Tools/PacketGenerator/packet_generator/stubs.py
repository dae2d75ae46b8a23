"""Appending empty handlers to a C++ file, and leaving every byte that is there."""

import re
from collections.abc import Sequence
from pathlib import Path

from packet_generator.packets import Packet
from packet_generator.render import Templates
from packet_generator.text import read_text_if_present

_NOT_CODE = re.compile(
    r"""
      //(?:\\\n|[^\n])*
    | /\*[\s\S]*?\*/
    | R"(?P<delimiter>[^\s()\\]{0,16})\([\s\S]*?\)(?P=delimiter)"
    | "(?:[^"\\\n]|\\.)*"
    | '(?:[^'\\\n]|\\.)'
    """,
    re.VERBOSE,
)
_DEFINITION = re.compile(r"\bHandle_(\w+)\s*\([^(){};]*\)[\w\s]*\{")


def with_stubs(paths: Sequence[Path], received: Sequence[Packet], templates: Templates) -> bytes:
    """The first file, with a stub for each packet that none of the files handles."""
    files = [read_text_if_present(path) for path in paths]
    written = {name for file in files for name in _DEFINITION.findall(_NOT_CODE.sub(" ", file.text))}
    stubs = [templates.render("stub.cpp.j2", packet=packet) for packet in received if packet.name not in written]

    target = files[0]
    if not target.text.strip():
        stubs.insert(0, templates.render("stubs_head.cpp.j2"))
    elif stubs and not target.text.endswith("\n"):
        stubs.insert(0, "\n")
    return target.raw + target.encode("".join(stubs))
