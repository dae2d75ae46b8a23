"""Players who keep giving each other coins, wherever their room is, and count the gifts that were acknowledged."""

import itertools
import threading
from contextlib import suppress

from engine_player import EnginePlayer

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
SILENCE_S = 3


class Trader(threading.Thread):
    """`ports` is shared, and lists the servers to try."""

    def __init__(self, wire, index, ports, room):
        super().__init__(daemon=True)
        self.wire, self.index, self.ports, self.room = wire, index, ports, room
        self.player_id = self.port = self.acknowledged = 0
        self.rooms_seen = set()
        self.token = ""
        self.player = None
        self.is_stopping = threading.Event()

    def run(self):
        for attempt in itertools.count(self.index):
            login = {"method": "register", "name": NAMES[self.index], "secret": "correct horse"}
            way = (
                self.ports[attempt % len(self.ports)],
                {"method": "resume", "secret": self.token} if self.token else login,
            )
            with suppress(OSError):
                while way:
                    way = self.play(*way)
            if self.is_stopping.wait(0.1):
                return

    def play(self, port, hello):
        """Until the connection ends. Returns where it is sent, if anywhere."""
        self.player = player = EnginePlayer(self.wire, port, **hello)
        player.socket.settimeout(SILENCE_S)
        is_waiting = False
        with player.socket:
            for name, packet in player.packets():
                if self.is_stopping.is_set():
                    break
                if name == "S_REDIRECT":
                    return packet.server.port, {"method": "ticket", "secret": packet.ticket}
                if name == "S_WELCOME":
                    if not self.token:
                        player.send("C_JOIN", request=1, **self.room)
                    self.player_id, self.token = packet.player_id, packet.resume_token
                elif name == "S_JOINED":
                    self.port = port
                    self.rooms_seen.add(packet.room.id)
                elif name == "S_GIVEN":
                    self.acknowledged += not packet.refusal
                    is_waiting = False
                elif name == "S_SNAPSHOT" and not is_waiting:
                    player.send("C_GIVE", to=NAMES[(self.index + 1) % len(NAMES)], coins=1)
                    is_waiting = True
        return None
