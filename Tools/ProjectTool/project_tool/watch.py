"""`tickroom watch`: builds and restarts a game's server each time that one of its files is saved."""

import signal
import time
from pathlib import Path
from types import FrameType

from project_tool.builder import Builder
from project_tool.changes import Changes
from project_tool.messages import ToolError, say
from project_tool.supervisor import Supervisor
from project_tool.version import Versions

POLL_S = 0.2
MAX_NAMED_FILES = 3
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


def interrupt_once(_signal: int, _frame: FrameType | None) -> None:
    """Later signals are ignored, so that an impatient user does not cut the server's last save short."""
    for each in STOP_SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    raise KeyboardInterrupt


def describe_files(paths: list[Path], game: Path) -> str:
    names = [str(path.relative_to(game) if path.is_relative_to(game) else path) for path in paths]
    more = len(names) - MAX_NAMED_FILES
    return ", ".join(names[:MAX_NAMED_FILES]) + (f" and {more} more" if more > 0 else "")


class Watch:
    def __init__(
        self, game: Path, changes: Changes, builder: Builder, versions: Versions, supervisor: Supervisor
    ) -> None:
        self._game = game
        self._changes = changes
        self._builder = builder
        self._versions = versions
        self._supervisor = supervisor

    def run(self) -> bool:
        """Until Ctrl-C. False if the server could not save everything then."""
        for each in STOP_SIGNALS:
            signal.signal(each, interrupt_once)
        try:
            say(f"watching {self._game}; Ctrl-C stops")
            self._update([])
            while True:
                self._supervisor.tend()
                # What is saved during an update is found here afterwards.
                if changed := self._changes.take():
                    say(f"changed: {describe_files(changed, self._game)}")
                    self._update(changed)
                else:
                    time.sleep(POLL_S)
        except KeyboardInterrupt:
            say("stopping")
        finally:
            is_saved = self._supervisor.stop()
            self._versions.keep_only([])
        return is_saved

    def _update(self, changed: list[Path]) -> None:
        began = time.monotonic()
        try:
            version = self._versions.make(self._builder.build(changed))
            self._changes.watch_also(filter(None, [version.path("assets_dir"), version.path("web_dir")]))
            self._supervisor.tend()
            if version == self._supervisor.running_version():
                say("the server needs no restart")
            else:
                self._supervisor.switch_to(version)
                say(f"the new server is running, after {time.monotonic() - began:.1f} s")
        except (ToolError, OSError) as error:
            is_running = self._supervisor.running_version() is not None
            say(f"{error}; {'the old server is running' if is_running else 'save a file to try again'}")
        self._versions.keep_only(self._supervisor.needed_versions())
