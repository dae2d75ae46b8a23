import re
from pathlib import Path

import pytest

EVERYTHING = ("--out-dir=gen", "--lock=ids.lock", "--stubs=Handlers.cpp", "--messages")
STUBS = Path("Handlers.cpp")


def test_a_second_run_touches_nothing_and_another_folder_gets_the_same_bytes(project):
    project.generate(*EVERYTHING)
    before = project.snapshot()
    project.generate(*EVERYTHING)
    assert project.snapshot() == before

    project.generate(f"--path={Path('Shop.proto').resolve()}", "--out-dir=other")
    assert Path("other/Handler.h").read_bytes() == Path("gen/Handler.h").read_bytes()


def test_typescript_has_the_same_ids_and_encodes_only_what_is_sent(project):
    project.declare("C_BUY", "S_BOUGHT")
    project.generate("--lang=ts")
    ids, _, encoders = Path("Handler.ts").read_text().partition("export const encode")
    assert re.findall(r"(\w+): (\d+),", ids) == [("C_BUY", "1000"), ("S_BOUGHT", "1001")]
    assert re.findall(r"case PacketId\.(\w+)", ids) == ["C_BUY"]
    assert re.findall(r"PacketId\.(\w+)", encoders) == ["S_BOUGHT"]


def test_a_new_field_leaves_the_handler_header_alone(project):
    project.generate()
    before = project.snapshot()[Path("Handler.h")]
    Path("Shop.proto").write_text(project.HEAD + "message C_BUY { int32 count = 1; } message S_BOUGHT {}")
    project.generate()
    assert project.snapshot()[Path("Handler.h")] == before


def test_check_names_each_stale_file_and_writes_none(project):
    assert "ids.lock: out of date" in project.error(*EVERYTHING, "--check")
    project.generate(*EVERYTHING)
    project.generate(*EVERYTHING, "--check")
    project.declare("C_BUY", "S_BOUGHT", "C_SELL")
    named = {Path(line.partition(":")[0]).name for line in project.error(*EVERYTHING, "--check").splitlines()}
    assert named == {"ids.lock", "Handler.h", "Handlers.cpp", "Shop.pb.h", "Shop.pb.cc"}


def test_when_one_output_cannot_be_written_none_is(project):
    Path("gen").write_text("a file in the way")
    assert "cannot write it" in project.error(*EVERYTHING)


def test_only_packets_that_can_hold_a_string_are_searched_for_bad_utf8(project):
    Path("Shop.proto").write_text(
        project.HEAD
        + """message Tree { repeated Tree children = 1; Leaf leaf = 2; }
        message Leaf { map<string, int32> names = 1; }
        message Loop { Loop next = 1; bytes blob = 2; }
        message S_DEEP { Tree tree = 1; }
        message S_PLAIN { Loop loop = 1; }"""
    )
    project.generate()
    searched = re.findall(r"EncodePacket\(PKT_(\w+),.*Strings::(\w+)", Path("Handler.h").read_text())
    assert searched == [("S_DEEP", "Possible"), ("S_PLAIN", "None")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_stubs_are_appended_in_the_files_own_form(project, encoding):
    written = "// 사기\r\nvoid Handler :: Handle_C_BUY (\r\n    Session&, const C_BUY& /*packet*/) try { Buy(); }"
    STUBS.write_bytes(written.encode(encoding))
    project.declare("C_BUY", "C_BUY_MORE", "S_BOUGHT")
    project.generate(f"--stubs={STUBS}")
    project.generate(f"--stubs={STUBS}")

    assert STUBS.read_bytes().startswith(written.encode(encoding))
    text = STUBS.read_bytes().decode(encoding)
    assert re.findall(r"Handle_\w+", text) == ["Handle_C_BUY", "Handle_C_BUY_MORE"]
    assert text.count("\n") == text.count("\r\n")


@pytest.mark.parametrize(
    "mention",
    [
        "// void Handler::Handle_C_BUY(S& s, P& p) {}",
        "/* void Handler::Handle_C_BUY(S& s, P& p) {} */",
        'auto text = R"x(\nvoid Handler::Handle_C_BUY(S& s, P& p) {})x";',
        "#if 0\nvoid Handler::Handle_C_BUY(S& s, P& p) {}\n#endif",
        "bool Handle_C_BUY(S& s, P& p) {} void Other::Handle_C_BUY(S& s, P& p) {}",
        "void Replay() { if (Handler::Handle_C_BUY(s, p); done) {} }",
    ],
)
def test_a_mention_is_not_a_handler(project, mention):
    STUBS.write_text(mention + "\n")
    project.generate(f"--stubs={STUBS}")
    assert "Handler::Handle_C_BUY(" in STUBS.read_text().removeprefix(mention)


@pytest.mark.parametrize(
    "handler",
    [
        "auto Handler::Handle_C_BUY(S& s, P& p) -> void {}",
        "void game::Handler::Handle_C_BUY(S& s __attribute__((unused)), P& p) {}",
        "// 表\nvoid Handler::Handle_C_BUY(S& s, P& p) {}",
    ],
)
def test_a_handler_is_recognised_however_it_is_written(project, handler):
    STUBS.write_bytes(handler.encode("shift_jis"))
    project.generate(f"--stubs={STUBS}")
    assert STUBS.read_bytes() == handler.encode("shift_jis")


def test_a_header_from_elsewhere_is_set_aside_and_a_read_only_one_is_refused(project):
    Path("Handler.h").write_text("// by hand")
    Path("Handler.h").chmod(0o444)
    assert "Handler.h: cannot write it: it is read-only" in project.error()
    Path("Handler.h").chmod(0o644)
    project.generate()
    project.generate("--start-id=5")
    assert Path("Handler.h.bak").read_text() == "// by hand"


def test_a_handler_in_another_file_needs_no_stub(project):
    Path("Buying.cpp").write_text("void Handler::Handle_C_BUY(S& s, P& p) {}")
    project.declare("C_BUY", "C_SELL")
    project.generate(f"--stubs={STUBS}", "--stubs=Buying.cpp")
    assert re.findall(r"Handle_\w+", STUBS.read_text()) == ["Handle_C_SELL"]


def test_a_template_replaces_only_its_namesake(project):
    Path("own").mkdir()
    assert "--templates needs a folder with one of" in project.error("--templates=own")

    template = "{{ output }}:{% for packet in sent %} {{ packet.name }}={{ packet.id }}{% endfor %}"
    Path("own/handler.h.j2").write_text(template, encoding="utf-16")
    project.generate("--templates=own", f"--stubs={STUBS}")
    assert Path("Handler.h").read_text() == "Handler: S_BOUGHT=1001"
    assert "Handle_C_BUY" in STUBS.read_text()


@pytest.mark.parametrize("fault", ["{{ pakets }}", "{% for %}", "{{ 1 / 0 }}"])
def test_a_fault_in_a_template_is_named_with_its_line(project, fault):
    Path("own").mkdir()
    Path("own/handler.h.j2").write_text(f"first\n{fault}\n")
    assert project.error("--templates=own").startswith(f"{Path('own/handler.h.j2')}:2: ")
