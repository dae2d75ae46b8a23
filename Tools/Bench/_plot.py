"""Draws docs/scale.svg from the figures of `scripts/bench scale`: python3 Tools/Bench/_plot.py FIGURES.json > FILE"""

import json
import math
import sys
from pathlib import Path

from scale import SIZES

WIDTH, HEIGHT, LEFT, TOP = 300, 170, 50, 40
PANELS = {"cpu_us_per_client_tick": "Server CPU per client-tick, µs", "p99_ms": "Input to acknowledgement, p99, ms"}


def panel(left: int, title: str, values: list[float]) -> list[str]:
    unit = 10 ** math.floor(math.log10(max(values)))
    step = unit / 2 if max(values) < 3 * unit else unit
    lines = math.ceil(max(values) / step)
    points = [
        (round(left + WIDTH * size / SIZES[-1]), round(TOP + HEIGHT * (1 - value / step / lines)))
        for size, value in zip(SIZES, values, strict=True)
    ]
    parts = [f'<text x="{left}" y="22" font-weight="bold">{title}</text>']
    for line in range(lines + 1):
        y = round(TOP + HEIGHT * (1 - line / lines))
        parts.append(f'<path d="M{left} {y}h{WIDTH}" stroke="#ddd"/>')
        parts.append(f'<text x="{left - 8}" y="{y + 4}" text-anchor="end">{line * step:g}</text>')
    path = " ".join(f"{x},{y}" for x, y in points)
    parts.append(f'<polyline points="{path}" fill="none" stroke="#1f66c1" stroke-width="2"/>')
    for size, (x, y) in zip(SIZES, points, strict=True):
        parts.append(f'<circle cx="{x}" cy="{y}" r="3.5" fill="#1f66c1"/>')
        parts.append(f'<text x="{x}" y="{TOP + HEIGHT + 18}" text-anchor="middle">{size:,}</text>')
    return [*parts, f'<text x="{left + WIDTH // 2}" y="{TOP + HEIGHT + 38}" text-anchor="middle">clients</text>']


def draw(figures: dict[str, float]) -> str:
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="760" height="260" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for index, (name, title) in enumerate(PANELS.items()):
        parts += panel(LEFT + index * (WIDTH + 80), title, [figures[f"rooms_{size}_{name}"] for size in SIZES])
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    print(draw(json.loads(Path(sys.argv[1]).read_text())))
