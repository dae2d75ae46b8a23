import random
import shutil
from pathlib import Path

import pytest

LOCK = Path("ids.lock")
LOCKED = f"--lock={LOCK}"


def test_packets_count_up_in_file_order_and_others_take_no_id(project):
    Path("More.proto").write_text('syntax = "proto3"; message C_IMPORTED {}')
    Path("Shop.proto").write_text(
        project.HEAD
        + """import "More.proto";
        // message C_LINE {}
        message S_Offer { message C_NESTED {} } /* message C_BLOCK {} */ message Price {}
        enum C_KIND { NONE = 0; }
        message
            C_BUY{}"""
    )
    assert project.ids() == ["1000 S_Offer", "1001 C_BUY"]
    assert project.ids("--recv=S_", "--send=C_") == project.ids()
    assert project.ids("--start-id=2000") == ["2000 S_Offer", "2001 C_BUY"]
    assert set(project.snapshot()) == {Path("Shop.proto"), Path("More.proto")}


def test_the_longer_prefix_decides_and_a_shared_one_goes_both_ways(project):
    project.declare("C_A", "C_ECHO_B", "X_C", "S_D")
    project.generate("--recv=C_, X_", "--send=S_,X_,C_ECHO_")
    header = Path("Handler.h").read_text()
    names = ["C_A", "C_ECHO_B", "X_C", "S_D"]
    assert [name for name in names if f"void Handle_{name}(" in header] == ["C_A", "X_C"]
    assert [name for name in names if f"MakeSendBuffer(const ::shop::{name}&" in header] == ["C_ECHO_B", "X_C", "S_D"]


def test_no_packet_is_an_error_that_lists_the_prefixes(project):
    project.declare("REQ_A", "REQ_B", "Ack_A", "Plain")
    assert "the prefixes found are Ack_, REQ_" in project.error(LOCKED)


def test_a_game_and_the_engine_keep_to_their_ranges(project):
    assert project.ids("--start-id=59998")[-1] == "59999 S_BOUGHT"
    assert "Shop.proto:4: S_BOUGHT would have id 60000" in project.error("--start-id=59999", LOCKED)
    assert "id -1" in project.error("--start-id=-1")

    Path("Shop.proto").write_text('syntax = "proto3"; package tickroom.net; message C_A {}')
    assert project.ids("--start-id=60000") == ["60000 C_A"]
    assert "60000 to 64999" in project.error()


def test_a_lock_adopts_the_ids_that_a_project_has(project):
    assert project.ids(LOCKED) == project.ids() == ["1000 C_BUY", "1001 S_BOUGHT"]
    assert LOCK.read_text().endswith("version 1\n1000 C_BUY\n1001 S_BOUGHT\n")


def test_inserting_reordering_and_deleting_move_no_id(project):
    project.ids(LOCKED)
    project.declare("C_SELL", "S_BOUGHT", "C_BUY")
    assert project.ids(LOCKED) == ["1000 C_BUY", "1001 S_BOUGHT", "1002 C_SELL"]
    project.declare("S_BOUGHT", "C_BUY")
    project.ids(LOCKED)
    project.declare("S_SOLD", "S_BOUGHT")
    assert project.ids(LOCKED) == ["1001 S_BOUGHT", "1003 S_SOLD"]
    assert LOCK.read_text().endswith("1000 C_BUY retired\n1001 S_BOUGHT\n1002 C_SELL retired\n1003 S_SOLD\n")


def test_through_random_edits_a_name_and_an_id_belong_together_for_good(project):
    chance = random.Random(3)
    names = [f"{prefix}P{number}" for prefix in ("C_", "S_") for number in range(8)]
    ever = set()
    for _ in range(30):
        project.declare(*chance.sample(names, chance.randint(1, 8)), "C_ALWAYS")
        ever |= {tuple(line.split()) for line in project.ids(LOCKED)}
    assert len(ever) == len({number for number, _ in ever}) == len({name for _, name in ever})


def test_a_mistyped_prefix_creates_no_lock(project):
    assert "no message starts with SC_, while some start with S_" in project.error(LOCKED, "--send=SC_")


def test_a_run_with_fewer_prefixes_retires_nothing(project):
    project.declare("C_BUY", "G_RELAY", "S_BOUGHT")
    project.ids(LOCKED, "--recv=C_,G_")
    before = project.snapshot()
    assert project.ids(LOCKED) == ["1000 C_BUY", "1002 S_BOUGHT"]
    assert project.snapshot() == before


def test_a_start_id_moves_nothing_that_is_locked(project):
    project.ids(LOCKED, "--start-id=10")
    project.declare("C_BUY", "S_BOUGHT", "C_A")
    assert project.ids(LOCKED)[-1] == "12 C_A"
    project.declare("C_BUY", "C_B")
    assert project.ids(LOCKED, "--start-id=500") == ["10 C_BUY", "500 C_B"]


def test_a_lock_of_version_1_is_read(project):
    shutil.copy(Path(__file__).with_name("fixtures") / "version-1.lock", LOCK)
    project.declare("C_BUY", "S_BOUGHT", "C_NEW")
    assert project.ids(LOCKED) == ["1000 S_BOUGHT", "1002 C_BUY", "1003 C_NEW"]


def test_a_lock_keeps_its_comments_and_line_ends(project):
    LOCK.write_bytes("\ufeffversion 1\r\n\r\n# 상점\r\n 7\tC_BUY  # since 1.2\r\n8 S_BOUGHT".encode())
    assert project.run("--list", "--check", LOCKED).status == 0
    project.declare("S_BOUGHT", "C_SELL")
    project.ids(LOCKED)
    expected = "version 1\r\n\r\n# 상점\r\n7 C_BUY retired # since 1.2\r\n8 S_BOUGHT\r\n9 C_SELL\r\n"
    assert LOCK.read_bytes() == expected.encode()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("version 1\n1000 C_BUY\n1000 S_BOUGHT\n", ":3: duplicate id 1000: C_BUY has it on line 2"),
        ("version 1\n1000 C_OLD retired\n1000 C_BUY\n", ":3: duplicate id 1000"),
        ("version 1\n1000 C_BUY\n1001 C_BUY\n", ":3: duplicate name C_BUY"),
        ("version 1\n<<<<<<< HEAD\n1000 C_BUY\n=======\n1000 C_SELL\n>>>>>>> sell\n", ":2: a merge marker"),
        ("", ":1: the lock is empty"),
        ("version 1\n1000 C_OTHER\n1001 S_OTHER\n", ":1: none of this lock's packets"),
        ("version 2\n", ":1: the lock has version 2"),
        ("# ids\n1000 C_BUY\n", ":2: not a packet id lock"),
        ("version 1\nC_BUY 1000\n", ":2: expected 'ID NAME'"),
        ("version 1\n65536 C_BUY\n", ":2: expected 'ID NAME'"),
    ],
)
def test_a_damaged_lock_is_refused(project, text, complaint):
    LOCK.write_text(text)
    assert f"{LOCK}{complaint}" in project.error(LOCKED)
