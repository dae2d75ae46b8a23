"""The console's data and the command `replay`, on real servers. The page has its own tests, in a browser."""

import http.client
import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from harness import PATIENCE_S, run, wait_for

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


class Console:
    def __init__(self, server):
        self.server = server
        self.token = (server.data / "admin.token").read_text(encoding="utf-8").strip()

    def ask(self, path, body=None):
        status, text = self.server.admin(f"/console/api/{path}", body, {"Authorization": f"Bearer {self.token}"})
        return status, json.loads(text)

    def get(self, path, body=None):
        status, answer = self.ask(path, body)
        assert status == 200, answer
        return answer

    def enter(self, room_type, name="Ann"):
        """Returns the test player's path, and its room's."""
        player = "playground/players/" + self.get("playground/players", {"name": name})["key"]
        self.get(f"{player}/join", {"type": room_type})
        return player, "rooms/" + wait_for(lambda: self.sync(player)["room"], "the test player to join")

    def sync(self, player, **steering):
        return self.get(f"{player}/sync", {"after": 0, **steering})

    def wait_for_event(self, player, kind):
        return wait_for(lambda: [it for it in self.sync(player)["events"] if it["kind"] == kind], kind)[0]

    def wind(self, replay, tick):
        def arrive():
            picture = self.get(f"{replay}/picture?tick={tick}")
            return picture if picture["tick"] == tick else None

        return wait_for(arrive, f"tick {tick}")


@pytest.fixture
def assets(tmp_path):
    # The console passes this path on to the process that plays a replay. Wine lacks the call that copy2 makes.
    return shutil.copytree(EXAMPLES / "starter/assets", tmp_path / "자산 of 'hill'", copy_function=shutil.copyfile)


@pytest.fixture
def start_hill(start_server, assets):
    return lambda *flags: Console(start_server("--assets-dir", assets, *flags, program="ConsoleHill"))


def values_of(thing, name):
    return next(it["values"] for it in thing["components"] if it["name"] == name)


def record_a_walk(console):
    """Returns the replay's path in the console, a tick that it has, and the player's thing as it was live then."""
    player, room = console.enter("hill")
    start = next(it for it in console.get(f"{room}/picture")["things"] if it[1].startswith("Ann"))

    def walk():
        console.sync(player, move_x=1)
        picture = console.get(f"{room}/picture")
        thing = next(it for it in picture["things"] if it[0] == start[0])
        return (picture["tick"], thing) if thing[3] != start[3] and picture["tick"] > 20 else None

    tick, thing = wait_for(walk, "the player to walk")
    console.get(f"{player}/quit", {"why": "done"})
    replay = "replays/" + console.get("replays")["replays"][0]["name"]
    wait_for(lambda: "closed" in console.server.log().partition("opened")[2], "the room to close")
    wait_for(lambda: console.get(f"{replay}/picture")["replay"]["last_tick"] >= tick, "the replay to be written")
    return replay, tick, thing


def test_the_page_needs_no_token_and_its_data_does_even_on_loopback(start_hill):
    server = start_hill().server
    with closing(http.client.HTTPConnection("127.0.0.1", server.admin_port(), timeout=PATIENCE_S)) as connection:
        connection.request("GET", "/console/")
        page = connection.getresponse()
        assert (page.status, page.getheader("Content-Type")) == (200, "text/html; charset=utf-8")
        assert "default-src 'self'" in page.getheader("Content-Security-Policy")
    assert server.admin("/")[0] == 302
    for path in ("overview", "players", "rooms", "replays", "playground", "nothing"):
        assert server.admin(f"/console/api/{path}")[0] == 401


def test_a_bad_request_is_told_why(start_hill):
    console = start_hill("--record")
    player, room = console.enter("hill")
    (console.server.data / "outside.replay").write_bytes(b"TRRP")
    (console.server.data / "replays/text.replay").write_bytes(b"hello, world")
    for path, body, status, cause in [
        ("nothing", None, 404, "no such route"),
        ("rooms/nowhere/picture", None, 404, "no room with that id"),
        (f"{room}/picture?player=Ann", None, 400, "'player' must be a whole number"),
        (f"{room}/things/banana", None, 404, "no such object"),
        ("replays/..%5Coutside.replay/picture", None, 404, "no such replay"),
        ("replays/..%2Foutside.replay/picture", None, 404, "no such route"),
        ("replays/text.replay/picture", None, 500, "not a replay"),
        ("playground/players/1/sync", {"after": 0}, 404, "has gone"),
        (f"{player}/send", {"packet": "S_BANKED"}, 404, "takes no packet S_BANKED"),
        (f"{player}/send", {"packet": "C_BANK", "fields": {"amount": 1}}, 400, "amount"),
        (f"{player}/sync", {"move_x": "left"}, 400, "must be number"),
        (f"{player}/sync", json.loads("[" * 100 + "]" * 100), 400, "too deeply"),
    ]:
        got, answer = console.ask(path, body)
        assert (got, cause in answer["error"]) == (status, True), (path, answer)


def test_the_playground_gets_in_where_no_guest_and_no_clear_text_does(start_server, certificate):
    locked = ["--no-guests", "--tls-cert-file", certificate[0], "--tls-key-file", certificate[1]]
    console = Console(start_server("--assets-dir", EXAMPLES / "rpg/assets", *locked, program="RpgServer"))
    forms = console.get("playground")
    assert [it["name"] for it in forms["room_types"]] == ["town"]
    assert forms["messages"]["rpg.Goods"] == [{"name": "items", "type": "int", "repeated": False, "key": "string"}]

    player, room = console.enter("town")
    console.get(f"{player}/call", {"call": "rpg.Shop/Buy", "fields": {"item": "potion", "count": 2}})
    assert console.wait_for_event(player, "reply")["name"] == "rpg.Shop/Buy"
    hero = console.get(f"{room}/things/" + console.get(f"{room}/picture")["players"][0]["thing"])
    assert next(iter(values_of(hero, "Bag").values()))["potion"] == 2
    console.get(f"{player}/call", {"call": "rpg.Shop/Buy", "fields": {"item": "moon", "count": 1}})
    assert console.wait_for_event(player, "error")["text"] == "that is not for sale"


def test_a_room_with_only_a_test_player_outlives_a_restart(start_hill):
    first = start_hill()
    _, room = first.enter("hill")
    first.server.stop()
    second = start_hill("--data-dir", first.server.data)
    assert [player["name"] for player in second.get(f"{room}/picture")["players"]] == ["Ann#1"]


def test_a_replay_shows_what_the_room_showed_at_that_tick_also_after_going_back(start_hill):
    console = start_hill("--record")
    replay, tick, thing = record_a_walk(console)
    for _ in range(2):
        assert thing in console.wind(replay, tick)["things"]
        assert thing not in console.wind(replay, 1)["things"]
    values = values_of(console.get(f"{replay}/things/{thing[0]}?tick={tick}"), "tickroom.Transform")
    assert values["position"]["x"] == pytest.approx(thing[3], abs=0.001)
    assert console.get(f"{replay}/picture?tick=1000000")["replay"]["differs_at"] is None
    console.server.stop()


def test_the_command_stops_at_a_tick_dumps_it_and_names_what_differs(start_hill, assets):
    console = start_hill("--record")
    _, tick, thing = record_a_walk(console)
    console.server.stop()
    (file,) = console.server.data.glob("replays/*.replay")

    def replay(*flags):
        return run("ConsoleHill", "replay", file, "--assets-dir", assets, *flags)

    dumped = replay("--until", tick, "--dump")
    assert (dumped.returncode, f"played {tick} ticks" in dumped.stderr) == (0, True)
    scene = json.loads(dumped.stdout)
    avatar = next(it for it in scene["objects"] if it["id"] == thing[0])
    assert scene["tick"] == tick
    assert values_of(avatar, "tickroom.Transform")["position"]["x"] == pytest.approx(thing[3], abs=0.001)
    assert "it ends with tick" in replay("--until", 1_000_000).stderr
    assert replay("--until", -1).returncode == 1

    level = assets / "hill.tmx"
    level.write_text(level.read_text(encoding="utf-8").replace('width="240"', 'width="242"', 1), encoding="utf-8")
    changed = replay()
    assert changed.returncode == 1
    assert "tick 20 differs" in changed.stdout
    assert "differs in tickroom.BoxCollider" in changed.stdout
