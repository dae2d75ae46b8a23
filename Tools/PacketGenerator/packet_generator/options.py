"""The command line."""

import argparse
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from packet_generator.packets import FIRST_ID
from packet_generator.render import HANDLER_SUFFIXES

DEFAULT_SESSION = "tickroom::GameSession"
ALL_MESSAGES = "*"
DEFAULT_STYLE = "default"
CLASSIC_STYLE = "classic"

_NAME = "[A-Za-z_][A-Za-z0-9_]*"


@dataclass(frozen=True)
class Options:
    path: Path
    is_schema: bool
    """Whether the path is a server's schema, and not a .proto file."""
    output: str | None
    recv: list[str]
    send: list[str]
    out_dir: Path
    import_folders: list[Path]
    lock: Path | None
    start_id: int | None
    ids_from_enum: str | None
    lang: str
    style: str
    includes: list[str]
    namespace: str | None
    session: str
    messages: list[str]
    calls: list[str]
    stubs: list[Path]
    templates: Path | None
    protoc: str
    list_packets: bool
    list_files: bool
    list_services: bool
    check: bool


def _matching(pattern: str, expected: str) -> Callable[[str], str]:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise argparse.ArgumentTypeError(f"{text!r} is not {expected}")
        return text

    return check


def _prefixes(text: str) -> list[str]:
    return [_matching(_NAME, "the start of a message's name")(prefix.strip()) for prefix in text.split(",")]


def _check_packet_flags(parser: argparse.ArgumentParser, parsed: argparse.Namespace) -> None:
    only_lists_files = parsed.list_files or parsed.list_services
    is_about_packets = parsed.output or parsed.list_packets or parsed.recv or parsed.send or parsed.lock or parsed.stubs
    if not is_about_packets and (parsed.calls or only_lists_files or parsed.lang == "cs"):
        return
    if not (parsed.output or parsed.list_packets or only_lists_files):
        parser.error("--output is required, unless you ask for --list, or for --calls alone")
    if not (parsed.recv and parsed.send):
        parser.error("--recv and --send are required for packets")


def _check_schema_flags(parser: argparse.ArgumentParser, parsed: argparse.Namespace) -> None:
    if not parsed.output:
        parser.error("--schema needs --output, the name of the file and of its types' scope")
    useful = {"schema", "output", "out_dir", "lang", "namespace", "templates", "check"}
    if any(value != parser.get_default(name) for name, value in vars(parsed).items() if name not in useful):
        parser.error("--schema goes only with --output, --out-dir, --lang, --namespace, --templates and --check")


def parse_options(arguments: Sequence[str] | None) -> Options:
    parser = argparse.ArgumentParser(
        prog="tickroom-packets",
        description="Generates packet ids, dispatch, handler declarations and calls from a .proto file.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    scoped_name = _matching(f"{_NAME}(::{_NAME})*", "a C++ name such as game::Player")
    namespace = _matching(rf"{_NAME}((::|\.){_NAME})*", "a name such as game::net")
    class_name = _matching(_NAME, "a class name; a folder goes in --out-dir")

    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--path", type=Path, metavar="FILE", help="the .proto file")
    source.add_argument(
        "--schema", type=Path, metavar="FILE", help="what a server's print-schema gave, for typed state in a client"
    )
    add("--output", type=class_name, metavar="NAME", help="the class to generate, in NAME.h")
    for flag, verb in (("--recv", "handle"), ("--send", "send")):
        add(flag, type=_prefixes, default=[], metavar="A_,B_", help=f"how the names of packets to {verb} begin")
    add("--out-dir", type=Path, default=Path(), metavar="DIR", help="where to write (default: here)")
    add(
        "-I", dest="import_folders", type=Path, action="append", default=[], metavar="DIR", help="look here for imports"
    )
    add("--lock", type=Path, metavar="FILE", help="keep ids in this file, so that they never move")
    add("--start-id", type=int, metavar="ID", help=f"the lowest id to give out (default: {FIRST_ID})")
    add("--ids-from-enum", metavar="NAME", help="take each packet's id from this enum, such as MsgId")
    add(
        "--style",
        choices=[DEFAULT_STYLE, CLASSIC_STYLE],
        default=DEFAULT_STYLE,
        help="classic: free bool Handle_X(PacketSessionRef&, X&) functions, and none of Tickroom's headers",
    )
    add(
        "--include",
        dest="includes",
        type=_matching(r'[^"<>\r\n]+', "a header's name without quotes"),
        action="append",
        default=[],
        metavar="HEADER",
        help="with --style classic: a header of yours that declares PacketSessionRef, PacketHeader and SendBuffer",
    )
    add("--lang", choices=list(HANDLER_SUFFIXES), default="cpp", help="the language to generate (default: cpp)")
    add("--namespace", type=namespace, metavar="NAME", help="the class's namespace (default: none)")
    add("--session", type=scoped_name, default=DEFAULT_SESSION, metavar="CLASS", help="what handlers are given")
    add(
        "--messages",
        nargs="?",
        const=ALL_MESSAGES,
        action="append",
        default=[],
        metavar="IMPORT",
        help="also write protoc's .pb.h and .pb.cc, for the file and its imports or for those named",
    )
    add(
        "--calls",
        nargs="?",
        const=ALL_MESSAGES,
        action="append",
        default=[],
        metavar="IMPORT",
        help="also write the .calls.h of each file that has services, or of those named",
    )
    add(
        "--stubs",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="append an empty handler for each packet that has none; further --stubs files are only searched",
    )
    add(
        "--templates",
        type=Path,
        metavar="PATH",
        help="a folder of Jinja2 templates that replace the built-in ones, or one file written for parser.total_pkt",
    )
    add("--protoc", default="protoc", metavar="FILE", help="the protoc to run (default: from PATH)")
    add("--list", dest="list_packets", action="store_true", help="print 'ID NAME' lines and generate nothing")
    add("--list-files", action="store_true", help="print the name and path of each .proto file read, and stop")
    add("--list-services", action="store_true", help="print the name of each .proto file that has services, and stop")
    add("--check", action="store_true", help="write nothing, and fail if a file or the lock is stale")

    parsed = parser.parse_args(arguments)
    if parsed.schema:
        _check_schema_flags(parser, parsed)
    else:
        _check_packet_flags(parser, parsed)
    if parsed.lang != "cs" and "." in (parsed.namespace or ""):
        parser.error(f"--namespace: {parsed.namespace!r} is not a C++ name such as game::net")
    if parsed.lang == "cs" and (parsed.calls or parsed.messages):
        parser.error("--lang cs always writes the messages and the calls, so leave out --messages and --calls")
    if parsed.lang != "cpp" and parsed.calls:
        parser.error("--calls is for --lang cpp; in TypeScript, protoc-gen-es describes the services")
    if parsed.lang != "cpp" and (parsed.stubs or parsed.messages):
        parser.error("--stubs and --messages are for --lang cpp")
    if parsed.ids_from_enum is not None and parsed.start_id is not None:
        parser.error("--start-id has no use with --ids-from-enum, which states every id")
    if parsed.style == CLASSIC_STYLE and parsed.lang != "cpp":
        parser.error("--style classic is for --lang cpp")
    if parsed.style == CLASSIC_STYLE and parsed.session != DEFAULT_SESSION:
        parser.error("--session has no use with --style classic, whose handlers are given a PacketSessionRef")
    if parsed.style != CLASSIC_STYLE and parsed.includes:
        parser.error("--include is for --style classic")
    values = vars(parsed)
    schema = values.pop("schema")
    return Options(**values | {"path": schema or parsed.path, "is_schema": schema is not None})
