"""The code in docs/porting.md and docs/server-core.md is code that the build compiles."""

import re
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def without_layout(code):
    return " ".join(code.split())


def blocks_of(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def without_comments(code):
    return without_layout(re.sub(r"//.*", "", code))


def test_the_chat_page_shows_the_packets_that_its_cpp_is_compiled_with():
    [shown] = blocks_of("server-core.md", "proto")
    compiled = (ROOT / "examples" / "chat" / "Chat.proto").read_text(encoding="utf-8")
    assert without_comments(shown) == without_comments(compiled)


def test_each_cpp_block_is_part_of_the_ported_project():
    blocks = blocks_of("porting.md", "cpp")
    files = [path for path in (HERE / "tavern").rglob("*") if path.suffix in (".h", ".cpp")]
    sources = [without_layout(path.read_text(encoding="utf-8")) for path in files]
    assert blocks
    assert [block for block in blocks if not any(without_layout(block) in source for source in sources)] == []
