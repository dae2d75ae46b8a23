import os

import pytest
from harness import BACKENDS, run, wait_for
from platforms import STOP_SIGNALS, needs_prlimit


@pytest.fixture(params=BACKENDS)
def backend(request, tmp_path):
    """Skips a back end that this machine forbids, except under CI."""
    (tmp_path / "file").touch()
    probe = run("GameServer", "--backend", request.param, "--port", 0, "--data-dir", "file", cwd=tmp_path)
    if "is not available" in probe.stderr and not os.environ.get("CI"):
        pytest.skip(probe.stderr)
    return request.param


def test_two_players_meet_move_and_part(start_server, join, backend):
    server = start_server("--backend", backend, "--io-threads", 2)
    first = join(server)
    own = first.next("S2C_ENTER_GAME").player.pos_info
    second = join(server)
    assert [player.pos_info for player in second.next("S2C_SPAWN").players] == [own]

    own.x += 30
    first.send("C2S_MOVE", info=own)
    assert second.next("S2C_MOVE").info == own

    first.socket.close()
    assert second.next("S2C_DESPAWN").object_ids == [own.object_id]
    server.stop()
    assert f"backend {backend}" in server.log()


@pytest.mark.parametrize("how", STOP_SIGNALS)
def test_a_signal_closes_sessions_and_completes_the_logs(start_server, join, how):
    server = start_server()
    player = join(server)
    player.send("C2S_CHAT", msg="마지막 말")
    player.next("S2C_CHAT", lambda line: "마지막 말" in line.msg)

    server.process.send_signal(how)
    assert [packet.msg for _, packet in player.packets()] == ["The server is shutting down."]
    player.socket.close()
    server.stop(how)

    [chat] = (server.folder / "자료" / "chat").iterdir()
    assert chat.read_text(encoding="utf-8").endswith("\tplaza-1\tGuest1\t마지막 말\n")
    assert {path.name for path in server.folder.iterdir()} == {"log", "자료"}
    assert server.log().count("listening on") == 1
    assert "closes.shutdown=1" in server.log()


def test_clients_that_never_read_are_closed_and_the_others_notice_nothing(start_server, join, backend):
    deaf = 200
    server = start_server(
        *("--backend", backend, "--plaza-capacity", deaf + 1, "--tick-rate", 100, "--max-queued-bytes", 200_000),
        *("--max-chat-length", 10_000, "--max-chat-per-second", 0, "--max-room-chat-bytes-per-second", 10**8),
    )
    talker = join(server)
    talker.next("S2C_ENTER_GAME")
    for _ in range(deaf):
        join(server, receive_buffer_bytes=2048)
    for _ in range(deaf):
        talker.next("S2C_SPAWN")

    despawned = 0
    for number in range(400):
        text = f"{number:>10000}"
        talker.send("C2S_CHAT", msg=text)
        for name, packet in talker.packets():
            despawned += name == "S2C_DESPAWN"
            if name == "S2C_CHAT" and packet.playerId:
                break
        assert packet.msg.endswith(text)
        if despawned == deaf:
            break

    assert despawned == deaf
    talker.socket.close()
    server.stop()
    assert f"closes.send_queue_full={deaf} " in server.log()


@needs_prlimit
def test_chat_that_cannot_be_written_waits_until_it_can(start_server, join):
    import resource

    server = start_server("--log-level", "error")
    [chat] = (server.folder / "자료" / "chat").iterdir()
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (500, resource.RLIM_INFINITY))
    player = join(server)
    player.send("C2S_CHAT", msg="x" * 900)
    server.wait_until_logged("will retry")

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    wait_for(lambda: chat.read_text(encoding="utf-8").endswith("\t" + "x" * 900 + "\n"), "the whole line")


def test_what_cannot_start_says_why_in_one_line(start_server, tmp_path):
    taken = start_server().port
    (tmp_path / "typo.toml").write_text("prot = 1\n")
    for flags, cause in [
        (["--port", taken], f"127.0.0.1:{taken}"),
        (["--config", "typo.toml"], "typo.toml:1: unknown key 'prot'"),
        (["--workers", "many"], "--workers must be"),
        (["--backend", "uring" if BACKENDS == ["iocp"] else "iocp"], "is not available"),
        (["--port", 0, "--data-dir", "typo.toml"], "cannot create the folder"),
    ]:
        result = run("GameServer", *flags, cwd=tmp_path)
        [line] = result.stderr.splitlines()
        assert (result.returncode, result.stdout) == (1, "")
        assert cause in line
    assert not (tmp_path / "data").exists()
