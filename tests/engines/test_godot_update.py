"""`export godot4 --update` edits a file of the user's, so these tests look at every byte, and ask the real Godot."""

import re

import pytest

from tests.engines.art import obj, png
from tests.godot4 import PROJECT, import_project, run_script

# There are four 8x8 tiles. Tile N has art at (0, 2N, 8, 8).
SHEET = png((32, 8), *((8 * n, 2 * n, 8 * n + 8, 8) for n in range(4)))
DRAWN = "0:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-1.50, 0, 1, 0, 0, 2)"
LAYER = "physics_layer_0/collision_layer = 16"


def source(*lines, name="a", texture='ExtResource("1")', tiles=range(4)):
    head = [f'[sub_resource type="TileSetAtlasSource" id="{name}"]', f"texture = {texture}"]
    return "\n".join([*head, "texture_region_size = Vector2i(8, 8)", *(f"{n}:0/0 = 0" for n in tiles), *lines, ""])


def resource(*sections, own=(), image='path="res://art/tiles.png"'):
    head = ['[gd_resource type="TileSet" format=3]\n', f'[ext_resource type="Texture2D" {image} id="1"]\n']
    return "\n".join([*head, *(sections or [source()]), "[resource]", *own, 'sources/0 = SubResource("a")', ""])


def tile_set(name, *lines):
    return "\n".join(
        [f'[sub_resource type="TileSet" id="set_{name}"]', *lines, f'sources/0 = SubResource("{name}")', ""]
    )


def scene(*sections):
    head = ["[gd_scene format=3]\n", '[ext_resource type="Texture2D" path="res://art/tiles.png" id="1"]\n']
    script = '[sub_resource type="GDScript" id="s"]\nscript/source = "# é\n[resource]\n0:0/0 = \\"\n"\n'
    return "\n".join([*head, script, *sections, '[node name="Level" type="Node2D"]\n'])


@pytest.fixture
def project(game):
    game.write("project.godot", PROJECT)
    game.write("art/tiles.png", SHEET)
    game.write("assetproc.toml", "")
    return game


def update(game, *arguments):
    return game.run("export", "godot4", "--update", "--strict", *arguments).stdout


def polygons(path):
    """Return the box of each polygon, by the start of its property's name."""
    boxes = {}
    for name, text in re.findall(r"(?m)^(.*)/points = PackedVector2Array\((.*)\)", path.read_text("utf-8")):
        values = list(map(float, text.split(", ")))
        name = name.replace("/physics_layer_", " layer ").replace("/polygon_", " #")
        boxes[name] = (min(values[0::2]), min(values[1::2]), max(values[0::2]), max(values[1::2]))
    return boxes


ALL_FOUR = {f"{n}:0/0 layer 0 #0": (-4, 2 * n - 4, 4, 4) for n in range(4)}


@pytest.mark.parametrize("text", [resource(own=[LAYER]), scene(source(), tile_set("a", LAYER))], ids=["tres", "tscn"])
@pytest.mark.parametrize(("start", "newline", "end"), [("", "\n", "\n"), ("\ufeff", "\r\n", "")])
def test_only_our_lines_are_added_and_a_second_run_changes_nothing(project, text, start, newline, end):
    before = (start + text.rstrip().replace("\n", newline) + end).encode()
    path = project.write("levels/é b.tres" if "gd_resource" in text else "levels/é b.tscn", before)
    assert "would change 4 tiles" in update(project, "--dry-run")
    assert path.read_bytes() == before
    assert "changed 4 tiles" in update(project)
    assert polygons(path) == ALL_FOUR
    ours = rf"\d:0/0/(physics_layer_0/polygon_0/points|metadata/assetproc) = [^\r\n]*{newline}"
    assert re.sub(ours.encode(), b"", path.read_bytes()) == before
    written = path.stat().st_mtime_ns
    assert "changed 0 tiles" in update(project)
    assert path.stat().st_mtime_ns == written


def test_our_shapes_follow_the_art_but_edited_and_deleted_ones_stay(project):
    path = project.write("tiles.tres", resource())
    update(project)
    text = re.sub(r"0:0/0/physics.*\n", "", path.read_text()).replace("(-4, -2, 4, -2,", "(-4, -1, 4, -2,")
    path.write_text(text)
    project.write("art/tiles.png", png((32, 8), (0, 4, 16, 8), (16, 6, 24, 8)))
    assert "changed 2 tiles; kept the polygons that you edited on 1 tile" in update(project)
    assert polygons(path) == {"1:0/0 layer 0 #0": (-4, -2, 4, 4), "2:0/0 layer 0 #0": (-4, 2, 4, 4)}
    assert "(-4, -1, 4, -2," in path.read_text() and "3:0/0/" not in path.read_text()

    path.write_text(re.sub(r"0:0/0/metadata.*\n", "", path.read_text()))
    update(project)
    assert polygons(path)["0:0/0 layer 0 #0"] == (-4, 0, 4, 4)


@pytest.mark.parametrize(
    ("text", "art", "reason"),
    [
        (resource(source(DRAWN), own=[LAYER]), SHEET, "you have drawn shapes"),
        (resource(), png((32, 8), (0, 0, 32, 8)), "no tile has a clear pixel"),
        (resource(own=["tile_shape = 1"]), SHEET, "isometric or hexagonal"),
    ],
    ids=["drawn", "opaque", "isometric"],
)
def test_bare_tiles_stay_walkable_unless_a_setting_chooses_their_method(project, text, art, reason):
    project.write("art/tiles.png", art)
    path = project.write("tiles.tres", text)
    assert reason in update(project)
    assert path.read_text() == text
    project.write("assetproc.toml", '[[rule]]\nmatch = "*.png"\nframes = ["2"]\nsprite.method = "box"')
    assert "changed 1 tile;" in update(project)
    assert "2:0/0 layer 0 #0" in polygons(path) and (DRAWN in path.read_text()) == (DRAWN in text)


def test_a_tile_with_a_navigation_polygon_stays_walkable(project):
    path = project.write("tiles.tres", resource(source('1:0/0/navigation_layer_0/polygon = SubResource("n")')))
    update(project)
    assert polygons(path).keys() == ALL_FOUR.keys() - {"1:0/0 layer 0 #0"}


def test_every_tile_set_of_an_image_is_updated_except_a_backdrop(project):
    beside, far = (project.write(name, resource()) for name in ("art/tiles.tres", "levels/tiles.tres"))
    update(project)
    assert polygons(beside) == polygons(far) == ALL_FOUR
    backdrop = project.write("a.tres", resource())
    both = project.write("b.tscn", scene(source(), tile_set("a"), source(name="b", tiles=[3]), tile_set("b", LAYER)))
    assert update(project, "--method", "tile").count("backdrop") == 2
    assert (backdrop.read_text(), list(polygons(both))) == (resource(), ["3:0/0 layer 0 #0"])


def test_an_image_is_found_by_its_uid_and_through_an_atlas_texture(project):
    project.write("art/tiles.png.import", '[remap]\nuid="uid://abc"\n')
    moved = project.write("moved.tres", resource(image='uid="uid://abc" path="res://old.png"'))
    wrapper = (
        '[gd_resource type="AtlasTexture" format=3]\n[ext_resource type="Texture2D" path="art/tiles.png" id="1"]\n'
    )
    project.write("part.tres", wrapper + '[resource]\natlas = ExtResource("1")\nregion = Rect2(16, 0, 16, 8)\n')
    wrapped = project.write("wrapped.tres", resource(source(tiles=[0, 1]), image='path="res://part.tres"'))
    update(project)
    assert (polygons(moved), list(polygons(wrapped).values())) == (ALL_FOUR, list(ALL_FOUR.values())[2:])


def test_a_large_tile_takes_the_shapes_of_the_cells_that_another_tile_set_uses(project):
    project.write("cells.tres", resource())
    large = project.write("large.tres", resource(source("1:0/size_in_atlas = Vector2i(2, 1)", tiles=[1])))
    update(project)
    assert polygons(large) == {"1:0/0 layer 0 #0": (-8, -2, 0, 4), "1:0/0 layer 0 #1": (0, 0, 8, 4)}


def test_what_cannot_be_written_is_a_warning(project):
    def warnings(*arguments):
        return project.run("export", "godot4", "--update", *arguments).stderr

    assert "no tileset uses any of its images" in warnings()
    path = project.write("tiles.tres", resource())
    assert "do not match 4 tiles" in warnings("--set", "sprite.grid=none")
    assert "has no sensors" in warnings("--set", "sprite.sensor=true")
    assert path.read_text() == resource()
    apart = resource().replace('"TileSet"', '"TileSetAtlasSource"').partition("\n[resource]")[0]
    path.write_text(re.sub(r"\[sub_resource.*", "[resource]", apart))
    assert "is not built into a TileSet" in warnings()


def test_other_assets_are_passed_over_unless_there_is_a_folder_for_them(project):
    project.write("tiles.tres", resource())
    project.write("hero.png", png((8, 8), (1, 1, 5, 5)))
    project.write("crate.obj", obj(A=[(0, 0, 0), (1, 0, 0), (0, 2, 3)]))
    update(project)
    update(project, "--out", "out")
    assert list(project.files("out")) == ["crate.obj.tscn", "hero.png.tscn"]


def test_a_damaged_file_is_left_as_it_is(project):
    text = resource().replace("[resource]", "<<<<<<< HEAD\n[resource]")
    path = project.write("tiles.tres", text)
    assert "merge conflict" in project.run("export", "godot4", "--update", status=1).stderr
    assert path.read_text() == text


SAVE_AND_PROBE = """
var tiles = load("res://tiles.tres")
ResourceSaver.save(tiles)
var atlas = tiles.get_source(0)
var map = TileMapLayer.new()
map.tile_set = tiles
root.add_child(map)
var found = {"layers": [], "tiles": {}}
for layer in tiles.get_physics_layers_count():
    var material = tiles.get_physics_layer_physics_material(layer)
    found.layers.append([tiles.get_physics_layer_collision_layer(layer), material.friction if material else null])
for index in atlas.get_tiles_count():
    var place = atlas.get_tile_id(index)
    for alternative in atlas.get_alternative_tiles_count(place):
        map.set_cell(Vector2i.ZERO, 0, place, alternative)
        await steps()
        var box = null
        for y in range(-20, 20):
            for x in range(-20, 20):
                var query = PhysicsPointQueryParameters2D.new()
                query.position = map.map_to_local(Vector2i.ZERO) + Vector2(x + 0.5, y + 0.5)
                if root.world_2d.direct_space_state.intersect_point(query):
                    box = Rect2(x, y, 1, 1) if box == null else box.merge(Rect2(x, y, 1, 1))
        var data = atlas.get_tile_data(place, alternative)
        var layer = range(tiles.get_physics_layers_count()).filter(data.get_collision_polygons_count)[0]
        var one_way = data.is_collision_polygon_one_way(layer, 0)
        var facts = [box.position.x, box.position.y, box.end.x, box.end.y, layer, one_way]
        found.tiles["%d/%d" % [place.x, alternative]] = facts
return found
"""


@pytest.mark.engine
@pytest.mark.slow
def test_godot_collides_with_the_tiles_and_we_know_them_after_it_has_saved(project):
    # The margins are (4, 10) and the separation is (2, 0). The last tile spans two cells.
    project.write("art/tiles.png", png((52, 18), (4, 10, 10, 12), (14, 10, 22, 13), (26, 12, 30, 16), (35, 14, 50, 18)))
    lines = [
        *("margins = Vector2i(4, 10)", "separation = Vector2i(2, 0)", "0:0/0 = 0"),
        *("0:0/1 = 1", "0:0/1/flip_h = true", "0:0/1/texture_origin = Vector2i(1, 3)"),
        *("0:0/2 = 2", "0:0/2/transpose = true", "0:0/2/flip_v = true", "1:0/0 = 0", "2:0/0 = 0"),
        *("3:0/size_in_atlas = Vector2i(2, 1)", "3:0/0 = 0", "3:0/0/texture_origin = Vector2i(-5, 0)"),
    ]
    path = project.write(
        "tiles.tres", resource(source(*lines, tiles=[]), own=[LAYER, "physics_layer_1/collision_layer = 4"])
    )
    rules = {
        0: 'method = "box"',
        1: "one_way = true\nsprite.category = 4",
        2: 'method = "circle"\nsprite.friction = 0.1',
    }
    config = (f'[[rule]]\nmatch = "*.png"\nframes = ["{frame}"]\nsprite.{line}\n' for frame, line in rules.items())
    project.write("assetproc.toml", 'sprite.method = "box"\n' + "".join(config))
    update(project)
    import_project()
    written = path.read_text()
    found = run_script(SAVE_AND_PROBE)
    assert found["layers"] == [[16, None], [4, None], [16, pytest.approx(0.1)]]
    assert found["tiles"] == {
        "0/0": [-4, -4, 2, -2, 0, False],
        "0/1": [-3, -7, 3, -5, 0, False],
        "0/2": [-4, -2, -2, 4, 0, False],
        "1/0": [-4, -4, 4, -1, 1, True],
        "2/0": [-2, -2, 2, 2, 2, False],
        "3/0": [-3, 0, 12, 4, 0, False],
    }
    saved = path.read_text()
    assert saved != written
    assert update(project).startswith("tiles.tres: changed 0 tiles\n") and path.read_text() == saved
    project.write("assetproc.toml", 'sprite.method = "none"')
    assert "changed 6 tiles" in update(project)
    assert "polygon" not in path.read_text() and "assetproc" not in path.read_text().replace("_assetproc", "")


def test_polygons_stay_ours_when_an_older_godot_rounds_them_to_six_digits(project):
    path = project.write("tiles.tres", resource())
    settings = "--set", "sprite.shape=[[0.1234567, 0], [7.7654321, 1], [3, 7]]"
    update(project, *settings)
    rounded, count = re.subn(r"\d\.\d{6,}", lambda found: f"{float(found[0]):.6g}", path.read_text())
    path.write_text(rounded)
    assert count and update(project, *settings).startswith("tiles.tres: changed 0 tiles\n")
