"""check-map, and what a server says of its maps and levels when it starts."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import run

ROOT = Path(__file__).resolve().parents[2]
LEVEL = ROOT / "tests/GameServer/Navigation/fixtures/two-storeys.obj"
MAP = """<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
<tileset firstgid="1" source="../dungeon.tsx"/>
<layer name="Collision" width="2" height="1"><data encoding="csv">1,1</data></layer>
<objectgroup name="Things"><object id="1" name="&lt;b&gt;" type="Warp" x="0" y="20" width="8" height="8"/>
<object id="2" type="Spawn" x="1" y="1"/></objectgroup></map>"""


@pytest.fixture
def cave(tmp_path):
    shutil.copy(ROOT / "tests/GameServer/Resources/fixtures/dungeon.tsx", tmp_path)
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/cave.tmx").write_text(MAP, encoding="utf-8")
    return "maps/cave.tmx"


def test_check_map_counts_walls_warns_and_draws(tmp_path, cave):
    plain = run("GameServer", "check-map", cave, cwd=tmp_path)
    assert plain.returncode == 0, plain.stderr
    assert plain.stdout.splitlines()[:2] == ["1 walls", "0 zones"]
    assert "warning: cave.tmx: layer 'Collision': it gives no wall" in plain.stdout
    assert "name 'Warp' among the zones" in plain.stdout

    rules = "--walls", "Collision", "--zones", "Warp"
    ruled = run("GameServer", "check-map", *rules, cave, "--svg", "cave.svg", cwd=tmp_path)
    assert ruled.stdout.splitlines() == ["1 walls", "1 zones", "1 other objects"]
    drawn = {shape.get("class"): shape for shape in ElementTree.parse(tmp_path / "cave.svg").getroot()}
    assert drawn["wall"].get("points") == "0,0 32,0 32,16 0,16"
    assert drawn["zone"][0].text == "Things: Warp <b>"
    assert not (tmp_path / "data").exists()


def test_check_map_fails_with_the_cause(tmp_path, cave):
    (tmp_path / "dungeon.tsx").write_text("<tileset>\n<tile>", encoding="utf-8")
    for name, cause in (cave, "dungeon.tsx: line 2: not valid XML"), ("none.tmx", "cannot read none.tmx"):
        result = run("GameServer", "check-map", name, cwd=tmp_path)
        assert result.returncode == 1
        assert cause in result.stderr


def test_check_map_bakes_a_level(tmp_path):
    shutil.copy(LEVEL, tmp_path)
    result = run("GameServer", "check-map", LEVEL.name, "--axes", "unreal", "--svg", "level.svg", cwd=tmp_path)
    assert "30.0 by 30.0 m, and 5.2 m high" in result.stdout
    walls = [shape for shape in ElementTree.parse(tmp_path / "level.svg").getroot() if shape.get("class") == "wall"]
    assert result.stdout.startswith(f"{len(walls)} walls")
    assert "check the units" in run("GameServer", "check-map", LEVEL.name, cwd=tmp_path).stderr


def test_a_server_warns_of_its_maps_and_takes_a_level_for_the_plaza(tmp_path, start_server):
    # Wine lacks the call that the default function makes.
    assets = shutil.copytree(ROOT / "GameServer/Game/assets", tmp_path / "assets", copy_function=shutil.copyfile)
    shutil.copy(LEVEL, assets)
    town = (assets / "town.tmj").read_text(encoding="utf-8")
    (assets / "town.tmj").write_text(town.replace('"collides"', '"other"'), encoding="utf-8")
    server = start_server("--assets-dir", assets, "--plaza-level", LEVEL.name)
    server.wait_until_logged("town.tmj: layer 'Walls': it gives no wall")
