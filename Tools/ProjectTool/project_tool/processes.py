"""Starts and stops other programs, on POSIX and on Windows.

Each gets a process group of its own. So Ctrl-C reaches only this tool, which then stops each of them once and in turn.
"""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from project_tool.messages import ToolError, say

# A server may take this long to save before it is killed.
STOP_PATIENCE_S = 60
# On Windows, Ctrl-C does not interrupt a wait, so each wait is short.
WAIT_STEP_S = 0.2


class Child:
    """A running program. A thread gives each line of its output and its errors to `on_line`."""

    def __init__(
        self,
        command: Sequence[str | Path],
        folder: Path,
        on_line: Callable[[bytes], None],
        environment: Mapping[str, str] | None = None,
    ) -> None:
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP
        try:
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                creationflags=flags,
            )
        except OSError as error:
            raise ToolError(f"cannot run {command[0]}: {error.strerror}") from error
        self._reader = threading.Thread(target=self._read, args=[on_line], daemon=True)
        self._reader.start()

    def status(self, patience_s: float = 0) -> int | None:
        """Its exit status, or None if it still runs after that time."""
        try:
            status = self._process.wait(patience_s)
        except subprocess.TimeoutExpired:
            return None
        # For its last lines. The limit is for a program that has left a daemon holding the pipe.
        self._reader.join(1)
        return status

    def stop(self) -> int:
        """Asks it to end, and returns its exit status."""
        if self._process.poll() is None:
            with contextlib.suppress(OSError):
                if sys.platform == "win32":
                    self._process.send_signal(signal.CTRL_BREAK_EVENT)
                else:
                    os.killpg(self._process.pid, signal.SIGTERM)
        if self.status(STOP_PATIENCE_S) is None:
            say(f"killing process {self._process.pid}, which has not stopped within {STOP_PATIENCE_S} s")
            self._process.kill()
        return self._process.wait()

    def _read(self, on_line: Callable[[bytes], None]) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as output:
            for line in output:
                on_line(line)


def run(
    command: Sequence[str | Path],
    folder: Path,
    on_line: Callable[[bytes], None],
    environment: Mapping[str, str] | None = None,
) -> int:
    """Returns the exit status. If this tool is interrupted meanwhile, the program is stopped too."""
    child = Child(command, folder, on_line, environment)
    try:
        while (status := child.status(WAIT_STEP_S)) is None:
            pass
        return status
    finally:
        child.stop()


def capture(command: Sequence[str | Path], folder: Path) -> tuple[int, str]:
    """Returns the exit status and the output."""
    lines: list[bytes] = []
    status = run(command, folder, lines.append)
    return status, b"".join(lines).decode(errors="replace")


def describe_status(status: int) -> str:
    return f"signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"status {status}"
