"""Reads the commands and the edits of docs/tutorial.md, so that a test can follow the page itself.

Each fenced block of the page is either shell commands or an edit. The sentence before an edit says where it goes, in
one of the forms of EDIT_SENTENCES.
"""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs/tutorial.md"
EDIT_SENTENCES = [
    r"In `(?P<file>[^`]+)`, add this (?P<how>above|below) `(?P<anchor>[^`]+)`:$",
    r"In `(?P<file>[^`]+)`, (?P<how>replace) `(?P<anchor>[^`]+)` with:$",
    r"At the (?P<how>end) of `(?P<file>[^`]+)`, add:$",
]


@dataclass
class Edit:
    file: str
    how: str
    code: str
    anchor: str = ""

    def apply(self, game):
        path = game / self.file
        path.write_text(self.edited(path.read_text(encoding="utf-8")), encoding="utf-8")

    def edited(self, text):
        if self.how == "end":
            return f"{text}\n{self.code}"
        assert text.count(self.anchor) == 1, f"a reader must find '{self.anchor}' exactly once in {self.file}"
        if self.how == "replace":
            return text.replace(self.anchor, self.code.strip())
        line = next(line for line in text.splitlines(keepends=True) if self.anchor in line)
        return text.replace(line, self.code + line if self.how == "above" else line + self.code)


@dataclass
class Step:
    """A section of the page. Its edits come before its commands, except in the section that makes the game."""

    edits: list[Edit] = field(default_factory=list)
    commands: list[list[str]] = field(default_factory=list)


def read_edit(prose, code):
    for sentence in EDIT_SENTENCES:
        if found := re.search(sentence, " ".join(prose.split())):
            return Edit(code=code, **found.groupdict())
    raise AssertionError(f"the tutorial does not say where this goes:\n{code}")


def read_steps(folder, name):
    """The steps by heading, for a reader who calls the folder otherwise than `hill`, and so gets that name in code."""
    text = PAGE.read_text(encoding="utf-8")
    text = re.sub(r"^(tickroom new|cd) hill$", rf"\1 {shlex.quote(folder)}", text, flags=re.MULTILINE)
    for old, new in {"Hill": name, "HILL": name.upper(), "hill_game": f"{name.lower()}_game"}.items():
        text = text.replace(old, new)

    steps = {}
    for section in text.split("\n## ")[1:]:
        step = Step()
        for prose, language, code in re.findall(r"(.*?)^```(\w+)\n(.*?)^```", section, re.DOTALL | re.MULTILINE):
            if language == "sh":
                step.commands += map(shlex.split, code.splitlines())
            else:
                step.edits.append(read_edit(prose, code))
        if step.edits or step.commands:
            steps[section.partition("\n")[0]] = step
    return steps
