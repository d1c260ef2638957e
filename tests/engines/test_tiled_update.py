"""`export tiled --update` edits a file of the user's, so these look at its every byte."""

import json
import os
import re
import stat
import sys

import pytest

from tests.engines.art import AWKWARD, png, ring
from tests.engines.programs import corners, run_manual, saved_by_tiled, tiled

# Five 8x8 tiles. Tile N has art at (0, N, 8, 8).
SHEET = png((40, 8), *((8 * n, n, 8 * n + 8, 8) for n in range(5)))
TSX = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE tileset SYSTEM "map.dtd">
<!-- <tile id="0"/> é -->
<tileset version="1.8" name='gr&#246;und &amp; a > b' tilewidth="8" tileheight="8" tilecount="5" columns="5">
 <properties>
  <property name="note"><![CDATA[two
 <lines>]]></property>
 </properties>
 <image source="tiles.png" width="40" height="8" />
 <!-- water -->
 <tile id="1" type="water" probability="0.50">
  <properties>
   <property name="deep" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="1" duration="100"/>
  </animation>
 </tile>
 <tile id="2">
  <objectgroup draworder="index" id="2">
   <object id="1" name="mine" x="1.50" y="2" width="3" height="4"/>
  </objectgroup>
 </tile>
 <tile id="3" type="ice"/>
 <wangsets>
  <wangset name="w" type="corner" tile="-1"/>
 </wangsets>
</tileset>
"""
TSJ = """\
{ "columns":5,
 "image":".\\/tiles.png", "imageheight":8, "imagewidth":40,
 "name":"gr\\u00f6und é \\"tiles\\": [",
 "tilecount":5, "tileheight":8,
 "tiles":[
        {
         "animation":[{"duration":100, "tileid":1}],
         "id":1,
         "probability":5.0e-1
        },\x20
        {
         "id":2,
         "objectgroup":{"draworder":"index",
           "objects":[{"id":1, "name":"mine", "x":1.50, "y":2, "width":3, "height":4}], "type":"objectgroup"}
        } ,
        {"id":3,"type":"ice"}],
 "tilewidth":8,
 "type":"tileset"
}"""
BARE = '<tileset tilewidth="8" tileheight="8" columns="5"><image source="tiles.png" width="40" height="8"/></tileset>'
FORMS = {
    "as Tiled saves it": lambda text: text,
    "as Notepad does": lambda text: "\ufeff" + text.replace("\n", "\r\n").replace("\n ", "\n\t"),
    "on one line": lambda text: re.sub(r"\n *", "", text),
}


def objects(path):
    """By tile, its objects as Tiled reads them."""
    return {tile["id"]: tile["objectgroup"]["objects"] for tile in tiled(path)["tiles"] if "objectgroup" in tile}


def update(game, *arguments, status=0):
    """Update with a chosen method, so that bare tiles are filled although the user has drawn on another."""
    method = [] if (game / "assetproc.toml").exists() or "method" in " ".join(arguments) else ["--method", "hull"]
    return game.codes("export", "tiled", ".", "--update", *method, *arguments, status=status)


def is_subsequence(old, new):
    rest = iter(new)
    return all(byte in rest for byte in old)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("name", "text"), [("ground.tsx", TSX), ("ground.tsj", TSJ)], ids=["xml", "json"])
def test_all_else_in_the_file_survives(game, name, text, form):
    game.write("tiles.png", SHEET)
    path = game.write(name, FORMS[form](text))
    original, before = path.read_bytes(), tiled(path)
    assert update(game) == []
    updated, written = path.read_bytes(), path.stat().st_mtime_ns
    assert is_subsequence(original, updated)
    assert (b"\r\n" in updated) == (b"\r\n" in original) == (updated.count(b"\r\n") == updated.count(b"\n") > 0)

    after = tiled(path)
    for tile in after["tiles"]:
        if tile["id"] != 2:
            (item,) = tile.pop("objectgroup")["objects"]
            assert corners(item) == ring(0, tile["id"], 8, 8)
    assert after["properties"][0] == {"name": "assetproc", "type": "string", "value": "0-1, 3-4 of 5 columns"}
    del after["properties"][0]
    before.setdefault("properties", [])
    assert after | {"tiles": [tile for tile in after["tiles"] if len(tile) > 1]} == before

    assert update(game) == []
    assert (path.read_bytes(), path.stat().st_mtime_ns) == (updated, written)
    update(game, "--method", "none")
    assert path.read_bytes() == original


@pytest.mark.parametrize(("name", "format"), [("ground.tsx", "tsx"), ("ground.tsj", "json")])
def test_our_objects_are_known_again_after_tiled_has_saved_them(game, name, format):
    game.write("tiles.png", SHEET)
    path = game.write("ground.tsx", TSX)
    # Tiled rounds to six digits. These are halfway, exactly and nearly.
    config = f"""
        sprite = {{ method = "capsule", friction = 1, density = 1e-7, sensor = false, collides_with = 0xFFFFFFFD }}
        [[rule]]
        match = "*"
        sprite.shapes.'{AWKWARD}' = {{ method = "circle" }}
        sprite.shapes.ties = {{ shape = [[1.015625, 0], [7.015625, 1.234565], [2.000005, 7.140625]] }}
    """
    game.write("assetproc.toml", config)
    update(game)
    assert b"7.015625" in path.read_bytes()
    data = saved_by_tiled(path, format)
    path.unlink()
    resaved = game.write(name, data)
    assert (update(game), resaved.read_bytes()) == ([], data)

    game.write("assetproc.toml", f"sprite.method = 'none'\nsprite.shapes.'{AWKWARD}' = {{ one_way = true }}")
    said = game.run("export", "tiled", "--update", "-v", "--strict")
    assert "hand-drawn shapes: 2" in said.stdout + said.stderr
    found = objects(resaved)
    assert {tile: [item["name"] for item in found[tile]] for tile in found} == {n: [AWKWARD] for n in range(5)} | {
        2: ["mine"]
    }
    assert [each["name"] for each in found[0][0]["properties"]] == ["assetproc", "one_way"]


@pytest.mark.parametrize("name", ["ground.tsx", "ground.tsj"])
def test_our_objects_are_left_alone_once_the_user_has_edited_or_copied_them(game, name):
    game.write("tiles.png", png((88, 8), (0, 0, 88, 8)))
    tileset = {"name": "g", "image": "tiles.png", "tilewidth": 8, "tileheight": 8, "columns": 11, "type": "tileset"}
    path = game.write("ground.tsj", json.dumps(tileset))
    update(game, "--set", "sprite.shapes.top.crop=[0, 0, 1, 0.5]")
    tileset = json.loads(path.read_bytes())
    groups = [tile["objectgroup"]["objects"] for tile in tileset["tiles"]]
    edits = [{"x": 0.25}, {"rotation": 90}, {"name": "lava"}, {"type": "lava"}, {"visible": False}]
    for group, edit in zip(groups, edits, strict=False):
        group[0] |= edit
    groups[5][0]["height"] = 1
    groups[6][1]["properties"].append({"name": "damage", "type": "int", "value": 3})
    del groups[7][1]
    groups[8][:] = groups[9]
    groups[10].clear()
    path.write_text(json.dumps(tileset))
    if name == "ground.tsx":
        game.write(name, saved_by_tiled(path, "tsx"))
        path.unlink()

    before = objects(game / name)
    said = game.run("export", "tiled", ".", "--update").stderr
    assert "not-exported" in said
    assert "tiles: 0, 1, 2, 3, 4, 5, 6, 7, 8;" in said
    after = objects(game / name)
    assert [tile for tile in after if after[tile] != before.get(tile)] == [9]


def test_our_objects_are_known_again_after_tiled_has_renumbered_the_tiles(game):
    game.write("tiles.png", png((8, 16), (0, 8, 8, 16)))
    text = '<tileset tilewidth="8" tileheight="8" columns="1"><image source="tiles.png"/></tileset>'
    path = game.write("ground.tsx", text)
    update(game)
    path.write_text(path.read_text().replace('columns="1"', 'columns="2"').replace('<tile id="1"', '<tile id="2"'))
    game.write("tiles.png", png((16, 16), (0, 12, 8, 16)))
    assert update(game) == []
    assert {tile: corners(*items) for tile, items in objects(path).items()} == {2: ring(0, 4, 8, 8)}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems take these for one file")
def test_another_letter_case_stands_for_an_image_only_if_it_is_no_other_file(game):
    game.write("tiles.png", SHEET)
    path = game.write("maps/ground.tsx", TSX.replace("tiles.png", "../Tiles.png"))
    assert update(game, "--grid", "8") == []
    game.write("Tiles.png", png((40, 8), (0, 6, 40, 8)))
    assert update(game, "--grid", "8") == [("tiles.png", "not-exported")]
    assert corners(*objects(path)[0]) == ring(0, 6, 8, 8)


def test_a_tile_with_a_hand_drawn_shape_beside_ours_is_left_alone(game):
    game.write("tiles.png", SHEET)
    path = game.write("ground.tsx", TSX.replace('encoding="UTF-8"', 'encoding="ISO-8859-1"').encode("latin-1"))
    update(game)
    path.write_bytes(path.read_bytes().replace(b"</object>", b'</object><object id="9" x="1" y="1"/>', 1))
    update(game, "--set", "sprite.method=none", "--set", "sprite.shapes.é.method=circle")
    assert {tile: [item["name"] for item in items] for tile, items in objects(path).items()} == {
        0: ["", ""],
        1: ["é"],
        2: ["mine"],
        3: ["é"],
        4: ["é"],
    }


def test_a_group_whose_shapes_were_deleted_keeps_its_own_bytes(game):
    game.write("tiles.png", SHEET)
    groups = [
        '<tile id="3"><objectgroup color="#ff0000">\n\n</objectgroup></tile>',
        '<tile id="4"><objectgroup><properties><property name="a"/></properties> <!-- b --></objectgroup></tile>',
    ]
    path = game.write("ground.tsx", TSX.replace('<tile id="3" type="ice"/>', "".join(groups)))
    original = path.read_bytes()
    update(game)
    updated = path.read_bytes()
    update(game)
    assert path.read_bytes() == updated
    assert is_subsequence(original, updated)
    assert [corners(*objects(path)[tile]) for tile in (3, 4)] == [ring(0, 3, 8, 8), ring(0, 4, 8, 8)]


def test_a_collection_in_another_folder(game):
    game.write("art/rock.png", png((8, 8), (0, 0, 4, 4)))
    game.write("art/tree.png", png((6, 12), (2, 0, 4, 12)))
    game.write("art/hero.png", png((4, 4), (0, 0, 4, 4)))
    game.write("src/hero.tsx", "export const Hero = () => <img src='../art/hero.png' />;")
    tiles = '<tile id="3"><image source="../art/rock.png"/></tile><tile id="7"><image source="../art/tree.png"/></tile>'
    path = game.write(
        "maps/props.tsx", f'<tileset name="p" tilewidth="8" tileheight="12" columns="0">{tiles}</tileset>'
    )
    assert update(game) == [("art/hero.png", "not-exported")]
    assert {tile: corners(*items) for tile, items in objects(path).items()} == {
        3: ring(0, 0, 4, 4),
        7: ring(2, 0, 4, 12),
    }
    assert update(game, "--out", "out") == []
    assert list(game.files("out")) == ["art/hero.png.tsx"]
    assert update(game) == [("art/hero.png", "not-exported")]  # our own export is no tileset of the user's


def test_the_stated_tileset_is_the_only_one_edited(game):
    game.write("tiles.png", SHEET)
    beside = game.write("ground.tsx", TSX)
    stated = game.write("maps/ground.tsx", TSX.replace("tiles.png", "../tiles.png"))
    assert update(game, "--set", "sprite.atlas=maps/ground.tsx") == []
    assert (len(objects(stated)), beside.read_text("utf-8")) == (5, TSX)


@pytest.mark.parametrize(
    ("text", "arguments", "words"),
    [
        (TSX, ["--grid", "4"], "ground.tsx', none of its frames is a tile"),
        (TSX.replace('columns="5"', 'columns="4"'), [], "in 4 columns, but the image has 5"),
        (TSX.replace(" <image", '<grid orientation="isometric" width="8" height="4"/><image'), [], "isometric"),
    ],
    ids=["another grid", "a resized image", "isometric"],
)
def test_a_tileset_that_does_not_fit_is_a_warning_and_stays_whole(game, text, arguments, words):
    game.write("tiles.png", SHEET)
    path = game.write("ground.tsx", text)
    assert words in game.run("export", "tiled", ".", "--update", *arguments).stderr
    assert path.read_bytes() == text.encode()


@pytest.mark.parametrize(
    "data",
    [
        TSX.replace("UTF-8", "UTF-16").encode("utf-16"),
        TSX.replace('SYSTEM "map.dtd"', "[<!ENTITY t \"<tile id='4'/>\">]")
        .replace("<wangsets>", "&t;<wangsets>")
        .encode(),
        TSX[:-30].encode(),
        TSX.replace('<tile id="3"', '<tile id="2"').encode(),
    ],
    ids=["UTF-16", "entities", "cut short", "an id twice"],
)
def test_a_tileset_that_cannot_be_edited_is_an_error_and_stays_whole(game, data):
    game.write("tiles.png", SHEET)
    path = game.write("tiles.tsx", data)
    assert update(game, status=1)
    assert path.read_bytes() == data


def test_a_failed_image_keeps_its_objects(game):
    game.write("tiles.png", SHEET)
    path = game.write("ground.tsx", TSX)
    update(game)
    updated = path.read_bytes()
    game.write("tiles.png", b"")
    assert update(game, status=1) == [("tiles.png", "unreadable")]
    assert path.read_bytes() == updated


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes, and links need a privilege there")
def test_the_file_is_edited_behind_its_link_and_keeps_its_mode(game):
    game.write("tiles.png", SHEET)
    real = game.write(".store/ground.tsx", TSX)
    os.symlink(real, "ground.tsx")
    real.chmod(0o440)
    assert update(game, status=1) == [("ground.tsx", "unwritable")]
    real.chmod(0o660)
    assert update(game) == []
    assert (os.path.islink("ground.tsx"), stat.S_IMODE(real.stat().st_mode)) == (True, 0o660)
    assert b"assetproc" in real.read_bytes()
    assert os.listdir(".store") == ["ground.tsx"]


def test_the_manual(game):
    game.write("assets/tiles.png", SHEET)
    path = game.write("assets/ground.tsx", BARE)
    run_manual(game, "tiled.md", "Into your own tileset")
    assert list(objects(path)) == [0, 1, 2, 3, 4]


def changes(game, *arguments):
    """Update with no settings, and return the line that counts the changed tiles."""
    return game.run("export", "tiled", ".", "--update", "--strict", *arguments).stdout.splitlines()[0]


def test_bare_tiles_are_walkable_where_the_user_has_drawn_shapes(game):
    game.write("tiles.png", SHEET)
    path = game.write("ground.tsx", TSX)
    assert changes(game).startswith("ground.tsx: changed 0 tiles; left 4 tiles walkable, because you have drawn")
    assert path.read_bytes() == TSX.encode()
    game.write("assetproc.toml", "[[rule]]\nmatch = 'tiles.png'\nframes = ['4']\nsprite.method = 'box'")
    assert changes(game).startswith("ground.tsx: changed 1 tile; left 3 tiles walkable")
    assert list(objects(path)) == [2, 4]


def test_an_opaque_tileset_is_walkable(game):
    game.write("tiles.png", png((40, 8), (0, 0, 40, 8)))
    path = game.write("ground.tsx", BARE)
    assert "left 5 tiles walkable, because no tile has a clear pixel" in changes(game)
    assert path.read_bytes() == BARE.encode()
    assert changes(game, "--method", "tile") == "ground.tsx: changed 5 tiles"


def test_a_dry_run_counts_and_writes_nothing(game):
    game.write("tiles.png", SHEET)
    game.write("hero.png", png((4, 4), (0, 0, 2, 2)))
    path = game.write("ground.tsx", BARE)
    assert changes(game, "--dry-run", "--out", "out") == "ground.tsx: would change 5 tiles"
    assert (path.read_bytes(), (game / "out").exists()) == (BARE.encode(), False)
    assert "--update" in game.run("export", "tiled", "--out", "out", "--dry-run", status=2).stderr


@pytest.mark.parametrize(("name", "format"), [("ground.tsx", "tsx"), ("ground.tsj", "json"), ("ground.json", "json")])
@pytest.mark.parametrize("has_list", [True, False], ids=["listed", "written by 1.1"])
def test_a_deleted_shape_stays_deleted(game, name, format, has_list):
    game.write("tiles.png", SHEET)
    path = game.write("first.tsx", BARE)
    assert changes(game) == "first.tsx: changed 5 tiles"
    text = re.sub('<tile id="3">.*?</tile>', "", path.read_text())
    path.write_text(text if has_list else re.sub("<properties>.*?</properties>", "", text, count=1))
    saved = saved_by_tiled(path, format)
    path.unlink()
    path = game.write(name, saved)
    assert changes(game) == f"{name}: changed 0 tiles"
    changes(game, "--method", "circle")
    assert list(objects(path)) == [0, 1, 2, 4]
    path.write_text(path.read_text().replace("0-4 of", "0-2, 4 of"))
    changes(game)
    assert list(objects(path)) == [0, 1, 2, 3, 4]


def test_new_tiles_are_filled_when_the_image_grows_wider(game):
    game.write("tiles.png", png((8, 16), (0, 4, 8, 16)))
    path = game.write("ground.tsx", BARE.replace('"5"', '"1"').replace(' width="40" height="8"', ""))
    changes(game)
    path.write_text(re.sub('<tile id="1">.*?</tile>', "", path.read_text()).replace('columns="1"', 'columns="2"'))
    game.write("tiles.png", png((16, 16), (0, 4, 16, 16)))
    changes(game)
    assert list(objects(path)) == [0, 1, 3]


def test_a_collection_that_is_saved_as_json(game):
    game.write("art/rock.png", png((8, 8), (0, 0, 4, 4)))
    tiles = [{"id": 3, "image": "../art/rock.png", "imagewidth": 8, "imageheight": 8}]
    tileset = {"type": "tileset", "name": "p", "tilewidth": 8, "tileheight": 8, "tilecount": 1, "tiles": tiles}
    path = game.write("maps/props.json", json.dumps(tileset))
    assert changes(game).endswith("props.json: changed 1 tile")
    assert corners(*objects(path)[3]) == ring(0, 0, 4, 4)
