"""LDtk's projects: IntGrid, tile and automatic layers, worlds, and levels in files of their own."""

import json

import pytest

from tests.kinds.map.maps import TILES, built, gids, outers, ring

DEFINITIONS = {
    "layers": [{"uid": 1, "intGridValues": [{"value": 1, "identifier": "stone"}, {"value": 2, "identifier": None}]}],
    "tilesets": [{"uid": 9, "relPath": "tiles.png", "tileGridSize": 16, "pxWid": 80, "pxHei": 16}],
}
RAMP = {"px": [32, 16], "src": [16, 0], "f": 1}


def layer(name, kind, size=(4, 4), grid=16, **fields):
    sizes = {"__cWid": size[0], "__cHei": size[1], "__gridSize": grid}
    return {"__identifier": name, "__type": kind, "__tilesetDefUid": 9, "layerDefUid": 1, **sizes, **fields}


def int_grid(rows, **fields):
    return layer("Walls", "IntGrid", gids(rows).shape[::-1], intGridCsv=gids(rows).ravel().tolist(), **fields)


def level(name, *layers, **fields):
    return {
        "identifier": name,
        "pxWid": 64,
        "pxHei": 48,
        "worldX": 256,
        "worldY": -8,
        "layerInstances": layers,
    } | fields


def project(*levels, **fields):
    return json.dumps({"defs": DEFINITIONS, "levels": levels, "worldLayout": "Free"} | fields)


def test_each_value_of_an_int_grid_is_exactly_its_cells(game):
    walls = int_grid("112 ..2", grid=8, __pxTotalOffsetX=3, __pxTotalOffsetY=-2, autoLayerTiles=[RAMP])
    shapes = built(game, project(level("Cave", walls)), name="world.ldtk")["Walls"]
    assert {shape["name"]: outers(shape) for shape in shapes} == {
        "stone": [ring(3, -2, 19, 6)],
        "2": [ring(19, -2, 27, 14)],
    }
    (found,) = game.sidecar("world.ldtk")["levels"]
    assert (found["name"], found["position"], found["size"]) == ("Cave", [256, -8], [64, 48])


@pytest.mark.parametrize(("kind", "key"), [("Tiles", "gridTiles"), ("AutoLayer", "autoLayerTiles")])
def test_tiles_are_flipped_placed_and_stacked(game, kind, key):
    tiles = [RAMP, {"px": [16, 16], "src": [0, 0], "f": 0}, {"px": [20, 16], "src": [64, 0], "f": 2}]
    layers = built(
        game, project(level("A", layer("Ground", kind, **{key: tiles}), layer("E", "Entities"))), name="a.ldtk"
    )
    assert {name: outers(*shapes) for name, shapes in layers.items()} == {
        "Ground": [[[16, 16], [32, 16], [48, 32], [16, 32]]]
    }


def test_worlds_and_separate_level_files(game):
    apart = level("B", layerInstances=None, externalRelPath="world/B.ldtkl")
    worlds = [
        {"worldLayout": "Free", "levels": [level("A")]},
        {"worldLayout": "LinearVertical", "levels": [apart, level("C")]},
    ]
    game.write("world/B.ldtkl", json.dumps(level("B", int_grid("1"))))
    built(game, project(worlds=worlds), name="world.ldtk")
    game.write("world/B.ldtkl", json.dumps(level("B", int_grid("11"))))
    game.run("build", "world.ldtk")
    levels = game.sidecar("world.ldtk")["levels"]
    assert [(each["name"], each["position"]) for each in levels] == [("A", [256, -8]), ("B", [0, 0]), ("C", [0, 48])]
    assert levels[1]["layers"][0]["shapes"][0]["area"] == 512
    (game / "world/B.ldtkl").unlink()
    assert game.codes("build", ".", status=1) == [("world.ldtk", "missing-reference")]


def test_backups_are_not_assets(game):
    game.write("tiles.png", TILES)
    for name in ("world.ldtk", "world/backups/a1b2_2026-01-31_10-20-30/world.ldtk", "world/backups/world.backup.ldtk"):
        game.write(name, project(level("A", int_grid("1"))))
    assert game.report("build", ".", "--strict")["summary"]["assets"] == 2


def test_a_truncated_int_grid_is_one_line(game):
    game.write("world.ldtk", project(level("A", int_grid("11 11") | {"intGridCsv": [1, 1, 1]})))
    (line,) = game.run("build", ".", status=1).stderr.splitlines()
    assert "the layer 'Walls' holds 3 values for its 4 cells" in line


@pytest.mark.parametrize(
    ("pivot", "flips", "corner"), [((0, 0), 0, (32, 32)), ((0, 0), 3, (24, 24)), ((0.5, 1), 0, (28, 24))]
)
def test_a_tile_that_is_larger_than_its_cell_is_placed_by_the_layers_pivot(game, pivot, flips, corner):
    definitions = DEFINITIONS | {"layers": [{"uid": 1, "tilePivotX": pivot[0], "tilePivotY": pivot[1]}]}
    ground = layer("Ground", "Tiles", grid=8, gridTiles=[{"px": [32, 32], "src": [0, 0], "f": flips}])
    shapes = built(game, project(level("A", ground), defs=definitions), name="a.ldtk")["Ground"]
    assert outers(*shapes) == [ring(*corner, corner[0] + 16, corner[1] + 16)]
