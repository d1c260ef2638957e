"""A sheet as a TileSet resource. Godot 3's and Godot 4's have little in common but the name."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import asdict, replace

from assetproc.engines.exporting.fixtures import FILTER_KEYS, MATERIAL_KEYS, Fixture
from assetproc.engines.exporting.target import Rendered
from assetproc.engines.exporting.tiles import grid_of, place_in, tile_fixtures, tiles_of
from assetproc.engines.godot.export.document import Document, Properties, Version, call, quoted
from assetproc.engines.godot.export.shapes_2d import add_physics, add_shapes, lost_densities
from assetproc.formats.atlases.cells import Grid
from assetproc.settings.sprite import SpriteSettings
from assetproc.sidecar.base import Physics
from assetproc.sidecar.sprites import Frame, Sprite

_TEXTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".dds")
_STRING = "4"  # Godot 4's Variant.Type


class _Tile(NamedTuple):
    id: int  # its frame's index
    frame: Frame
    solids: list[Fixture]


def tile_set(version: Version, sprite: Sprite, settings: SpriteSettings, path: str) -> Rendered:
    """No file unless the frames lie on a grid, in an image that Godot can load by that path."""
    if not (path.isprintable() and path.lower().endswith(_TEXTURE_ENDINGS)):
        return Rendered({}, ["Godot cannot load the image, so it got no TileSet; save it as a PNG with a plain name"])
    frames, omissions = tiles_of(sprite, settings)
    grid = grid_of([frame.rect for frame in frames.values()], sprite.size)
    if not grid:
        return Rendered({}, ["its frames do not lie on an even grid, so it got no TileSet; cut it by sprite.grid"])
    # Godot 3 measures a tile's shapes from its top-left, and Godot 4 from its centre.
    start = (0, 0) if version == 3 else (grid.cell[0] / 2, grid.cell[1] / 2)
    tiles = []
    for index, frame in frames.items():
        fixtures = tile_fixtures(frame, start)
        tiles.append(_Tile(index, frame, [fixture for fixture in fixtures if not fixture.physics.sensor]))
        omissions += _omissions(version, fixtures)

    document = Document(version)
    texture = document.texture(path)
    properties = _single_tiles(document, texture, tiles) if version == 3 else _atlas(document, texture, tiles, grid)
    return Rendered({".tres": document.as_resource("TileSet", properties)}, omissions)


def _omissions(version: Version, fixtures: list[Fixture]) -> Iterator[str]:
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
    """Godot 3's, where each tile names its own part of the image."""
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


def _atlas(document: Document, texture: str, tiles: list[_Tile], grid: Grid) -> Properties:
    """Godot 4's, which takes only polygons. There is a physics layer for each set of physics keys."""
    source = {
        "texture": texture,
        "margins": call("Vector2i", [grid.margin] * 2),
        "separation": call("Vector2i", [grid.spacing] * 2),
        "texture_region_size": call("Vector2i", grid.cell),
    }
    layers: dict[Physics, int] = {}
    for _, frame, solids in tiles:
        tile = "{}:{}/0".format(*place_in(grid, frame.rect))
        source[tile] = "0"
        counts: Counter[int] = Counter()
        for fixture in solids:
            layer = layers.setdefault(replace(fixture.physics, sensor=None, one_way=None, density=None), len(layers))
            for ring in fixture.polygons:
                polygon = f"{tile}/physics_layer_{layer}/polygon_{counts[layer]}"
                counts[layer] += 1
                source[f"{polygon}/points"] = document.points(ring)
                if fixture.physics.one_way:
                    source[f"{polygon}/one_way"] = "true"
        source[f"{tile}/custom_data_0"] = quoted(frame.name)

    properties = {"tile_size": call("Vector2i", grid.cell)}
    for physics, layer in layers.items():
        # A layer exists only once one of its properties is set.
        keys = {"collision_layer": "1", **add_physics(document, asdict(physics), "physics_material")}
        properties |= {f"physics_layer_{layer}/{key}": value for key, value in keys.items()}
    return properties | {
        "custom_data_layer_0/name": quoted("frame"),
        "custom_data_layer_0/type": _STRING,
        "sources/0": document.resource("TileSetAtlasSource", source),
    }
