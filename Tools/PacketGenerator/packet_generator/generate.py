"""One run, worked out in memory. Nothing is written here, so an error leaves every file as it was."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from os.path import realpath
from pathlib import Path

from packet_generator.errors import GeneratorError
from packet_generator.lock import Lock
from packet_generator.options import ALL_MESSAGES, Options
from packet_generator.packets import (
    FIRST_ID,
    Packet,
    Prefixes,
    check_prefixes_before_locking,
    find_packet_names,
    make_packets,
)
from packet_generator.protoc import compile_sources
from packet_generator.render import HANDLER_SUFFIXES, Templates
from packet_generator.schema import Schema, describe
from packet_generator.sources import Source
from packet_generator.stubs import with_stubs

GENERATED_MARK = b"by Tickroom's packet generator"


@dataclass
class Plan:
    packets: list[Packet] = field(default_factory=list)
    files: dict[Path, bytes] = field(default_factory=dict)
    """In the order to write them: the lock first, so that no output ever has an id that the lock lacks."""
    lock_changes: list[str] = field(default_factory=list)


def make_plan(options: Options, sources: Sequence[Source]) -> Plan:
    compiled = compile_sources(options.protoc, sources, [] if options.list_packets else _messages(options, sources))
    schema = describe(compiled.files)
    prefixes = Prefixes(options.recv, options.send)
    names = find_packet_names(schema, prefixes, options.path)

    plan = Plan()
    if options.lock:
        lock = Lock(options.lock)
        if lock.is_new:
            check_prefixes_before_locking(schema, prefixes, options.path)
        ids = lock.assign(names, {message.name for message in schema.messages}, options.start_id)
        plan.files[options.lock] = lock.contents()
        plan.lock_changes = lock.changes
    else:
        first = FIRST_ID if options.start_id is None else options.start_id
        ids = {name: number for number, name in enumerate(names, first)}
    plan.packets = make_packets(schema, prefixes, ids, sources[0])

    if not options.list_packets:
        outputs = [(options.out_dir / path, contents) for path, contents in compiled.cpp.items()]
        taken = {realpath(path) for path in [*plan.files, *(source.path for source in sources)]}
        for path, contents in outputs + _render(options, schema, plan.packets):
            if realpath(path) in taken:
                raise GeneratorError(f"{path}: this file is given two roles; check --stubs, --lock and --output")
            taken.add(realpath(path))
            plan.files[path] = contents
    return plan


def _messages(options: Options, sources: Sequence[Source]) -> list[str]:
    own = [source.name for source in sources if not source.is_well_known]
    if unknown := set(options.messages) - {*own, ALL_MESSAGES}:
        raise GeneratorError(f"--messages names {min(unknown)}, but {options.path} reads only {', '.join(own)}")
    return own if ALL_MESSAGES in options.messages else options.messages


def _render(options: Options, schema: Schema, packets: list[Packet]) -> list[tuple[Path, bytes]]:
    if not options.namespace and options.output == schema.package.partition(".")[0]:
        raise GeneratorError(f"--output={options.output} is also the package of {options.path}; choose another name")
    received = [packet for packet in packets if packet.is_received]
    values = {
        "proto_file": schema.file_name,
        "package": schema.package,
        "output": options.output,
        "namespace": options.namespace or "",
        "session": options.session,
        "packets": packets,
        "received": received,
        "sent": [packet for packet in packets if packet.is_sent],
    }
    templates = Templates(options.templates, values)

    suffix = HANDLER_SUFFIXES[options.lang]
    handler = templates.render(f"handler{suffix}.j2").encode("utf-8", "surrogateescape")
    path = options.out_dir / f"{options.output}{suffix}"
    files = [(path, handler)]
    # What another generator or a person wrote under this name is set aside, not lost.
    if GENERATED_MARK in handler and path.is_file() and GENERATED_MARK not in (foreign := path.read_bytes()):
        files.insert(0, (path.with_name(f"{path.name}.bak"), foreign))
    if options.stubs:
        files.append((options.stubs[0], with_stubs(options.stubs, options.output or "", received, templates)))
    return files
