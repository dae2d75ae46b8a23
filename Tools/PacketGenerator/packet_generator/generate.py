"""One run, worked out in memory. Nothing is written here, so an error leaves every file as it was."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from os.path import realpath
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from packet_generator.calls import CallHeaders
from packet_generator.csharp import CSharpFiles
from packet_generator.csharp_names import namespace_of
from packet_generator.errors import GeneratorError
from packet_generator.id_enum import ids_from_enum, warn_of_id_enums
from packet_generator.lock import Lock
from packet_generator.options import ALL_MESSAGES, CLASSIC_STYLE, Options
from packet_generator.outputs import stale
from packet_generator.packets import (
    FIRST_ID,
    Packet,
    Prefixes,
    check_prefixes_before_locking,
    find_packet_names,
    make_packets,
)
from packet_generator.project_template import find_project_template, output_suffix, render_project_template
from packet_generator.protoc import compile_sources
from packet_generator.render import HANDLER_SUFFIXES, Templates
from packet_generator.schema import Schema, describe
from packet_generator.sources import Source
from packet_generator.stubs import HandlerFiles

GENERATED_MARK = b"by Tickroom's packet generator"


@dataclass
class Plan:
    packets: list[Packet] = field(default_factory=list)
    files: dict[Path, bytes] = field(default_factory=dict)
    """In the order to write them: the lock first, so that no output ever has an id that the lock lacks."""
    lock_changes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def make_plan(options: Options, sources: Sequence[Source]) -> Plan:
    messages = [] if options.list_packets else _chosen("--messages", options.messages, sources)
    compiled = compile_sources(options.protoc, sources, [source.name for source in messages])
    schema = describe(compiled.files)
    plan = _number_packets(options, schema, sources) if options.recv else Plan()
    if options.list_packets:
        return plan

    template = find_project_template(options.templates, options.lang)
    outputs = [(options.out_dir / path, contents) for path, contents in compiled.cpp.items()]
    if options.calls:
        headers = CallHeaders(compiled.files, Templates(None if template else options.templates, {}))
        for source in _chosen("--calls", options.calls, sources):
            if source.has_services or source.name in options.calls:
                path, contents = headers.render(source)
                outputs.append((options.out_dir / path, contents))
        plan.warnings += headers.warnings
    extra_values: dict[str, object] = {}
    if options.lang == "cs":
        messages_in_csharp, extra_values = _render_csharp(options, compiled.files, sources, plan, template)
        outputs += messages_in_csharp
    if options.output:
        outputs += _render(options, schema, plan, template, extra_values)

    inputs = [source.path for source in sources] + ([template] if template else [])
    taken = {realpath(path) for path in [*plan.files, *inputs]}
    for path, contents in outputs:
        if realpath(path) in taken:
            raise GeneratorError(f"{path}: this file is given two roles; check --stubs, --lock and --output")
        taken.add(realpath(path))
        plan.files[path] = contents
    return plan


def _number_packets(options: Options, schema: Schema, sources: Sequence[Source]) -> Plan:
    prefixes = Prefixes(options.recv, options.send)
    names = find_packet_names(schema, prefixes, options.path)

    plan = Plan()
    lock = Lock(options.lock) if options.lock else None
    if lock and lock.is_new:
        check_prefixes_before_locking(schema, prefixes, options.path)
    ids = _choose_ids(options, schema, names, sources, lock)
    if options.ids_from_enum is None:
        plan.warnings += warn_of_id_enums(schema, names, sources)
    if options.lock and lock:
        plan.files[options.lock] = lock.contents()
        plan.lock_changes = lock.changes
    plan.packets = make_packets(schema, prefixes, ids, sources[0])
    return plan


def _choose_ids(
    options: Options, schema: Schema, names: Sequence[str], sources: Sequence[Source], lock: Lock | None
) -> dict[str, int]:
    messages = {message.name for message in schema.messages}
    if options.ids_from_enum is not None:
        ids = ids_from_enum(options.ids_from_enum, schema, names, sources)
        if lock:
            lock.record(ids, messages, options.ids_from_enum)
        return ids
    if lock:
        return lock.assign(names, messages, options.start_id)
    first = FIRST_ID if options.start_id is None else options.start_id
    return {name: number for number, name in enumerate(names, first)}


def _chosen(flag: str, names: Sequence[str], sources: Sequence[Source]) -> list[Source]:
    own = {source.name: source for source in sources if not source.is_well_known}
    if unknown := set(names) - {*own, ALL_MESSAGES}:
        raise GeneratorError(f"{flag} names {min(unknown)}, but {sources[0].path} reads only {', '.join(own)}")
    return [source for name, source in own.items() if name in names or ALL_MESSAGES in names]


def _render_csharp(
    options: Options,
    files: Sequence[FileDescriptorProto],
    sources: Sequence[Source],
    plan: Plan,
    project_template: Path | None,
) -> tuple[list[tuple[Path, bytes]], dict[str, object]]:
    """The messages of the file and of its imports, and what the handler's template needs to name them."""
    csharp = CSharpFiles(files, sources, Templates(None if project_template else options.templates, {}))
    main = files[-1]
    # The client's library has the engine's own messages. Options are of no use without reflection.
    left_out = {file.name for file in files[:-1] if file.package == "tickroom.wire"}
    left_out.add("google/protobuf/descriptor.proto")
    rendered = [csharp.render(file) for file in files if file.name not in left_out]
    plan.warnings += csharp.warnings
    scope = f".{main.package}" if main.package else ""
    values: dict[str, object] = {
        "classes": {packet.name: csharp.classes[f"{scope}.{packet.name}"] for packet in plan.packets},
        "namespace": options.namespace.replace("::", ".") if options.namespace else namespace_of(main),
    }
    return [(options.out_dir / path, contents) for path, contents in rendered], values


def _render(
    options: Options, schema: Schema, plan: Plan, project_template: Path | None, extra_values: dict[str, object]
) -> list[tuple[Path, bytes]]:
    """The header and the stubs. Warnings go into the plan."""
    packets = plan.packets
    if not options.namespace and options.output == schema.package.partition(".")[0]:
        raise GeneratorError(f"--output={options.output} is also the package of {options.path}; choose another name")
    received = [packet for packet in packets if packet.is_received]
    values: dict[str, object] = {
        "proto_file": schema.file_name,
        "package": schema.package,
        "output": options.output,
        "namespace": options.namespace or "",
        "session": options.session,
        "includes": options.includes,
        "packets": packets,
        "received": received,
        "sent": [packet for packet in packets if packet.is_sent],
        **extra_values,
    }
    templates = Templates(None if project_template else options.templates, values)
    is_classic = options.style == CLASSIC_STYLE or project_template is not None

    if project_template:
        by_name = {packet.name: packet for packet in packets}
        in_file_order = [by_name[message.name] for message in schema.messages if message.name in by_name]
        rendered = render_project_template(project_template, in_file_order, values)
        plan.warnings += rendered.warnings
        suffix, text = output_suffix(project_template, options.lang), rendered.text
    else:
        suffix = HANDLER_SUFFIXES[options.lang]
        text = templates.render("classic.h.j2" if is_classic else f"handler{suffix}.j2")
    handler = text.encode("utf-8", "surrogateescape")
    path = options.out_dir / f"{options.output}{suffix}"
    files = [(path, handler)]
    # What another generator or a person wrote under this name is set aside, not lost. A project's own template leaves
    # no mark by which to know our output, so there the first file that it replaces is the one kept.
    backup = path.with_name(f"{path.name}.bak")
    is_first_change = project_template is not None and not backup.exists() and bool(stale({path: handler}))
    is_worth_keeping = GENERATED_MARK in handler or is_first_change
    if is_worth_keeping and path.is_file() and GENERATED_MARK not in (foreign := path.read_bytes()):
        files.insert(0, (backup, foreign))
    if options.stubs:
        handlers = HandlerFiles(options.stubs, options.output or "", options.namespace)
        add_stubs = handlers.with_classic_stubs if is_classic else handlers.with_stubs
        files.append((options.stubs[0], add_stubs(received, templates)))
    return files
