"""The command line."""

import argparse
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from project_tool.builder import Builder
from project_tool.changes import Changes
from project_tool.messages import ToolError, show
from project_tool.new_game import create_game
from project_tool.supervisor import Supervisor
from project_tool.version import Versions
from project_tool.watch import Watch


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tickroom", description="Makes a game, and runs it while you edit it.")
    commands = parser.add_subparsers(dest="command", required=True)
    new = commands.add_parser("new", help="make a game from the starter", allow_abbrev=False)
    new.add_argument("folder", type=Path, metavar="FOLDER", help="a new or an empty folder, which names the game")
    watch = commands.add_parser(
        "watch",
        help="build and run the game in this folder, and again after each change",
        epilog="Flags for the server follow --, as in: tickroom watch -- --port 7000",
        allow_abbrev=False,
    )
    watch.add_argument("--target", metavar="NAME", help="the server's CMake target, if the game has several")
    watch.add_argument("--build-dir", type=Path, default="build/watch", metavar="FOLDER", help="default: build/watch")
    watch.add_argument("-D", dest="definitions", action="append", default=[], metavar="NAME=VALUE", help="for CMake")
    watch.add_argument("--no-store-check", action="store_true", help="let a new server give up rooms it cannot read")
    return parser


def quote_for_shell(text: str) -> str:
    return subprocess.list2cmdline([text]) if sys.platform == "win32" else shlex.quote(text)


def run_new(folder: Path, prefix: Path) -> None:
    names = create_game(prefix / "share" / "tickroom" / "starter", folder.resolve())
    own_path = prefix / "bin" / "tickroom"
    on_path = shutil.which("tickroom")
    is_on_path = on_path is not None and Path(on_path).resolve().parent == own_path.parent
    steps = [f"{'tickroom' if is_on_path else quote_for_shell(str(own_path))} watch"]
    if folder.resolve() != Path.cwd():
        # `cd` would take a name that begins with a dash for a flag.
        steps.insert(0, f"cd {quote_for_shell(str(folder.resolve() if str(folder).startswith('-') else folder))}")
    listed = "".join(f"    {step}\n" for step in steps)
    text = f"Made {names.library} in {folder.resolve()}. To play it:\n\n{listed}\n"
    show(f'{text}Then open the address after "play at", and edit Earner.cpp.\n'.encode(errors="replace"))


def run_watch(options: argparse.Namespace, server_flags: list[str], prefix: Path) -> bool:
    game = Path.cwd()
    if not (game / "CMakeLists.txt").is_file():
        raise ToolError(f"{game} has no CMakeLists.txt; go to a game's folder, or make one with `tickroom new FOLDER`")
    if not shutil.which("cmake"):
        raise ToolError("cmake is not on PATH; install CMake 3.25 or later and a C++ compiler")
    folder = options.build_dir.resolve()
    if game.is_relative_to(folder):
        raise ToolError("--build-dir must not hold the game's sources")
    builder = Builder(game, folder, prefix, options.definitions, options.target)
    supervisor = Supervisor(checks_store=not options.no_store_check)
    return Watch(game, Changes(game, folder), builder, Versions(game, server_flags), supervisor).run()


def main(arguments: list[str], prefix: Path) -> int:
    """The prefix is the folder that Tickroom is installed in. Returns the exit status."""
    server_flags: list[str] = []
    if arguments[:1] == ["watch"] and "--" in arguments:
        split = arguments.index("--")
        arguments, server_flags = arguments[:split], arguments[split + 1 :]
    parser = make_parser()
    options, unknown = parser.parse_known_args(arguments)
    if unknown:
        advice = "flags for the server follow --" if options.command == "watch" else "quote a name that has spaces"
        parser.error(f"cannot use {' '.join(unknown)}; {advice}")
    try:
        if options.command == "watch":
            return 0 if run_watch(options, server_flags, prefix) else 1
        run_new(options.folder, prefix)
    except (ToolError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0
