"""Turns the name of a folder into names that C++, CMake and Protobuf accept."""

import re
import unicodedata
from dataclasses import dataclass

# Longer names would take a build's paths past what Windows allows.
MAX_LETTERS = 32
# With "Server" or "Bots" behind them, these would be targets of Tickroom itself.
TAKEN = {"Game", "Tickroom"}


@dataclass(frozen=True)
class GameNames:
    """The examples are for the folder `space-race`."""

    program: str  # SpaceRace, as in SpaceRaceServer
    library: str  # SpaceRaceGame, which also names the header and the .proto file
    namespace: str  # space_race_game


def names_for(folder_name: str) -> GameNames:
    unaccented = unicodedata.normalize("NFKD", folder_name).encode("ascii", "ignore").decode()
    words = re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+", unaccented[:MAX_LETTERS])
    words = [word.capitalize() for word in words] or ["Game"]
    if words[0][0].isdigit() or "".join(words) in TAKEN:
        words.insert(0, "My")

    # The last word keeps the namespace clear of every keyword, macro and C function, such as `class`, `linux` and
    # `time`. It also keeps the header from hiding <time.h> on a file system that ignores case.
    library_words = words if words[-1] == "Game" else [*words, "Game"]
    return GameNames("".join(words), "".join(library_words), "_".join(library_words).lower())
