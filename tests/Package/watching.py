"""Runs `tickroom watch`, and edits files under it."""

import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

# A first build is included.
PATIENCE_S = 300


class Watch:
    def __init__(self, process, log):
        self.process = process
        self.log = log
        self.read_up_to = 0

    def output(self):
        return self.log.read_text(encoding="utf-8", errors="replace")

    def expect(self, pattern):
        """Waits for the pattern after the last one that was expected. Returns the output from that one to this."""
        deadline = time.monotonic() + PATIENCE_S
        while True:
            has_ended = self.process.poll() is not None
            unread = self.output()[self.read_up_to :]
            if found := re.search(pattern, unread):
                self.read_up_to += found.end()
                return unread[: found.end()]
            assert not has_ended and time.monotonic() < deadline, f"no '{pattern}' in:\n{unread}"
            time.sleep(0.02)

    @contextmanager
    def paused(self):
        """Files that are saved meanwhile count as one burst, however slow the machine is."""
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(PATIENCE_S)


@contextmanager
def watching(prefix, game, *flags):
    command = [sys.executable, prefix / "bin/tickroom", "watch", *flags]
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen(command, cwd=game, stdout=log, stderr=log) as process,
    ):
        watch = Watch(process, Path(log.name))
        try:
            yield watch
        finally:
            process.terminate()
            process.wait(PATIENCE_S)
            print(watch.output())


def replace(path, old, new):
    """Saves as many editors do, by renaming a draft."""
    text = path.read_text(encoding="utf-8")
    assert old in text
    draft = path.with_name(f"{path.name}.tmp")
    draft.write_text(text.replace(old, new), encoding="utf-8")
    draft.replace(path)
