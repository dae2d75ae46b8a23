"""Appending empty handlers to a C++ file, and leaving every byte that is there."""

import re
from collections.abc import Sequence
from pathlib import Path

from packet_generator.packets import Packet
from packet_generator.render import Templates
from packet_generator.text import read_text, read_text_if_present

_NOT_CODE = re.compile(
    r"""
      //(?:(?<=[\0-\x7f])\\\n|[^\n])*  # in Shift-JIS a backslash can be the second byte of a character
    | (?m:^)[ \t]*\#[ \t]*if[ \t]+0\b[\s\S]*?\n[ \t]*\#[ \t]*(?:endif|else|elif)\b
    | /\*[\s\S]*?\*/
    | R"(?P<delimiter>[^\s()\\]{0,16})\([\s\S]*?\)(?P=delimiter)"
    | "(?:[^"\\\n]|\\.)*"
    | '(?:[^'\\\n]|\\.)'
    """,
    re.VERBOSE,
)
_PARAMETERS_AND_BRACE = r"\s*\([^{};]*\)[\w\s>-]*\{"


def with_stubs(paths: Sequence[Path], owner: str, received: Sequence[Packet], templates: Templates) -> bytes:
    """The first file, with a stub for each packet that none of the files handles for the class `owner`."""
    files = [read_text_if_present(paths[0]), *map(read_text, paths[1:])]
    definition = re.compile(rf"\b{owner}\s*::\s*Handle_(\w+){_PARAMETERS_AND_BRACE}")
    written = {name for file in files for name in definition.findall(_NOT_CODE.sub(" ", file.text))}
    stubs = [templates.render("stub.cpp.j2", packet=packet) for packet in received if packet.name not in written]

    target = files[0]
    if not target.text.strip():
        stubs.insert(0, templates.render("stubs_head.cpp.j2"))
    elif stubs and not target.text.endswith("\n"):
        stubs.insert(0, "\n")
    return target.raw + target.encode("".join(stubs))
