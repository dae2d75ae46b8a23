"""What the tool itself tells its user."""

import contextlib
import sys


class ToolError(Exception):
    """A failure whose text is all that the user needs to see."""


def show(data: bytes) -> None:
    """In one write, since two threads print. A terminal that has closed must not keep the server from being stopped."""
    with contextlib.suppress(OSError):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()


def say(text: str) -> None:
    """The prefix sets the line apart from those of the compiler and the server."""
    show(f"tickroom: {text}\n".encode(errors="replace"))
