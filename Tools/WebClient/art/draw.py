"""Draws the sample's tiles and sprites. Run it after a change, and commit the two PNG files."""

import random
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

Colour = tuple[int, ...]
Picture = dict[tuple[int, int], Colour]

HERE = Path(__file__).resolve().parent
SIZE = 16
COLUMNS = 8
INK = "1c1827"
chance = random.Random(7)


def colour(digits: str) -> Colour:
    return tuple(bytes.fromhex(digits.ljust(8, "f")))


def painted(rule: Callable[[int, int], str]) -> Picture:
    return {(x, y): colour(digits) for y in range(SIZE) for x in range(SIZE) if (digits := rule(x, y))}


def drawn(rows: str, palette: dict[str, str], top: int = 0) -> Picture:
    """Rows with spaces between them, centred, with a letter for each colour."""
    return {
        (x + (SIZE - len(row)) // 2, y + top): colour(palette[letter])
        for y, row in enumerate(rows.split())
        for x, letter in enumerate(row)
        if letter != "."
    }


def outlined(picture: Picture) -> Picture:
    around = ((1, 0), (-1, 0), (0, 1), (0, -1))
    return {(x + dx, y + dy): colour(INK) for x, y in picture for dx, dy in around} | picture


def ball(centre: tuple[float, float], radii: tuple[float, float], shades: list[str]) -> Picture:
    """Lit from the upper left; the shades go from light to dark."""

    def rule(x: int, y: int) -> str:
        u, v = (x + 0.5 - centre[0]) / radii[0], (y + 0.5 - centre[1]) / radii[1]
        light = abs(complex(u + 0.35, v + 0.45)) / 1.55
        return shades[min(int(light * len(shades)), len(shades) - 1)] if u * u + v * v <= 1 else ""

    return painted(rule)


def speckled(base: str, *specks: str) -> Picture:
    return painted(lambda _x, _y: chance.choice(specks) if chance.random() < 0.09 else base)


def masonry(width: int, height: int, joint: str, edge: str, faces: list[str]) -> Picture:
    def rule(x: int, y: int) -> str:
        shifted = (x + y // height % 2 * width // 2) % SIZE
        if y % height == height - 1 or shifted % width == width - 1:
            return joint
        return edge if y % height == 0 else faces[(shifted // width * 3 + y // height * 2) % len(faces)]

    return painted(rule)


def draw_tiles() -> list[Picture]:
    def grass() -> Picture:
        return speckled("63a64f", "5b9c4a", "6cb056")

    leaves = {"g": "4c8a44", "l": "86c563", "w": "fff6e0", "y": "ffd35c", "r": "f2798a"}
    wood = {"k": "5a3a2e", "b": "8a5a3c", "y": "ffd87a", "o": "f2a950"}
    plaster = painted(lambda x, y: "5a3a2e" if y < 2 else "8d8794" if y > 13 else "8a5a3c" if x == 0 else "ecdcbc")
    floor = masonry(16, 8, "2f2c42", "46435e", ["3d3a54", "3a3750", "403d58"])
    face = masonry(8, 4, "2b2840", "726c8e", ["5d5879", "55506f", "625d80"])
    stone = {"l": "9b96b8", "m": "77729a", "d": "524e70"}
    shaft = " ".join(["lmmmmd"] * 8)
    tree = outlined(
        drawn("bk bk bk bbkk", wood, 11) | ball((8, 6.6), (7, 5.7), ["7cc45e", "4f9e4c", "387f47", "2b6243"])
    )
    return [
        grass(),
        grass() | drawn("l.l....... .g........ . . . . .......l.l ........g.", leaves, 4),
        grass() | drawn(".w........ wyw....... .w........ .g........ ........r. .......ryr ........r.", leaves, 4),
        masonry(8, 4, "a8936f", "d9c7a0", ["cdb98f", "c4ae85", "d2bf97"]),
        speckled("3f8fd0", "4698d8") | drawn("ww........ ..w....... . . . . . ......www.", {"w": "9fd6f5"}, 4),
        tree,
        masonry(4, 4, "7e3438", "dd7059", ["c25449", "b94c45", "c95c4c"]),
        plaster,
        plaster | drawn("kkkkkkk kyykyyk kyykyok kkkkkkk kyokook kkkkkkk", wood, 5),
        plaster | drawn("kkkkkk " + "kbbkbbbk " * 5 + "kbbkbybk " + "kbbkbbbk " * 5, wood, 4),
        floor,
        floor | drawn("k.... .k... .kk.. ...k. ...kk", {"k": "2f2c42"}, 1),
        speckled("1f1c30", "242138"),
        face,
        outlined(drawn(f"llllllll mmmmmmdd {shaft} lllllmmd mmmmmddd", stone, 2)),
        speckled("f06a28", "ffb23e", "d2451f", "ff8c30"),
        face | drawn(".o. oyo oyo .k. .k. .k.", {"o": "ff8c30", "y": "ffe9a0", "k": INK}, 4),
    ]


def draw_hero(legs: str, bob: int = 0) -> Picture:
    """The robe is white, for the page to tint."""
    palette = {"w": "ffffff", "g": "c9c9d6", "d": "8f8fa6", "s": "ffe2c4", "k": INK, "b": "6b4a3a", "y": "ffe27a"}
    body = "..ww.... ..wwg... .wwwgg.. .yyyyy.. wwwwwggd .ssksks. .ssssss. .wwwwgd. wwwywggs .wwwggd. wwwwggdd"
    return outlined(drawn(legs, palette, 13) | drawn(body, palette, 2 + bob))


def draw_slime(width: float, height: float, *, is_angry: bool = False) -> Picture:
    shades = ["ffd0dc", "f2798a", "d94f70", "a5355f"] if is_angry else ["d8fbd0", "8fe08a", "56b874", "35876a"]
    face = "k...k .k.k. .k.k. . .kwk." if is_angry else ". .k.k. .k.k."
    body = ball((8, 15 - height), (width, height), shades)
    eyes = drawn(face, {"k": INK, "w": "ffffff"}, round(13 - height))
    return outlined(body | {at: it for at, it in eyes.items() if at in body})


def draw_sprites() -> list[Picture]:
    gold = ["fff6c0", "ffd84a", "f0a830", "c07820"]
    ghost = ".wwww. wwwwww wkwwkw wwwwww wwkkww wwwwww wwwwww w.ww.w"
    white = {"w": "ffffff", "k": INK}

    def swirl(x: int, y: int) -> str:
        radius = abs(complex((x - 7.5) / 6, (y - 7.5) / 7.6))
        return "" if radius > 1 else "ffffff" if radius > 0.8 else "b8b8c8" if int(radius * 7) % 2 else "50506a"

    return [
        *(draw_hero(".b..b. .b..bb", bob) for bob in (0, 1)),
        *(draw_hero(legs, bob) for legs, bob in (("b....b b.....", 0), ("..bb.. ..bb..", -1))),
        *(draw_hero(legs, bob) for legs, bob in (("b....b .....b", 0), (".b.b.. .b.b..", -1))),
        *(outlined(drawn(ghost, white, top)) for top in (6, 3)),
        draw_slime(6, 4.5),
        draw_slime(5.4, 5.2),
        *(draw_slime(*size, is_angry=True) for size in ((6.3, 4.4), (5, 5.8), (7, 3.5), (5.4, 6.6))),
        draw_slime(7, 2.5),
        draw_slime(6.5, 1.2),
        *(outlined(ball((8, 9), (width, 4), gold)) for width in (4, 3, 1.2, 3)),
        ball((8, 8), (4, 4), ["ffffff", "ffe9a0", "ff9c38", "f05a28"]),
        painted(swirl),
        outlined(drawn("...ww ..ww. .ww.. wwwww ..ww. .ww.. ww... w....", {"w": "9fe8ff"}, 4)),
        ball((8, 14.5), (5.5, 1.8), ["000000"]),
    ]


def write_sheet(path: Path, pictures: list[Picture]) -> None:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    def pixel(x: int, y: int) -> bytes:
        index = y // SIZE * COLUMNS + x // SIZE
        return bytes((pictures[index] if index < len(pictures) else {}).get((x % SIZE, y % SIZE), (0, 0, 0, 0)))

    width, height = COLUMNS * SIZE, -(-len(pictures) // COLUMNS) * SIZE
    rows = b"".join(b"\0" + b"".join(pixel(x, y) for x in range(width)) for y in range(height))
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


if __name__ == "__main__":
    write_sheet(HERE.parents[2] / "GameServer" / "Game" / "assets" / "tiles.png", draw_tiles())
    write_sheet(HERE / "sprites.png", draw_sprites())
