"""Tiled's encodings, objects and damaged files, and the files that a map depends on."""

import base64
import json
import zlib

import jsonschema
import numpy as np
import pytest

import assetproc
from tests.images import blocks, png
from tests.kinds.map.maps import (
    FLIP_X,
    TILES,
    built,
    element,
    gids,
    layer,
    outers,
    packed,
    properties,
    ring,
    tileset,
    tmj,
    tmx,
)

ROWS = "1. 11"
L_SHAPE = [[[0, 0], [16, 0], [16, 16], [32, 16], [32, 32], [0, 32]]]
EXTERNAL = element("tileset", firstgid=1, source="../art/ground.tsx")


def xml_layer(data, size=(2, 2), **attributes):
    return element("layer", element("data", data, **attributes), name="Ground", width=size[0], height=size[1])


def json_layer(data, **fields):
    return {"type": "tilelayer", "name": "Ground", "width": 2, "height": 2, "data": data} | fields


def write_game(game):
    game.write("art/tiles.png", TILES)
    game.write("art/ground.tsx", tileset())
    game.write("maps/level.tmx", tmx(EXTERNAL, layer("2")))


def area(game, name="maps/level.tmx"):
    return game.sidecar(name)["levels"][0]["layers"][0]["shapes"][0]["area"]


def said(game, text, name="level.tmx", status=1):
    """Return the one line that a build prints about the map."""
    game.write("tiles.png", TILES)
    game.write(name, text)
    (line,) = game.run("build", ".", status=status).stderr.splitlines()
    assert line.startswith(f"{name}: ")
    return line


@pytest.mark.parametrize("compression", ["", "zlib", "gzip", "zstd"])
def test_base64(game, compression):
    data, keys = packed(ROWS, compression), {"encoding": "base64", "compression": compression}
    assert outers(*built(game, tmx(tileset(), xml_layer(f"\n  {data}\n", **keys)))["Ground"]) == L_SHAPE
    assert outers(*built(game, tmj(json_layer(data, **keys)), name="level.tmj")["Ground"]) == L_SHAPE


def test_an_element_for_each_cell(game):
    cells = "".join(element("tile", **({"gid": gid} if gid else {})) for gid in gids(ROWS).flat)
    assert outers(*built(game, tmx(tileset(), xml_layer(cells)))["Ground"]) == L_SHAPE


@pytest.mark.parametrize("name", ["level.tmx", "Lével 1.TMX", "level.json"])
def test_a_file_as_notepad_saves_it(game, name):
    text = tmj(json_layer([1, 0, 1, 1])) if name.endswith("json") else tmx(tileset(), layer(ROWS))
    text = "\ufeff" + text.replace("\n", "\r\n\t").replace("tiles.png", ".\\\\Tiles.PNG")
    assert outers(*built(game, text, name=name)["Ground"]) == L_SHAPE


def test_objects_keep_their_names_and_are_not_merged(game):
    objects = [
        element("object", properties(oneWay=True, friction=0.5, category="wood"), name="deck", x=8, width=8, height=2),
        element("object", x=16, width=8, height=2),
        element("object", element("ellipse"), name="ball", x=10, y=20, width=10, height=10),
        element("object", element("polyline", points="0,0 10,-5 20,0"), name="hill", x=1, y=30),
        element("object", element("point"), name="start", x=1, y=1),
        element("object", element("text", "Hello"), x=1, y=1, width=50, height=10),
        element("object", name="ramp", gid=2, x=32, y=32, width=32, height=16),
        element("object", element("polygon", points="0,0 8,8 8,0 0,8"), name="bow"),
    ]
    text = tmx(tileset(), element("objectgroup", *objects, name="Things", visible=0))
    deck, unnamed, ball, hill, ramp, bow = built(game, text)["Things"]
    assert (deck["name"], deck["polygons"]) == ("deck", [ring(8, 0, 16, 2)])
    assert deck["physics"] == {"one_way": True, "friction": 0.5}
    assert (unnamed["name"], unnamed["polygons"]) == (None, [ring(16, 0, 24, 2)])
    assert (ball["primitive"], ball["circle"]) == ("circle", {"center": [15, 25], "radius": 5})
    assert (hill["polyline"], hill["polygons"], hill["outlines"]) == ([[1, 30], [11, 25], [21, 30]], [], [])
    assert (ramp["name"], ramp["polygons"]) == ("ramp", [[[64, 16], [64, 32], [32, 32]]])
    assert (len(bow["outlines"]), bow["area"]) == (2, 32)


def test_an_animated_tile_holds_the_art_of_all_its_frames(game):
    frames = element("animation", *(element("frame", tileid=each, duration=100) for each in (4, 2)))
    assert built(game, tmx(tileset(element("tile", frames, id=4)), layer("5")))["Ground"][0]["area"] == 64 + 64


def test_layers_are_chosen_by_globs(game):
    text = tmx(tileset(), *(layer("1", name=name) for name in ("Ground", "ground [2]", "Sky")))
    for globs, names in [(["ground*"], ["Ground", "ground [2]"]), (["ground [2]"], ["ground [2]"]), (["!g*"], ["Sky"])]:
        assert list(built(game, text, "--set", f"map.layers={json.dumps(globs)}")) == names
    assert "'Ground', 'ground [2]', 'Sky'" in game.run("build", ".", "--set", "map.layers=['Walls']").stderr


def test_editing_a_tileset_its_image_or_its_settings_rebuilds_the_map(game):
    write_game(game)
    game.run("build", "maps/level.tmx", "--depfile", "level.d")
    assert {"art/ground.tsx", "art/tiles.png"} <= set((game / "level.d").read_text().split())
    assert game.report("build", "maps")["summary"]["cached"] == 1
    areas = [area(game)]
    for name, content in [
        ("assetproc.toml", "[[rule]]\nmatch = 'art/*.png'\nsprite.method = 'box'"),
        ("art/tiles.png", png(blocks((32, 16), (16, 0, 16, 6)))),
        ("art/ground.tsx", tileset(tileheight=4)),
    ]:
        game.write(name, content)
        assert ("maps/level.tmx", "stale") in game.codes("check", "maps", status=1)
        game.run("build", "maps")
        areas.append(area(game))
    assert areas == [128, 256, 96, 64]


def test_an_image_that_is_cut_otherwise_still_gives_the_maps_tiles(game):
    assert built(game, tmx(tileset(), layer("2")), "--set", "sprite.grid=none")["Ground"][0]["area"] == 128


def test_a_tileset_outside_the_project_is_found(game, monkeypatch):
    write_game(game)
    monkeypatch.chdir(game / "maps")
    assert assetproc.build(".").ok
    assert area(game) == 128


def test_a_missing_tileset_costs_only_the_layers_that_use_it(game):
    text = tmx(tileset(), element("tileset", firstgid=6, source="gone.tsx"), layer("1"), layer("6", name="Decor"))
    line = said(game, text, status=0)
    assert "warning missing-reference: cannot find the tileset 'gone.tsx'" in line
    assert "the layer 'Decor'" in line
    assert [len(each["shapes"]) for each in game.sidecar("level.tmx")["levels"][0]["layers"]] == [1, 0]
    assert game.report("build", ".")["summary"]["built"] == 0
    game.write("gone.tsx", tileset())
    game.run("build", ".", "--strict")
    assert [len(each["shapes"]) for each in game.sidecar("level.tmx")["levels"][0]["layers"]] == [1, 1]


@pytest.mark.parametrize("name", ["art/ground.tsx", "art/tiles.png"])
def test_a_damaged_tileset_leaves_the_maps_sidecar_as_it_was(game, name):
    write_game(game)
    game.run("build", "maps")
    game.write(name, (game / name).read_bytes()[:60])
    (line,) = game.run("build", "maps", status=1).stderr.splitlines()
    assert line.startswith("maps/level.tmx: error unreadable") and name in line
    assert area(game) == 128


def test_a_tile_id_out_of_range(game):
    assert "tile 8 of the tileset 'ground'" in said(game, tmx(tileset(), layer("19")), status=0)


@pytest.mark.parametrize(
    ("ground", "words"),
    [
        (xml_layer("1,0,1", encoding="csv"), "in the layer 'Ground', the data holds only 3 of its 4 cells"),
        (xml_layer("1,0,1,1,1", encoding="csv"), "more than its 4 cells"),
        (xml_layer("1,x,1,1", encoding="csv"), "in the layer 'Ground'"),
        (xml_layer(packed(ROWS, "zlib")[:8], encoding="base64", compression="zlib"), "of its 4 cells"),
        (xml_layer(packed(ROWS, ""), encoding="base64", compression="zstd"), "in the layer 'Ground'"),
        (xml_layer(packed(ROWS, ""), encoding="base64", compression="lzma"), "'lzma' is unknown"),
        ("<layer", "the file is damaged"),
        (layer("1", offsetx="nan"), "offsetx"),
    ],
)
def test_damaged_layers(game, ground, words):
    line = said(game, tmx(tileset(), ground))
    assert "error unreadable" in line and words in line


def test_a_json_map_that_has_lost_its_end(game):
    game.write("level.json", tmj(json_layer([1, 0, 1, 1]))[:90])
    assert game.codes("build", ".", status=1) == [("level.json", "unreadable")]


@pytest.mark.parametrize(("size", "code"), [((100_000, 100_000), "too-large"), ((2, 2), "unreadable")])
def test_compressed_data_is_not_expanded_past_the_limit(game, size, code):
    bomb = base64.b64encode(zlib.compress(bytes(2**26))).decode()
    assert f"error {code}" in said(game, tmx(tileset(), xml_layer(bomb, size, encoding="base64", compression="zlib")))


def test_other_json_and_automapping_rules_are_not_assets(game):
    game.write("tiles.png", TILES)
    game.write("rules.tmx", tmx(tileset(), layer("1", name="input_Ground"), layer("2", name="output_Ground")))
    game.write("data.json", '{"layers": [], "tilesets": []}')
    game.write("level.json", tmj(json_layer([1, 0, 1, 1])))
    game.run("build", ".", "--strict")
    assert [name for name in game.files() if "bounds" in name] == ["level.json.bounds.json", "tiles.png.bounds.json"]
    (game / "level.json").unlink()
    assert game.codes("check", ".", status=1) == [("level.json.bounds.json", "orphan")]


def test_show_the_log_msgpack_bundles_and_the_schema_cover_maps(game):
    built(game, tmj(json_layer([1, 0, 1, 1])), "--log", "--format", "json", "--format", "msgpack", name="level.json")
    for name in ("level.json", "level.json.bounds.json"):
        assert "Level level: 128x128 at 0, 0" in game.run("show", name).stdout
    (log,) = game.folder.glob("*.log")
    assert "Shape of layer Ground of level level: rings = 1, polygons = 2, box = (0, 0) to (32, 32)" in log.read_text()
    record = assetproc.load("level.json.bounds.json")
    assert record == assetproc.load("level.json.bounds.msgpack")
    jsonschema.validate(game.sidecar("level.json"), json.loads(game.run("schema").stdout))
    game.run("export", "bundle", ".", "--out", "out", "--strict")
    assert assetproc.load("out/bounds.bundle.json").maps == {"level.json": record}


@pytest.mark.fuzz
def test_any_damage_gives_a_result_or_a_diagnostic(game):
    things = (
        element("object", element("polygon", points="0,0 9,1 4,7"), x=3),
        element("object", gid=2, width=9, height=9),
    )
    tiles = tileset(element("tileoffset", x=1, y=2), element("tile", element("objectgroup", things[0]), id=1))
    text = tmx(tiles, layer("12 34", offsetx=1), element("objectgroup", *things), orientation="isometric")
    game.write("tiles.png", TILES)
    random, digits = np.random.default_rng(0), [index for index, letter in enumerate(text) if letter.isdigit()]
    for number in range(150):
        index = random.choice(digits)
        game.write(
            f"{number}.tmx", text[:index] + random.choice(["", "0", "-1", ".5", "9999", "1e30"]) + text[index + 1 :]
        )
    codes = {found.code for found in assetproc.build(".").diagnostics}
    assert "unreadable" in codes and not codes & {"crashed", "unverified"}


def drawn_tile(tile_id, **rectangle):
    return element("tile", element("objectgroup", element("object", **rectangle)), id=tile_id)


def test_an_empty_cell_may_have_flip_bits(game):
    assert outers(*built(game, tmx(tileset(), layer([[FLIP_X, 1]])))["Ground"]) == [ring(16, 0, 32, 16)]


def test_squares_drawn_by_hand_merge_without_a_seam(game):
    tiles = drawn_tile(0, x=0.125, y=-0.25, width=15.7, height=16.4), drawn_tile(1, x=0.5, width=8, height=0.25)
    shapes = built(game, tmx(tileset(*tiles), layer("111.2")))["Ground"]
    assert outers(*shapes) == [ring(0, 0, 48, 16), ring(64.5, 0, 72.5, 0.25)]


def test_a_solid_layer_of_undrawn_tiles_is_a_warning(game):
    tiles = tileset(drawn_tile(1, width=8, height=8))
    line = said(game, tmx(tiles, layer("112", name="Platforms"), layer("111", name="Background walls")), status=0)
    assert "warning empty: most tiles of the layer 'Platforms' get no shape" in line
    built(game, tmx(tiles, layer("122", name="Platforms")))
    built(game, tmx(tiles, layer("112", name="Platforms")), "--set", "map.authored=false")


def test_a_hexagon_is_squared_off_only_in_an_orthogonal_map_or_on_request(game):
    y, x = np.abs(np.indices((16, 16)) - 7.5)
    game.write("tiles.png", png(np.tile(y + x / 3 < 8.2, 2)))
    grid = {"orientation": "hexagonal", "hexsidelength": 10}
    areas = [
        built(game, tmx(tileset(), layer("1"), **keys), *flags)["Ground"][0]["area"]
        for keys, flags in [({}, ()), (grid, ("--method", "tile")), (grid, ()), (grid, ("--method", "hull"))]
    ]
    assert 256 == areas[0] == areas[1] > areas[2] == areas[3]


def test_a_groups_physics_keys_apply_to_its_layers(game):
    group = element("group", properties(one_way=True, friction=0.5), layer("1", properties(friction=0.25)))
    assert built(game, tmx(tileset(), group))["Ground"][0]["physics"] == {"one_way": True, "friction": 0.25}


def test_a_convex_object_is_the_same_whichever_way_it_is_drawn(game):
    ways = "0,0 9,1 12,7 2,8", "12,7 9,1 0,0 2,8", "0,0 9,1 12,7 7,7.5 2,8 0,0"
    objects = (element("object", element("polygon", points=points)) for points in ways)
    first, *others = built(game, tmx(element("objectgroup", *objects, name="Things")))["Things"]
    assert first["polygons"] == [[[0, 0], [9, 1], [12, 7], [2, 8]]]
    assert others == [first, first]


def test_a_path_with_a_drive_letter_does_not_start_from_the_tilesets_folder(game):
    game.write("art/ground.tsx", tileset(image="Q:\\pack\\gone.png"))
    text = tmx(element("tileset", firstgid=1, source="art/ground.tsx"), tileset(firstgid=9), layer("1"))
    assert "the image 'Q:/pack/gone.png'" in said(game, text, status=0)


def test_an_unknown_orientation_or_type_of_layer_is_named(game):
    assert "its orientation 'oblique' is not one of" in said(game, tmx(tileset(), orientation="oblique"))
    (game / "level.tmx").unlink()
    assert "'TileLayer'" in said(game, tmj(json_layer([1, 0, 1, 1], type="TileLayer")), name="level.tmj")
