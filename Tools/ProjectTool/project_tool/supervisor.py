"""Keeps the newest version that works running."""

import contextlib
from urllib.parse import quote

from project_tool.messages import ToolError, say
from project_tool.processes import describe_status
from project_tool.server import Server
from project_tool.version import Version

# A server that ends sooner than this after its start would only do so again.
PROBATION_S = 10


class Supervisor:
    def __init__(self, checks_store: bool) -> None:
        self._checks_store = checks_store
        self._running: Server | None = None
        # The last that listened, even if it has ended. Its ports are where the clients look.
        self._last: Server | None = None
        # What ran before the running version, to go back to.
        self._fallback: Version | None = None
        self._shown_link = ""

    def running_version(self) -> Version | None:
        return self._running.version if self._running else None

    def needed_versions(self) -> list[Version]:
        return [version for version in (self.running_version(), self._fallback) if version]

    def switch_to(self, version: Version) -> None:
        """Throws ToolError if that version does not work. The old one then runs, if it can."""
        version.check_set_up()
        old = self.running_version()
        self.stop()
        try:
            # Only now, since the old server has saved its rooms as it stopped.
            if self._checks_store:
                version.check_store()
            self._start(version)
        except ToolError:
            if old:
                self._recover(old, "going back to the old server")
            raise
        self._fallback = old

    def tend(self) -> None:
        """Call it often. It deals with a server that has ended by itself."""
        server = self._running
        if not server:
            return
        self._show_console_link(server)
        status = server.process.status()
        if status is None:
            return
        self._running = None
        say(f"the server has ended with {describe_status(status)}")
        fallback, self._fallback = self._fallback, None
        if server.age_s() >= PROBATION_S:
            self._recover(server.version, "starting it again from its last save")
        elif fallback:
            self._recover(fallback, "going back to the old server")
        if not self._running:
            say("no server is running; save a file to try again")

    def stop(self) -> bool:
        """False if the server could not save everything."""
        if not self._running:
            return True
        status = self._running.process.stop()
        self._running = None
        if status != 0:
            say(f"the server stopped with {describe_status(status)}, so it may not have saved everything")
        return status == 0

    def _start(self, version: Version) -> None:
        # It counts as running from here on, so that Ctrl-C stops it.
        self._running = Server(version, self._last)
        try:
            self._running.await_listening()
        except ToolError:
            self._running.process.stop()
            self._running = None
            raise
        self._last = self._running

    def _recover(self, version: Version, plan: str) -> None:
        say(plan)
        try:
            # A newer version may have stored what this one would give up.
            if self._checks_store:
                version.check_store()
            self._start(version)
        except ToolError as error:
            say(str(error))

    def _show_console_link(self, server: Server) -> None:
        address = server.addresses.get("admin_port")
        if not address:
            return
        with contextlib.suppress(OSError, UnicodeError):
            token = server.version.token_file().read_text(encoding="utf-8-sig").strip()
            link = f"http://{address}/console/#token={quote(token, safe='')}"
            if link != self._shown_link:
                self._shown_link = link
                say(f"the admin console is at {link}")
