"""Writes a sheet as a TileSet resource. Godot 3's and Godot 4's have little in common but the name."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from msgspec.structs import asdict, replace

from assetproc.engines.exporting.fixtures import FILTER_KEYS, MATERIAL_KEYS, Fixture
from assetproc.engines.exporting.target import Rendered
from assetproc.engines.exporting.tiles import grid_of, tile_fixtures, tiles_of
from assetproc.engines.godot.export.document import Document, Properties, Version, call, quoted
from assetproc.engines.godot.export.shapes_2d import add_physics, add_shapes, lost_densities
from assetproc.engines.godot.reading.tile_sets import AtlasGrid
from assetproc.formats.atlases.cells import Rect, Size
from assetproc.settings.sprite import SpriteSettings
from assetproc.sidecar.base import Physics
from assetproc.sidecar.sprites import Frame, Sprite

_TEXTURE_EXTENSIONS = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".dds")
_STRING = "4"  # This is the number of TYPE_STRING in Godot 4's Variant.Type.


class _Tile(NamedTuple):
    id: int  # This is the index of the tile's frame.
    frame: Frame
    solids: list[Fixture]


def tile_set(version: Version, sprite: Sprite, settings: SpriteSettings, path: str) -> Rendered:
    """Return the TileSet's file, or only a warning if the frames are not on a grid or Godot cannot load the image."""
    if not (path.isprintable() and path.lower().endswith(_TEXTURE_EXTENSIONS)):
        return Rendered({}, ["Godot cannot load the image, so it got no TileSet; save it as a PNG with a plain name"])
    frames, omissions = tiles_of(sprite, settings)
    grid = _atlas_grid([frame.rect for frame in frames.values()], sprite.size)
    if not grid:
        return Rendered({}, ["its frames do not lie on an even grid, so it got no TileSet; cut it by sprite.grid"])
    tiles = []
    for index, frame in frames.items():
        # Godot 3 measures a tile's shapes from its top-left, and Godot 4 from its centre.
        fixtures = tile_fixtures(frame, (0, 0) if version == 3 else (frame.rect[2] / 2, frame.rect[3] / 2))
        tiles.append(_Tile(index, frame, [fixture for fixture in fixtures if not fixture.physics.sensor]))
        omissions += tile_omissions(version, fixtures)

    document = Document(version)
    texture = document.texture(path)
    properties = _single_tiles(document, texture, tiles) if version == 3 else _atlas(document, texture, tiles, grid)
    return Rendered({".tres": document.as_resource("TileSet", properties)}, omissions)


def _atlas_grid(rects: list[Rect], size: Size) -> AtlasGrid | None:
    """Return a grid on which each rectangle spans whole cells of its own, if there is one."""
    # First try a grid that has the same margin and spacing on both axes. A sheet with empty rows would also fit a grid
    # with wider spacing, but its tiles would then get other coordinates.
    if even := grid_of(rects, size):
        return AtlasGrid(even.cell, (even.margin, even.margin), (even.spacing, even.spacing))
    if not rects:
        return None
    axes = []
    for axis in (0, 1):
        margin, side = min(rect[axis] for rect in rects), min(rect[axis + 2] for rect in rects)
        step = math.gcd(*(rect[axis] - margin for rect in rects), *(rect[axis + 2] - side for rect in rects)) or side
        if step < side:
            return None
        axes.append((side, margin, step - side))
    grid = AtlasGrid(*zip(*axes, strict=True))
    spans = map(grid.cells_of, rects)
    used = [(x + dx, y + dy) for x, y, width, height in spans for dx in range(width) for dy in range(height)]
    return grid if len(set(used)) == len(used) else None


def tile_omissions(version: Version, fixtures: list[Fixture]) -> Iterator[str]:
    """Yield a message for each thing about a tile's shapes that a TileSet cannot hold."""
    yield from lost_densities(fixtures)
    for fixture in fixtures:
        if fixture.physics.sensor:
            yield f"a TileSet has no sensors, so {fixture.title} was left out; place an Area2D over such tiles"
            continue
        if fixture.name is not None:
            yield f"a TileSet cannot name shapes, so {fixture.title} is in it with no name; go by the tile's name"
        if version == 3:
            keys = (key for key in (*MATERIAL_KEYS, *FILTER_KEYS) if getattr(fixture.physics, key) is not None)
            yield from (f"Godot 3's TileSet has no {key}; set it on the TileMap" for key in keys)


def _single_tiles(document: Document, texture: str, tiles: list[_Tile]) -> Properties:
    """Return the properties of Godot 3's TileSet, in which each tile names its own part of the image."""
    properties: dict[str, str] = {}
    for index, frame, solids in tiles:
        shapes = [
            f'{{"one_way": {"true" if fixture.physics.one_way else "false"}, '
            f'"shape": {shape.reference}, "shape_transform": {shape.transform()}}}'
            for fixture in solids
            for shape in add_shapes(document, fixture, is_tile=True)
        ]
        properties |= {
            f"{index}/name": quoted(frame.name),
            f"{index}/texture": texture,
            f"{index}/region": call("Rect2", frame.rect),
            f"{index}/shapes": f"[{', '.join(shapes)}]",
        }
    return properties


def _atlas(document: Document, texture: str, tiles: list[_Tile], grid: AtlasGrid) -> Properties:
    """Return the properties of Godot 4's TileSet, with polygons only, and a layer for each set of physics keys."""
    source = {
        "texture": texture,
        "margins": call("Vector2i", grid.margin),
        "separation": call("Vector2i", grid.spacing),
        "texture_region_size": call("Vector2i", grid.tile),
    }
    layers: dict[Physics, int] = {}
    for _, frame, solids in tiles:
        column, row, *size = grid.cells_of(frame.rect)
        if size != [1, 1]:
            source[f"{column}:{row}/size_in_atlas"] = call("Vector2i", size)
        tile = f"{column}:{row}/0"
        source[tile] = "0"
        on_layers = [(layers.setdefault(layer_keys(each.physics), len(layers)), each) for each in solids]
        source |= {f"{tile}/{name}": value for name, value in polygon_properties(on_layers).items()}
        source[f"{tile}/custom_data_0"] = quoted(frame.name)

    properties = {"tile_size": call("Vector2i", grid.tile)}
    for physics, layer in layers.items():
        # A layer exists only once one of its properties is set.
        keys = {"collision_layer": "1", **add_physics(document, asdict(physics), "physics_material")}
        properties |= {f"physics_layer_{layer}/{key}": value for key, value in keys.items()}
    return properties | {
        "custom_data_layer_0/name": quoted("frame"),
        "custom_data_layer_0/type": _STRING,
        "sources/0": document.resource("TileSetAtlasSource", source),
    }


def layer_keys(physics: Physics) -> Physics:
    """Return the physics keys that belong to a physics layer of Godot 4's TileSet, and not to one polygon."""
    return replace(physics, sensor=None, one_way=None, density=None)


def polygon_properties(fixtures: Iterable[tuple[int, Fixture]]) -> dict[str, str]:
    """Return the properties of a Godot 4 tile that has these fixtures, each on the physics layer with that index."""
    properties = {}
    counts: Counter[int] = Counter()
    for layer, fixture in fixtures:
        for ring in fixture.polygons:
            polygon = f"physics_layer_{layer}/polygon_{counts[layer]}"
            counts[layer] += 1
            properties[f"{polygon}/points"] = call("PackedVector2Array", chain.from_iterable(ring))
            if fixture.physics.one_way:
                properties[f"{polygon}/one_way"] = "true"
    return properties
