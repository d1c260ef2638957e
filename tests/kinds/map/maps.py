"""Writes small maps, and judges the shapes that are built from them."""

import base64
import gzip
import json
import zlib

import numpy as np
import shapely

from assetproc.engines.tiled.maps.cells import zstd
from tests.images import blocks, png

_Y, _X = np.indices((16, 16))
# Tiles 1 to 5: a block, a 45° ramp, the two halves of a 2:1 ramp, and a ledge.
TILES = png(np.hstack([_X >= 0, _X + _Y >= 15, _X // 2 + _Y >= 15, _X // 2 + _Y >= 7, blocks((16, 16), (0, 0, 16, 4))]))
FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120 = (1 << bit for bit in (31, 30, 29, 28))
_COMPRESSORS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}


def element(tag, *children, **attributes):
    stated = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f"<{tag}{stated}>{''.join(children)}</{tag}>"


def tileset(*children, image="tiles.png", **attributes):
    defaults = {"firstgid": 1, "name": "ground", "tilewidth": 16, "tileheight": 16}
    return element("tileset", *children, element("image", source=image) if image else "", **defaults | attributes)


def properties(**values):
    types = {bool: "bool", int: "int", float: "float", str: "string"}
    each = (element("property", name=k, type=types[type(v)], value=str(v).lower()) for k, v in values.items())
    return element("properties", *each)


def gids(rows):
    """Return an array from rows of digits, in which a dot is an empty cell."""
    if isinstance(rows, str):
        rows = [[0 if letter == "." else int(letter) for letter in row] for row in rows.split()]
    return np.array(rows, "<u4")


def packed(rows, compression):
    return base64.b64encode(_COMPRESSORS[compression](gids(rows).tobytes())).decode()


def layer(rows, *children, name="Ground", **attributes):
    height, width = gids(rows).shape
    data = element("data", "\n" + ",\n".join(",".join(map(str, row)) for row in gids(rows)) + "\n", encoding="csv")
    return element("layer", *children, data, name=name, width=width, height=height, **attributes)


def tmx(*children, size=(8, 8), **attributes):
    defaults = {"version": "1.8", "orientation": "orthogonal", "tilewidth": 16, "tileheight": 16}
    return element("map", *children, width=size[0], height=size[1], **defaults | attributes)


def tmj(*layers, **fields):
    ground = {"firstgid": 1, "name": "ground", "image": "tiles.png", "tilewidth": 16, "tileheight": 16}
    defaults = {"type": "map", "orientation": "orthogonal", "width": 8, "height": 8, "tilewidth": 16, "tileheight": 16}
    return json.dumps(
        defaults | {"compressionlevel": -1, "layers": layers, "tilesets": [ground]} | fields, sort_keys=True
    )


def built(game, text, *arguments, name="level.tmx"):
    """Build the map with no warning, and return the shapes of each of its first level's layers."""
    if not (game / "tiles.png").exists():
        game.write("tiles.png", TILES)
    game.write(name, text)
    game.run("build", name, "--strict", *arguments)
    return {each["name"]: each["shapes"] for each in game.sidecar(name)["levels"][0]["layers"]}


def area_of(shapes):
    return shapely.union_all([shapely.Polygon(ring) for shape in shapes for ring in shape["polygons"]])


def outers(shape):
    return [outline["outer"] for outline in shape["outlines"]]


def ring(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def assert_is_merged(shape, expected, tolerance=0.0):
    """Judge a shape against the area that it should cover. `tolerance` is a distance."""
    islands = [shapely.Polygon(outline["outer"], outline["holes"]) for outline in shape["outlines"]]
    assert tolerance or shapely.MultiPolygon(islands).is_valid
    for island in islands:
        assert island.exterior.is_simple and island.exterior.is_ccw  # shapely's y points up.
        assert all(hole.is_simple and not hole.is_ccw for hole in island.interiors)
        for each in (island.exterior, *island.interiors):
            edges = np.diff(each.coords, axis=0)
            following = np.roll(edges, -1, axis=0)
            assert (edges[:, 0] * following[:, 1] != edges[:, 1] * following[:, 0]).all()
    whole, pieces = shapely.union_all(shapely.make_valid(islands)), area_of([shape])
    for found in (whole, pieces):
        assert found.symmetric_difference(expected).area <= tolerance * expected.length + 1e-6
    assert expected.difference(pieces.buffer(0.2 if tolerance else 1e-6)).is_empty
    assert sum(island.length for island in islands) <= expected.length * (1 + tolerance) + 1e-6
