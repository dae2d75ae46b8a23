"""What every client must do. A subclass gives the fixtures `driver_command` and `how`, the way to connect."""

import contextlib
import math
import os

import pytest
from drivers import Relay
from harness import wait_for
from members import wait_until_met
from vectors import MockServer, await_answer, play_vector, read_vectors

VECTORS = read_vectors()
NOT_FOUND, DENIED, CONNECTION_LOST = 3, 6, 9
# Requests of tests/Tools/WebClient/WebGame.proto.
WORDS = "0a03ec9588"
FIVE_BILLION_GOLD = "0880e497d012"
TWO_STACKS_A_TALLY_AND_A_NOTE = "1002" "1a080a0477696e731003" "2206080e12026869"  # fmt: skip


def port_of(server, how):
    return server.http_port() if how == "ws" else server.port


def enter(driver, how, port, room="town", name="Ann"):
    """Returns the room's id and the player's own thing."""
    driver.do("connect", how, port, name)
    driver.do("join", room)
    driver.hear("welcome")
    return settle(driver, how)


def settle(driver, how):
    room_id, _ = driver.hear("joined")
    own = wait_for(lambda: driver.status().own, "the first snapshot")
    wait_for(lambda: driver.status().is_on_udp == (how == "udp"), "the lane to open")
    return room_id, own


def spot_on_server(driver, thing):
    return [float(driver.ask("read", thing, "Object", axis)[0]) for axis in "xy"]


def walk(driver, own, way=1):
    """Until the server has moved the player, and the picture has come to rest where the server has them."""
    start = spot_on_server(driver, own)
    driver.do("steer", way, 0)
    wait_for(lambda: math.dist(spot_on_server(driver, own), start) > 50, "the player to move")
    driver.do("steer", 0, 0)
    wait_for(lambda: math.dist(map(float, driver.ask("place", own)), spot_on_server(driver, own)) < 1, "them to rest")


class Scenarios:
    has_typed_state = True

    def test_the_byte_vectors(self, start_driver, how):
        for name, steps in VECTORS.items():
            if how == "udp" or not name.startswith("udp"):
                print(name)
                driver = start_driver()
                with contextlib.closing(MockServer(how)) as server:
                    play_vector(steps, how, driver, server)
                driver.stop()

    def test_join(self, start_server, start_driver, how):
        port = port_of(start_server(), how)
        ann, bob = start_driver(), start_driver()
        room, own = enter(ann, how, port)
        assert ann.hear(f"entered {own}") == ["Hero"]
        assert enter(bob, how, port, name="밥")[0] == room
        wait_for(lambda: bob.ask("read", own, "Avatar", "name")[-1].startswith("Ann"), "Bob to see Ann")
        bob.do("say", "안녕")
        speaker, text = ann.hear("chat")
        assert (speaker[0], text) == ("밥", "안녕")
        ann.do("join", "nowhere")
        ann.hear(f"refused {NOT_FOUND}")

    def test_move(self, start_server, start_driver, how):
        driver = start_driver()
        _, own = enter(driver, how, port_of(start_server(), how))

        # It may take several tries on a machine so busy that the server drops inputs.
        def dashes_as_predicted():
            walk(driver, own, -1)
            start = spot_on_server(driver, own)
            driver.status()
            driver.do("dash")
            return driver.play_ticks(12) < 0.5 and math.dist(spot_on_server(driver, own), start) > 100

        wait_for(dashes_as_predicted, "a dash without a correction")

    def test_call(self, start_server, start_driver, how):
        port = port_of(start_server(program="WebGame"), how)
        ann, bob = start_driver(), start_driver()
        _, own = enter(ann, how, port, "vault")
        ann.do("call", "web.Desk/Echo", WORDS)
        assert ann.hear("reply") == [WORDS]
        ann.do("call", "web.Desk/Refuse", WORDS)
        assert ann.hear("refused") == [str(DENIED), "안"]
        ann.do("call", "web.Vault/SetGold", FIVE_BILLION_GOLD)
        ann.do("call", "web.Vault/Pack", TWO_STACKS_A_TALLY_AND_A_NOTE)
        assert [ann.hear("reply"), ann.hear("reply")] == [[FIVE_BILLION_GOLD], ["-"]]

        # A reply follows the state that it has changed.
        assert ann.ask("read", own, "Purse", "gold")[1] == "5000000000"
        assert ann.ask("row", own, "Stacks", 1, "count")[1] == str(1 << 30)
        if self.has_typed_state:
            # Its schema is an older one: it has a component and a field that this server lacks, and lacks some.
            await_answer(ann, ["typed", own], f"0 0 5000000000 5000000000 {1 << 30} 3 hi".split())

        bob.do("connect", how, port, "Bob")
        ann.do("invite", *bob.hear("welcome"))
        assert bob.hear("party") == ["0", "1"]

    def test_lose_packets(self, start_server, start_driver, how):
        driver = start_driver()
        with contextlib.closing(Relay(port_of(start_server(), how))) as relay:
            room, own = enter(driver, how, relay.port)
            relay.loss = 0.15
            walk(driver, own)
            relay.loss = 1
            wait_for(lambda: not driver.status().is_on_udp, "play to go back to the session")
            walk(driver, own, -1)

            relay.loss = 0
            relay.cut()
            driver.hear("reconnecting")
            driver.hear("welcome")
            assert settle(driver, how) == (room, own)
            walk(driver, own)

    def test_restart(self, start_server, start_driver, how):
        server, driver = start_server(), start_driver()
        room, _ = enter(driver, how, port_of(server, how))
        same = ("--port", server.port, "--http-port", server.http_port(), "--data-dir", server.data)
        server.stop()
        driver.hear("reconnecting")
        start_server(*same)
        driver.hear("welcome")
        room_now, own = settle(driver, how)
        assert room_now == room
        walk(driver, own)

    @pytest.mark.skipif(os.environ.get("TICKROOM_CLUSTER") != "ON", reason="this build has no cluster")
    def test_redirect(self, start_member, start_driver, how):
        first = start_member()
        ann, bob = start_driver(), start_driver()
        room, _ = enter(ann, how, port_of(first, how))
        second = start_member()
        wait_until_met([first, second])
        bob.do("connect", how, port_of(second, how), "Bob")
        bob.do("join-id", room)
        bob.hear("welcome")
        room_now, own = settle(bob, how)
        assert room_now == room
        walk(bob, own)
        assert "Bob" in first.admin("/players")[1]
        assert not [line for line in bob.unheard if line.startswith(("welcome", "reconnecting"))]

    def test_tls(self, start_server, start_driver, how, certificate, other_certificate):
        port = port_of(start_server("--tls-cert-file", certificate[0], "--tls-key-file", certificate[1]), how)
        driver = start_driver()
        driver.do("connect", how, port, "Ann", other_certificate[0])
        driver.hear(f"disconnected {CONNECTION_LOST}")
        driver.do("connect", how, port, "Ann", certificate[0])
        driver.do("join", "town")
        walk(driver, settle(driver, how)[1])
