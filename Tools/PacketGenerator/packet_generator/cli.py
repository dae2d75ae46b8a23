import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from packet_generator.errors import GeneratorError
from packet_generator.generate import make_plan
from packet_generator.options import Options, parse_options
from packet_generator.outputs import stale, write_all
from packet_generator.sources import read_sources
from packet_generator.state import render_state

MAX_CHANGES_SHOWN = 20


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse_options(arguments)
    try:
        _run(options)
    except (GeneratorError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _write(files: Mapping[Path, bytes], only_checks: bool) -> dict[Path, bytes]:
    """Returns those that have changed."""
    changed = stale(files)
    if only_checks and changed:
        raise GeneratorError("\n".join(f"{path}: out of date; run again without --check" for path in changed))
    write_all(changed)
    return changed


def _run(options: Options) -> None:
    if options.is_schema:
        _write(render_state(options), options.check)
        return
    sources = read_sources(options.path, options.import_folders)
    if options.list_files:
        for source in sources:
            if not source.is_well_known:
                print(f"{source.name}\t{source.path.as_posix()}")
        return
    if options.list_services:
        for source in sources:
            if source.has_services:
                print(source.name)
        return

    plan = make_plan(options, sources)
    for warning in plan.warnings:
        print(warning, file=sys.stderr)
    changed = _write(plan.files, options.check)

    for change in plan.lock_changes[:MAX_CHANGES_SHOWN]:
        print(f"{options.lock}: {change}", file=sys.stderr)
    if (more := len(plan.lock_changes) - MAX_CHANGES_SHOWN) > 0:
        print(f"{options.lock}: and {more} more", file=sys.stderr)
    if options.start_id is not None and plan.packets and (first := plan.packets[0]).id < options.start_id:
        print(f"{options.lock}: keeps {first.name} at {first.id}; --start-id is for new packets only", file=sys.stderr)
    if options.stubs and options.stubs[0] in changed:
        print(f"{options.stubs[0]}: has new handlers to fill in", file=sys.stderr)
    if options.list_packets:
        print("\n".join(f"{packet.id} {packet.name}" for packet in plan.packets))
