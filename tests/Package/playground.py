"""A test player in the console's playground, on a server that `tickroom watch` runs."""

import http.client
import json
import re
from contextlib import closing
from urllib.parse import unquote

from harness import PATIENCE_S, wait_for


class PlaygroundPlayer:
    def __init__(self, watch):
        link = re.search(r"http://127\.0\.0\.1:(\d+)/console/#token=(\S+)", watch.output())
        self.port, self.token = int(link[1]), unquote(link[2])
        self.path = "playground/players/" + self.ask("playground/players", {"name": "Ann"})["key"]
        self.last_event = 0
        self.room = None
        self.join()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.ask(f"{self.path}/quit", {"why": "done"})

    def request(self, path, body=None):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)) as connection:
            method = "GET" if body is None else "POST"
            connection.request(method, path, body and json.dumps(body), {"Authorization": f"Bearer {self.token}"})
            response = connection.getresponse()
            text = response.read().decode()
        assert response.status == 200, text
        return text

    def ask(self, path, body=None):
        return json.loads(self.request(f"/console/api/{path}", body))

    def count(self, counter):
        found = re.search(rf"^tickroom_{counter}_total (\d+)", self.request("/metrics"), re.MULTILINE)
        return int(found[1]) if found else 0

    def sync(self):
        return self.ask(f"{self.path}/sync", {"after": self.last_event})

    def await_event(self, *names):
        """The next line of the playground's log that has one of these names, and that the player did not send."""

        def find():
            return next((it for it in self.sync()["events"] if it["name"] in names and it["kind"] != "sent"), None)

        event = wait_for(find, names[0])
        self.last_event = event["n"]
        return event

    def join(self):
        self.ask(f"{self.path}/join", {"type": "hill"})
        event = self.await_event("joined", "refused")
        assert event["name"] == "joined", event
        self.room = self.sync()["room"]

    def send(self, packet, answer):
        self.ask(f"{self.path}/send", {"packet": packet})
        return self.await_event(answer)["text"]

    def call(self, name):
        self.ask(f"{self.path}/call", {"call": name})
        return self.await_event(name)

    def component(self, name):
        """What the console's inspector shows of the player's avatar."""
        own = self.sync()["id"]
        avatar = next(it for it in self.ask(f"rooms/{self.room}/picture")["players"] if it["id"] == own)["thing"]
        components = self.ask(f"rooms/{self.room}/things/{avatar}")["components"]
        return next(it["values"] for it in components if it["name"] == name)
