"""What the generator writes for clients: C#, and typed state. tests/Clients compiles and runs the results."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from packet_generator.cli import main

OLDER_SCHEMA = Path(__file__).resolve().parents[2] / "Clients/fixtures/schema-1.json"


def generate_state(*flags):
    try:
        return main(["--schema=schema.json", "--output=State", *flags])
    except SystemExit as usage_error:
        return usage_error.code


def test_csharp_has_the_ids_of_the_servers_lock(project):
    project.generate("--lock=Shop.lock", "--start-id=2000")
    lock = Path("Shop.lock").read_text()
    result = project.run_bare(
        "--lang=cs", "--recv=S_", "--send=C_", "--output=Packets", "--lock=Shop.lock", "--namespace=My.Net"
    )
    assert result.status == 0, result.err
    handler = Path("Packets.cs").read_text()
    assert all(text in handler for text in ("namespace My.Net", "PKT_C_BUY = 2000", "On(global::Shop.S_BOUGHT packet)"))
    assert "class C_BUY" in Path("Shop.pb.cs").read_text()
    assert Path("Shop.lock").read_text() == lock


def test_csharp_refuses_flags_that_are_for_cpp(project):
    assert "always writes the messages" in project.error("--lang=cs", "--messages")
    assert "not a C++ name" in project.error("--namespace=My.Net")


@pytest.mark.parametrize(("language", "suffix"), [("cpp", "h"), ("cs", "cs"), ("ts", "ts")])
def test_state_comes_from_what_a_server_prints(project, language, suffix):
    server = [*os.environ.get("TICKROOM_EMULATOR", "").split(), Path(os.environ["TICKROOM_BIN"], "WebGame")]
    printed = subprocess.run([*server, "print-schema"], capture_output=True, check=True).stdout
    schema = json.loads(printed)
    assert {"name": "Fame", "fields": [{"name": "points", "type": "uint64"}]} in schema["components"]
    assert [it["shape"] for it in schema["collections"]] == ["single", "list", "by_text", "by_number"]

    Path("schema.json").write_bytes(printed)
    assert generate_state(f"--lang={language}") == 0
    assert "Tallies" in Path(f"State.{suffix}").read_text()
    # As PowerShell's > saves it.
    Path("schema.json").write_text(printed.decode(), encoding="utf-16", newline="\r\n")
    assert generate_state(f"--lang={language}", "--check") == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("listening on", "schema.json:1:1: this is not JSON"),
        ("[]", "it has no version"),
        ('{"version": 2}', "it has the version 2"),
        ('{"version": 1}', "fails at 'components'"),
        (OLDER_SCHEMA.read_text().replace("int32", "int8"), "fails at 'int8'"),
    ],
)
def test_a_bad_schema_is_named_and_nothing_is_written(project, capsys, text, cause):
    Path("schema.json").write_text(text)
    assert generate_state() == 1
    assert cause in capsys.readouterr().err
    assert not Path("State.h").exists()


def test_a_schema_does_not_go_with_the_flags_for_packets(project, capsys):
    assert generate_state("--lock=Shop.lock") == 2
    assert "--schema goes only with" in capsys.readouterr().err
