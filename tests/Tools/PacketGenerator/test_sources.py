import codecs
from pathlib import Path

import pytest

SHOP = """// 상점 패킷
syntax = "proto3";
import "parts/Item.proto"; // 물건
/* 사기 */ message C_BUY { Item item = 1; }
message S_BOUGHT {}
"""
ITEM = """// 물건
syntax = "proto3";
import public "google/protobuf/duration.proto";
message Item { google.protobuf.Duration lasts = 1; }
"""

FORMS = {
    "utf-8": lambda text: text.encode(),
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "two marks": lambda text: codecs.BOM_UTF8 + text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "cp949": lambda text: text.encode("cp949"),
    "shift-jis ending in a backslash": lambda text: text.replace("물건", "表").encode("shift_jis", "ignore"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "crcrlf": lambda text: text.replace("\n", "\r\r\n").encode(),
    "ctrl-z": lambda text: text.encode() + b"\x1a",
    "odd spaces": lambda text: text.replace(" = ", "\u00a0=\u3000").replace("message ", "\u200bmessage ").encode(),
}


def save(form, item=ITEM):
    Path("parts").mkdir(exist_ok=True)
    Path("Shop.proto").write_bytes(FORMS[form](SHOP))
    Path("parts/Item.proto").write_bytes(FORMS[form](item))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_file_and_its_import_gives_the_same_output(project, form):
    save("utf-8")
    project.generate("--messages")
    save(form)
    assert project.run("--output=Handler", "--messages", "--check") == (0, "", "")


@pytest.mark.parametrize("form", FORMS)
def test_an_error_in_an_import_names_its_file_and_line_in_every_form(project, form):
    save(form, item=ITEM.replace("= 1", "= "))
    assert project.error().startswith(f"{Path('parts/Item.proto')}:4:")


def test_what_looks_like_a_comment_or_an_import_in_a_string_is_text(project):
    Path("Shop.proto").write_text(
        """syntax = "proto2"; // import "Gone.proto";
        message C_BUY { optional string url = 1 [default = 'a://b /* import "Gone.proto"; \\' \u00a0']; }
        message S_BOUGHT {} /* end */""",
        encoding="utf-8",
    )
    project.generate("--messages")
    assert "a://b /* import" in Path("Shop.pb.cc").read_text()
    assert project.ids() == ["1000 C_BUY", "1001 S_BOUGHT"]


# The second happens to be valid UTF-8 in CP949.
@pytest.mark.parametrize("word", ["방패", "칼"])
def test_a_string_in_a_legacy_code_page_is_not_guessed_at(project, word):
    text = f'syntax = "proto2"; // 상점\nmessage C_BUY {{ optional string a = 1 [default = "{word}"]; }}'
    Path("Shop.proto").write_bytes(text.encode("cp949"))
    assert "Shop.proto:2: text outside a comment is not UTF-8" in project.error()


def test_imports_are_found_beside_the_file_and_in_given_folders(project):
    save("utf-8")
    Path("공용 폴더").mkdir()
    Path("parts").rename("공용 폴더/parts")
    assert 'Shop.proto:3: "parts/Item.proto" is not in .' in project.error()
    assert len(project.ids("-I", "공용 폴더")) == 2
    listing = project.run("--list-files", "-I공용 폴더").out
    assert listing == "Shop.proto\tShop.proto\nparts/Item.proto\t공용 폴더/parts/Item.proto\n"


def test_under_an_import_folder_files_are_named_and_found_as_by_protoc(project):
    Path("game").mkdir()
    Path("Common.proto").write_text('syntax = "proto3"; message Root {}')
    Path("game/Common.proto").write_text("not the one")
    Path("game/P.proto").write_text('syntax = "proto3"; import "Common.proto"; message C_A { Root root = 1; }')
    project.generate("--path=game/P.proto", "-I.")
    assert '#include "game/P.pb.h"' in Path("Handler.h").read_text()


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('import "../Up.proto";', "Shop.proto:3: cannot import"),
        ('import "/Root.proto";', "Shop.proto:3: cannot import"),
        ('import "Shop.proto";', "recursively imports itself"),
        ('import "google/protobuf/none.proto";', "Shop.proto:3:1: Import"),
        ("message C_BUY { Unknown a = 1; }", 'Shop.proto:3:17: "Unknown" is not defined'),
        ("import “Item.proto”;", "Shop.proto:3: the character '“' (U+201C)"),
        ("message C_사기 {}", "names and quotes must be ASCII"),
        ("message C_BUY { int32 a = 1; reserved 1; }", 'Shop.proto:3: Field "a"'),
        ("/* never closed", "Shop.proto:3:"),
    ],
)
def test_a_faulty_file_is_named_and_leaves_the_outputs_alone(project, line, complaint):
    flags = ("--lock=ids.lock", "--stubs=Handlers.cpp")
    project.generate(*flags)
    Path("Shop.proto").write_text(project.HEAD + line, encoding="utf-8")
    assert complaint in project.error(*flags)


@pytest.mark.parametrize(
    ("flag", "complaint"),
    [
        ("--path=Absent.proto", "Absent.proto: cannot read it"),
        ("--path=.", "cannot read it"),
        ("-Iabsent", "absent: -I needs a folder"),
        ("--protoc=absent-protoc", "cannot run absent-protoc"),
        ("--recv=", "is not the start of a message's name"),
        ("--output=gen/Handler", "--out-dir"),
        ("--messages=Other.proto", "reads only Shop.proto"),
        ("--stubs=Shop.proto", "two roles"),
        ("--output=shop", "is also the package"),
    ],
)
def test_a_bad_flag_names_its_cause(project, flag, complaint):
    assert complaint in project.error(flag)
