"""A PostgreSQL and a Redis of one's own: on loopback, with random passwords and temporary data."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Self

from ports import reserve_port

PATIENCE_S = 60


def find_program(name: str) -> str | None:
    """Debian keeps PostgreSQL's programs off PATH."""
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda folder: -float(folder.parent.name))
    return shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))


class Database:
    """It runs within a `with`, and may be stopped and started meanwhile."""

    ready_line = ""
    stop_signal = signal.SIGINT

    def __init__(self, user: str | None = None) -> None:
        self.user = user
        self.port = reserve_port()
        self.password = secrets.token_hex(16)
        self.folder = Path(tempfile.mkdtemp(prefix="tickroom-"))
        self.process: subprocess.Popen[bytes] | None = None

    def set_up(self) -> None:
        raise NotImplementedError

    def command(self) -> list[str]:
        raise NotImplementedError

    def start(self) -> None:
        log = self.folder / "log"
        with log.open("wb") as output:
            # In a session of its own it misses the terminal's Ctrl-C, and stays up while the servers save.
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, user=self.user, stdout=output, stderr=output, start_new_session=True
            )
        deadline = time.monotonic() + PATIENCE_S
        while self.ready_line not in log.read_text(errors="replace"):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"{self.command()[0]} did not start:\n{log.read_text(errors='replace')}")
            time.sleep(0.02)

    def stop(self) -> None:
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()
            self.process = None

    def __enter__(self) -> Self:
        try:
            self.set_up()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(Database):
    ready_line = "ready to accept connections"

    def __init__(self) -> None:
        # It refuses to run as root.
        super().__init__("nobody" if os.geteuid() == 0 else None)

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://tickroom:{self.password}@127.0.0.1:{self.port}/{database}"

    def set_up(self) -> None:
        (self.folder / "password").write_text(self.password)
        if self.user:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, self.user)
        flags = "-D data -U tickroom --pwfile password --auth scram-sha-256 --encoding UTF8 --locale C --no-sync"
        command = [find_program("initdb") or "initdb", *flags.split()]
        subprocess.run(command, cwd=self.folder, user=self.user, stdout=subprocess.DEVNULL, check=True)

    def command(self) -> list[str]:
        return [find_program("postgres") or "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]


class Redis(Database):
    """It forgets everything when it stops."""

    ready_line = "Ready to accept connections"

    def url(self) -> str:
        return f"redis://:{self.password}@127.0.0.1:{self.port}"

    def set_up(self) -> None:
        settings = ["bind 127.0.0.1", f"port {self.port}", f"requirepass {self.password}", 'save ""']
        (self.folder / "redis.conf").write_text("\n".join(settings) + "\n")

    def command(self) -> list[str]:
        return ["redis-server", str(self.folder / "redis.conf")]
