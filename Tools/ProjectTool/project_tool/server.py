"""One run of a game's server."""

import re
import threading
import time

from project_tool.messages import ToolError, show
from project_tool.processes import Child, describe_status
from project_tool.version import Version

# Baking a large level takes its time.
START_PATIENCE_S = 300
START_POLL_S = 0.01
# For each port's setting, the line in which the server tells the address that it has taken.
ADDRESS_LINES = {
    "port": re.compile(r"^listening on (\S+:\d+)"),
    "admin_port": re.compile(r"^admin at http://(\S+:\d+)/"),
    "http_port": re.compile(r"(?:play at https?://|WebSocket at )(\S+?:\d+)[/;]"),
}


class Server:
    def __init__(self, version: Version, earlier: "Server | None") -> None:
        """Starts it. It keeps any port that the system chose for the earlier one, so that clients find it."""
        self.version = version
        self.addresses: dict[str, str] = {}
        self._is_listening = threading.Event()
        self._started_at = time.monotonic()
        self._kept_ports = earlier.chosen_ports(version) if earlier else {}
        flags = [f"--{setting.replace('_', '-')}={port}" for setting, port in self._kept_ports.items()]
        self.process = Child([version.program, *version.flags, *flags], version.game, self._on_line)

    def await_listening(self) -> None:
        while not self._is_listening.wait(START_POLL_S):
            status = self.process.status()
            if status is not None:
                raise ToolError(f"the server did not start: it ended with {describe_status(status)}")
            if self.age_s() > START_PATIENCE_S:
                raise ToolError(f"the server did not start within {START_PATIENCE_S} s")

    def age_s(self) -> float:
        return time.monotonic() - self._started_at

    def chosen_ports(self, successor: Version) -> dict[str, str]:
        """Those that a successor should keep. It keeps none if the user has changed the game's port."""
        if successor.settings["port"] != self.version.settings["port"]:
            return {}
        taken = {setting: address.rpartition(":")[2] for setting, address in dict(self.addresses).items()}
        ports = self._kept_ports | taken
        return {setting: port for setting, port in ports.items() if successor.settings[setting] in (0, "auto")}

    def _on_line(self, line: bytes) -> None:
        show(line)
        text = line.decode(errors="replace")
        for setting, pattern in ADDRESS_LINES.items():
            if setting not in self.addresses and (found := pattern.search(text)):
                self.addresses[setting] = found[1]
        if "port" in self.addresses:
            self._is_listening.set()
