import os
import sys
from xml.etree import ElementTree
from xml.sax.saxutils import quoteattr

import pytest
import shapely

from tests.aseprite import aseprite, cel, layer
from tests.engines.art import AWKWARD, atlas, picture, png, ring, saved, write_hero, write_packed, write_sliced
from tests.engines.programs import corners, run_manual, tiled, tiled_picture

LAYOUT = ("tilewidth", "tileheight", "margin", "spacing", "columns", "tilecount")


def tiles(tileset):
    """By id: the frame's name and its polygons."""

    def polygons(tile):
        shapes = tile.get("objectgroup", {"objects": []})["objects"]
        return list(map(corners, shapes))

    return {tile["id"]: (properties(tile)["frame"], polygons(tile)) for tile in tileset["tiles"]}


def properties(owner):
    return {each["name"]: each["value"] for each in owner.get("properties", [])}


def write_map(game, content, columns, side):
    size = f'width="{columns}" height="1" tilewidth="{side}" tileheight="{side}"'
    return game.write("level.tmx", f'<map version="1.8" orientation="orthogonal" {size}>{content}</map>')


def test_a_single_image_is_found_from_the_output_folder(game):
    game.write("art/ores/gem.png", png((16, 10), (1, 2, 5, 8)))
    game.run("export", "tiled", "art", "--out", "maps/sets", "--set", "sprite.origin=bottom-center")
    tileset = tiled(game / "maps/sets/ores/gem.png.tsx")
    assert tileset["image"] == "../../../art/ores/gem.png"
    assert [tileset[key] for key in LAYOUT] == [16, 10, 0, 0, 1, 1]
    assert tiles(tileset) == {0: ("gem", [ring(1, 2, 5, 8)])}


def test_a_grid_with_a_margin_spacing_and_empty_cells(game):
    game.write("sheet.png", png((32, 17), (3, 2, 6, 5), (26, 13, 30, 15)))
    settings = "--grid 8x6 --set sprite.margin=2 --set sprite.spacing=2 --set sprite.color_key=#00ff00"
    game.run("export", "tiled", ".", "--out", ".", *settings.split())
    tileset = tiled(game / "sheet.png.tsx")
    assert [tileset[key] for key in LAYOUT] == [8, 6, 2, 2, 3, 6]
    assert (tileset["image"], tileset["transparentcolor"]) == ("sheet.png", "#00ff00")
    empty = {index: (f"sheet_{index}", []) for index in range(6)}
    assert tiles(tileset) == empty | {0: ("sheet_0", [ring(1, 0, 4, 3)]), 5: ("sheet_5", [ring(4, 3, 8, 5)])}


def test_a_combined_shape_goes_on_every_tile(game):
    game.write("walk.png", png((16, 8), (1, 2, 3, 6), (11, 2, 14, 6)))
    game.run("export", "tiled", ".", "--out", ".", "--grid", "8", "--set", "sprite.combine=true")
    assert tiles(tiled(game / "walk.png.tsx")) == dict.fromkeys([0, 1], ("walk", [ring(1, 2, 6, 6)]))


def test_a_combined_atlas_is_a_warning(game):
    game.write("set.png", png((8, 4), (0, 0, 8, 4)))
    game.write("set.json", atlas(("a", (0, 0, 4, 4)), ("b", (4, 0, 4, 4))))
    assert game.codes("export", "tiled", ".", "--out", ".", "--set", "sprite.combine=true") == [
        ("set.png", "not-exported")
    ]


def test_a_tile_has_all_its_polygons(game):
    game.write("pair.png", png((40, 8), (0, 0, 6, 8), (30, 0, 40, 8)))
    game.run("export", "tiled", ".", "--out", ".", "--method", "outline")
    assert sorted(tiles(tiled(game / "pair.png.tsx"))[0][1]) == [ring(0, 0, 6, 8), ring(30, 0, 40, 8)]


def test_an_atlas_on_a_grid_is_numbered_by_place_and_keeps_its_names(game):
    game.write("set.png", png((14, 4), (0, 0, 2, 2), (5, 0, 9, 4)))
    game.write("set.json", atlas((AWKWARD + "\n\t", (5, 0, 4, 4)), ("bell\a", (0, 0, 4, 4))))
    assert game.codes("export", "tiled", ".", "--out", ".") == []
    tileset = tiled(game / "set.png.tsx")
    assert [tileset[key] for key in LAYOUT] == [4, 4, 0, 1, 3, 3]
    assert tiles(tileset) == {0: ("bell\ufffd", [ring(0, 0, 2, 2)]), 1: (AWKWARD + "\n\t", [ring(0, 0, 4, 4)])}


def test_any_other_atlas_is_a_collection(game):
    game.write("set.png", png((16, 8), (0, 0, 2, 2), (7, 2, 12, 8)))
    game.write("set.json", atlas(("small", (0, 0, 4, 4)), ("large", (6, 1, 9, 7))))
    assert game.codes("export", "tiled", ".", "--out", ".") == []
    assert '<tile id="1" x="6" y="1" width="9" height="7">' in (game / "set.png.tsx").read_text()
    tileset = tiled(game / "set.png.tsx")
    assert [tile["image"] for tile in tileset["tiles"]] == ["set.png", "set.png"]
    assert tiles(tileset) == {0: ("small", [ring(0, 0, 2, 2)]), 1: ("large", [ring(1, 1, 6, 7)])}


def test_a_trimmed_frame_is_a_tile_of_what_is_left_and_a_rotated_one_a_warning(game):
    write_packed(game, "packed")
    warning = game.run("export", "tiled", ".", "--out", ".").stderr
    assert "not-exported: 1 of 3 frames got no tile" in warning
    assert "frame 'turned'" in warning
    assert '<tile id="1" x="10" y="0" width="6" height="5">' in (game / "packed.png.tsx").read_text()
    tileset = tiled(game / "packed.png.tsx")
    assert tiles(tileset) == {0: ("plain", [ring(1, 2, 5, 8)]), 1: ("trimmed", [ring(0, 0, 6, 5)])}
    assert properties(tileset["tiles"][1]) == {"frame": "trimmed", "offset_x": 9, "offset_y": 3}


def test_a_trimmed_frame_does_not_renumber_the_others(game):
    trim = {"trimmed": True, "spriteSourceSize": {"x": 1, "y": 1, "w": 2, "h": 2}, "sourceSize": {"w": 4, "h": 4}}
    game.write("set.png", png((12, 4), (0, 0, 12, 4)))
    game.write("set.json", atlas(("cut", (8, 0, 2, 2), trim), ("second", (4, 0, 4, 4)), ("first", (0, 0, 4, 4))))
    game.run("export", "tiled", ".", "--out", ".", "--strict")
    assert [name for name, _ in tiles(tiled(game / "set.png.tsx")).values()] == ["first", "second", "cut"]


def test_named_shapes_are_named_objects_with_their_properties(game):
    write_hero(game)
    write_sliced(game)
    game.run("export", "tiled", "--out", ".", "--strict")
    idle, attack = ({o["name"]: o for o in t["objectgroup"]["objects"]} for t in tiled(game / "hero.png.tsx")["tiles"])
    assert (list(idle), list(attack)) == (["body", "feet"], [AWKWARD, "body", "feet"])
    assert properties(idle["body"]) == {"category": 2, "collides_with": -3, "friction": 0.5, "restitution": 0.25}
    assert corners(idle["feet"]) == ring(10, 26, 18, 32)
    hit = attack[AWKWARD]
    assert (hit["ellipse"], properties(hit)) == (True, {"sensor": True})
    assert [hit[key] for key in ("x", "y", "width", "height")] == pytest.approx([20, 9, 10, 10], abs=0.01)
    own, grip = tiled(game / "sword.png.tsx")["tiles"][0]["objectgroup"]["objects"]
    assert (own["name"], properties(own), grip["name"], properties(grip)) == ("", {}, "grip", {"sensor": True})
    assert corners(grip) == ring(12, 1, 15, 5)


def test_a_mirrored_frame_gives_way_to_the_one_that_its_pixels_show(game):
    place = 'x="0" y="0" width="8" height="8"'
    frames = f'<SubTexture name="left" {place} flipX="true"/><SubTexture name="right" {place}/>'
    game.write("set.png", png((8, 8), (0, 0, 2, 2)))
    game.write("set.xml", f'<TextureAtlas imagePath="set.png">{frames}</TextureAtlas>')
    assert "cannot be mirrored, as frame 'left' is" in game.run("export", "tiled", ".", "--out", ".").stderr
    assert tiles(tiled(game / "set.png.tsx")) == {0: ("right", [ring(0, 0, 2, 2)])}


def test_a_sprite_with_no_possible_tile_gets_no_file(game):
    game.write("set.png", png((8, 8), (0, 0, 2, 2)))
    game.write("set.json", atlas(("turned", (0, 0, 8, 8), {"rotated": True})))
    assert game.codes("export", "tiled", ".", "--out", "out") == [("set.png", "not-exported")]
    assert not (game / "out").exists()


def test_an_animation_gives_its_first_picture(game):
    first, second = picture((8, 8), (0, 0, 2, 2)), picture((8, 8), (4, 4, 8, 8))
    game.write("blink.gif", saved(first, "GIF", save_all=True, append_images=[second], disposal=2))
    assert game.codes("export", "tiled", ".", "--out", ".") == [("blink.gif", "not-exported")]
    assert tiles(tiled(game / "blink.gif.tsx")) == {0: ("blink_0", [ring(0, 0, 2, 2)])}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse these file names")
def test_tiled_finds_images_with_awkward_names(game):
    names = ["a&b <é> 'q' \"r\".png", "c:d.png", "e\u0301.png"]
    for name in [*names, os.fsdecode(b"\xff.png")]:
        game.write(name, png((8, 4), (0, 0, 2, 2)))
    assert game.codes("export", "tiled", ".", "--out", ".", "--grid", "4") == [("\udcff.png", "not-exported")]
    tilesets = [
        f"<tileset firstgid='{1 + 2 * n}' source={quoteattr(f'./{name}.tsx')}/>" for n, name in enumerate(names)
    ]
    layer = '<layer width="3" height="1"><data encoding="csv">1,3,5</data></layer>'
    drawn = tiled_picture(write_map(game, "".join(tilesets) + layer, columns=3, side=4))
    assert drawn.tobytes() == picture((12, 4), (0, 0, 2, 2), (4, 0, 6, 2), (8, 0, 10, 2)).tobytes()


def test_the_manual(sample_game):
    reference = run_manual(sample_game, "tiled.md", "A new tileset")[0]
    (tileset,) = tiled(write_map(sample_game, reference, columns=1, side=32))["tilesets"]
    assert tileset["image"] == "assets/sprites/coin.png"
    assert [(name, len(polygons)) for name, polygons in tiles(tileset).values()] == [(f"coin_{n}", 1) for n in range(6)]


def objects_in(game, *arguments):
    game.run("export", "tiled", ".", "--out", "out", "--strict", *arguments)
    (path,) = (game / "out").glob("*.tsx")
    return tiled(path)["tiles"][0]["objectgroup"]["objects"]


def test_a_box_is_a_rectangle(game):
    game.write("a.png", png((16, 16), (3, 5, 10, 9)))
    (item,) = objects_in(game, "--method", "box")
    assert ([item[key] for key in ("x", "y", "width", "height")], "polygon" in item) == ([3, 5, 7, 4], False)


def test_an_outline_is_one_polygon_unless_it_has_a_hole(game):
    frame = (40, 0, 70, 10), (40, 20, 70, 30), (40, 0, 50, 30), (60, 0, 70, 30)
    game.write("a.png", png((70, 30), (0, 0, 10, 30), (0, 20, 30, 30), *frame))
    letter, *pieces = map(corners, objects_in(game, "--method", "outline", "--set", "sprite.tolerance=0"))
    assert sorted(letter) == [[0, 0], [0, 30], [10, 0], [10, 20], [30, 20], [30, 30]]
    assert shapely.union_all(list(map(shapely.Polygon, pieces))).area == 800


def test_only_a_collision_layer_blocks(game):
    art = [layer("art"), layer("collision"), cel(0, "#### #### ####"), cel(1, ".... .... .##.")]
    game.write("tree.aseprite", aseprite((4, 3), art))
    game.run("export", "tiled", ".", "--out", "out")
    objects = ElementTree.parse(game / "out/tree.aseprite.tsx").iterfind(".//object")
    assert [each.attrib for each in objects] == [{"id": "1", "x": "1", "y": "2", "width": "2", "height": "1"}]


def test_a_collection_has_no_transparent_colour(game):
    game.write("a.png", png((16, 8), (0, 0, 16, 8)))
    rects = "sprite.rects=[[0, 0, 3, 3], [4, 0, 8, 8]]"
    said = game.run("export", "tiled", ".", "--out", "out", "--set", rects, "--set", "sprite.color_key=#ff00ff").stderr
    assert "no transparent colour in a collection" in said
    assert "trans=" not in (game / "out/a.png.tsx").read_text()


def test_a_collision_layer_keeps_the_physics_keys_of_the_frames_own_shape(game):
    art = [layer("art"), layer("collision"), cel(0, "#### #### ####"), cel(1, ".... .... .##.")]
    game.write("tree.aseprite", aseprite((4, 3), art))
    game.write("assetproc.toml", "[sprite]\ncategory = 2\nfriction = 1\nshapes.collision.friction = 0.5")
    game.run("export", "tiled", "--out", "out")
    (only,) = ElementTree.parse(game / "out/tree.aseprite.tsx").iterfind(".//object")
    assert {each.get("name"): each.get("value") for each in only.iter("property")} == {
        "category": "2",
        "friction": "0.5",
    }
    game.run("build", ".", "--no-config", "--set", "sprite.category=2")
    (frame,) = game.sidecar("tree.aseprite")["frames"]
    assert frame["physics"] == frame["shapes"]["collision"]["physics"] == {"category": 2}
