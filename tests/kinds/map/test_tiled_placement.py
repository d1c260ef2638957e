"""Shapes lie where Tiled draws the tiles and the objects. Tiled's own tmxrasterizer is the judge."""

import numpy as np
import pytest
import shapely
from scipy.ndimage import binary_erosion

from tests.engines.programs import saved_by_tiled, tiled_picture
from tests.images import blocks, png
from tests.kinds.map.maps import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    TURN_120,
    area_of,
    built,
    element,
    gids,
    layer,
    tileset,
    tmx,
)

pytestmark = pytest.mark.engine

EXACT = "--method", "outline", "--set", "sprite.tolerance=0"
GRIDS = [
    {"orientation": "orthogonal", "tilewidth": 40, "tileheight": 32},
    {"orientation": "isometric", "tilewidth": 64, "tileheight": 32},
    {"orientation": "isometric", "tilewidth": 62, "tileheight": 31},
    *(
        {"orientation": orientation, "tilewidth": 64, "tileheight": 48, "staggeraxis": axis, "staggerindex": index}
        | more
        for orientation, more in (("staggered", {}), ("hexagonal", {"hexsidelength": 20}))
        for axis in "xy"
        for index in ("odd", "even")
    ),
]
each_grid = pytest.mark.parametrize("grid", GRIDS, ids=lambda grid: "-".join(map(str, grid.values())))


def letter(width, height):
    """An L with unequal arms, which looks different under every flip."""
    return blocks((width, height), (2, 2, 6, height - 4), (2, height - 9, width - 9, 7))


def write_tilesets(game, **attributes):
    """Gids 1 and 2 are a sheet's, and 3 is a collection's tile, which is larger than a cell and has an offset."""
    game.write("tiles.png", png(np.pad(np.hstack([letter(24, 20), np.zeros((20, 2)), letter(24, 20)[::-1]]), 1)))
    game.write("art/tall.png", png(letter(30, 50)))
    tall = element("tile", element("image", source="art/tall.png"), id=0)
    sheet = tileset(tilewidth=24, tileheight=20, margin=1, spacing=2, **attributes)
    return sheet, tileset(element("tileoffset", x=5, y=-3), tall, image=None, firstgid=3, **attributes)


def random_gids(shape, grid, seed=0):
    random = np.random.default_rng(seed)
    bits = FLIP_X, FLIP_Y, FLIP_DIAGONAL, *([TURN_120] if grid["orientation"] == "hexagonal" else [])
    ids = random.integers(0, 4, shape)
    return (ids + sum(random.integers(0, 2, shape) * bit for bit in bits)) * (ids > 0)


def assert_drawn_alike(game, shapes, margin=(0, 0), name="level.tmx", blur=1):
    """Compare the shapes with Tiled's picture, apart from `blur` pixels along their edges."""
    drawn = np.array(tiled_picture(game / name).convert("RGBA"))[..., 3] > 20
    y, x = np.indices(drawn.shape) + 0.5
    ours = shapely.intersects_xy(area_of(shapes), x - margin[0], y - margin[1])
    differing = binary_erosion(ours != drawn, np.ones((blur + 1, blur + 1)))
    assert (drawn.sum() > 300, differing.sum()) == (True, 0)
    return drawn.shape[::-1]


@each_grid
def test_tiles(game, grid):
    text = tmx(*write_tilesets(game), layer(random_gids((5, 6), grid)), size=(6, 5), **grid)
    shapes = built(game, text, *EXACT)["Ground"]
    size = assert_drawn_alike(game, shapes, blur=grid["orientation"] == "hexagonal" or grid["tileheight"] % 2)
    assert game.sidecar("level.tmx")["levels"][0]["size"] == list(size)


@each_grid
def test_an_infinite_map(game, grid):
    # Tiled 1.8 misplaces an infinite isometric map, unless its chunks start at 0 and reach as far as its stated size.
    places = [(0, 0), (16, 16)] if grid["orientation"] == "isometric" else [(-16, -32), (0, -16)]
    chunks = (
        element(
            "chunk",
            ",".join(map(str, random_gids(256, grid, seed) * (np.arange(256) % 7 == 0))),
            x=x,
            y=y,
            width=16,
            height=16,
        )
        for seed, (x, y) in enumerate(places)
    )
    data = element("layer", element("data", *chunks, encoding="csv"), name="Ground", width=30, height=20)
    shapes = built(game, tmx(*write_tilesets(game), data, size=(32, 32), infinite=1, **grid), *EXACT)["Ground"]
    size = assert_drawn_alike(game, shapes)
    assert game.sidecar("level.tmx")["levels"][0]["size"] == list(size)


def test_the_offsets_of_groups_and_layers_add_up(game):
    inner = element("group", layer(gids("12 31"), offsetx=3, offsety=-30), offsetx=-10, offsety=4)
    text = tmx(*write_tilesets(game), element("group", inner, offsetx=2, offsety=1), size=(4, 4), **GRIDS[0])
    # Tiled widens its picture by the offsets, which does not move the level's own corner.
    assert_drawn_alike(game, built(game, text, *EXACT)["Ground"], margin=(5, 25), blur=0)


@pytest.mark.parametrize("grid", [GRIDS[0], GRIDS[1], GRIDS[3]], ids=lambda grid: grid["orientation"])
@pytest.mark.parametrize("alignment", ["unspecified", "topleft", "center", "right"])
def test_tile_objects(game, grid, alignment):
    objects = [
        element("object", gid=1, x=60, y=70),
        element("object", gid=3 | FLIP_X, x=150, y=100, width=60, height=75),
        element("object", gid=2 | FLIP_Y, x=100, y=160, width=48, height=30, rotation=30),
    ]
    tilesets = write_tilesets(game, objectalignment=alignment)
    text = tmx(*tilesets, element("objectgroup", *objects, name="Things"), size=(8, 8), **grid)
    assert_drawn_alike(game, built(game, text, *EXACT)["Things"])


@pytest.mark.parametrize("grid", [GRIDS[0], GRIDS[1]], ids=lambda grid: grid["orientation"])
def test_drawn_objects(game, grid):
    objects = [
        element("object", x=20, y=30, width=50, height=30, rotation=20),
        element("object", element("ellipse"), x=120, y=40, width=70, height=40, rotation=-15),
        element("object", element("polygon", points="0,0 70,10 30,25 60,70 -10,50"), x=80, y=140, rotation=45),
    ]
    if grid["orientation"] == "isometric":  # There Tiled draws an ellipse's box as well.
        del objects[1]
    text = tmx(element("objectgroup", *objects, name="Things"), **grid)
    assert_drawn_alike(game, built(game, text)["Things"], blur=5)  # Tiled adds outlines, shadows and a handle.


def test_an_object_from_a_template_is_as_if_it_were_written_out(game):
    game.write("art/tiles.tsx", write_tilesets(game)[1].replace("art/", ""))
    tall = element("tileset", firstgid=7, source="../art/tiles.tsx"), element("object", gid=7, width=60, height=50)
    game.write("templates/tall.tx", element("template", *tall))
    layers = []
    for keys in ({"template": "templates/tall.tx"}, {"gid": 3, "width": 60, "height": 50}):
        objects = [element("object", x=20, y=90, **keys | more) for more in ({}, {"rotation": 90, "width": 30})]
        text = tmx(*write_tilesets(game), element("objectgroup", *objects, name="Things"), **GRIDS[0])
        layers.append(built(game, text, *EXACT))
    assert layers[0] == layers[1]
    assert_drawn_alike(game, layers[0]["Things"])


@pytest.mark.parametrize("name", ["level.tmj", "level.json"])
def test_the_json_that_tiled_saves_gives_the_same_shapes(game, name):
    things = element("objectgroup", element("object", element("ellipse"), x=5, y=6, width=20, height=20), name="Things")
    group = element("group", layer(random_gids((4, 4), GRIDS[1]), offsetx=2.5), things)
    expected = built(game, tmx(*write_tilesets(game), group, size=(4, 4), **GRIDS[1]))
    assert built(game, saved_by_tiled(game / "level.tmx", "json"), name=name) == expected
