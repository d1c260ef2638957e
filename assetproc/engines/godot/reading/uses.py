"""What the nodes and resources of Godot 3 and 4 state of their images."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from assetproc.engines.godot.reading.animations import animated_nodes
from assetproc.engines.godot.reading.project import GodotProject, Item, Value
from assetproc.engines.godot.text import numbers
from assetproc.engines.references import Reference, Region, Use
from assetproc.formats.atlases.cells import Size

_SPRITES = ("Sprite", "Sprite2D", "Sprite3D")
# These draw all of their texture. A script's own variable says nothing, since the script may cut the image.
_SHOW_WHOLE = re.compile(
    r"Texture(Rect|Button|Progress(Bar)?)|NinePatchRect|(StyleBox|Animated)Texture|(TouchScreen)?Button|(Point)?Light2D"
    r"|Line2D"
)
_MAX_WRAPPERS = 8  # atlas textures of atlas textures


def uses_in_file(project: GodotProject, path: str) -> Iterator[Reference]:
    """Raises ValueError if a value is not what its name calls for."""
    nodes = project.nodes(path)
    for item in (*nodes.values(), *project.resources(path)):
        if item.type in _SPRITES:
            yield from _sprite(project, item)
        elif item.type == "SpriteFrames":
            yield from (
                _changed(use, purpose="frames") for use in _textures(project, item.properties.get("animations"))
            )
        elif item.type == "AtlasTexture":
            yield from _texture(project, item)
        elif item.type == "TileSetAtlasSource":
            yield from _atlas_source(project, item)
        elif item.type == "TileSet":
            yield from _godot_3_tiles(project, item)
        elif item.type.endswith("Particles2D"):
            yield from _particles(project, item)
        elif _SHOW_WHOLE.fullmatch(item.type):
            for name, value in item.properties.items():
                if name.startswith(("texture", "icon", "normal", "pressed", "frame_")):
                    yield from _textures(project, value, _region(item.text("region_rect")))
    for node, changes in animated_nodes(project, path, nodes):
        yield from (_animated(project, node, changes))


def _textures(project: GodotProject, value: Value | None, region: Region | None = None) -> Iterator[Reference]:
    """A use of each texture that the value names, or of that region of it."""
    for texture in project.named(value):
        yield from _texture(project, texture, region)


def _texture(project: GodotProject, texture: Item, region: Region | None = None) -> Iterator[Reference]:
    for _ in range(_MAX_WRAPPERS):
        if texture.path:
            yield Reference(texture.path, Use(region=region))
            return
        if texture.type == "AtlasTexture" and (outer := _region(texture.text("region"))):
            region = (outer[0] + region[0], outer[1] + region[1], *region[2:]) if region else outer
        inner = project.named(texture.properties.get("atlas" if texture.type == "AtlasTexture" else "diffuse_texture"))
        if not inner:
            return
        texture = inner[0]


def _sprite(project: GodotProject, sprite: Item) -> Iterator[Reference]:
    region = _region(sprite.text("region_rect")) if sprite.text("region_enabled") == "true" else None
    return _in_parts(_textures(project, sprite.properties.get("texture"), region), sprite, "hframes", "vframes")


def _particles(project: GodotProject, particles: Item) -> Iterator[Reference]:
    materials = project.named(particles.properties.get("material"))
    material = next((item for item in materials if item.text("particles_animation") == "true"), Item("", {}))
    uses = _textures(project, particles.properties.get("texture"))
    return _in_parts(uses, material, "particles_anim_h_frames", "particles_anim_v_frames")


def _in_parts(uses: Iterator[Reference], item: Item, columns: str, rows: str) -> Iterator[Reference]:
    across, down = (max(1, int(numbers(item.text(name, "1"), 1)[0])) for name in (columns, rows))
    return (_changed(use, purpose="frames", parts=(across, down)) if across * down > 1 else use for use in uses)


def _animated(project: GodotProject, node: Item, changes: dict[str, Value]) -> Iterator[Reference]:
    node = Item(node.type, node.properties | changes)
    if "texture:region" in changes:  # of an atlas texture
        for use in _textures(project, node.properties.get("texture")):
            yield _changed(use, purpose="frames", region=_region(node.text("texture:region")))
    elif node.type in _SPRITES:
        yield from (
            _changed(use, purpose="frames") if "region_rect" in changes else use for use in _sprite(project, node)
        )


def _atlas_source(project: GodotProject, source: Item) -> Iterator[Reference]:
    tile = _size(source.text("texture_region_size", "16, 16"))
    margin, spacing = _size(source.text("margins", "0, 0")), _size(source.text("separation", "0, 0"))
    for use in _textures(project, source.properties.get("texture")):
        yield _changed(use, purpose="tiles", tile=tile, margin=margin, spacing=spacing)


def _godot_3_tiles(project: GodotProject, tile_set: Item) -> Iterator[Reference]:
    """Each entry is one tile or, in the other modes, a region that is cut into tiles."""
    for name, value in tile_set.properties.items():
        if not re.fullmatch(r"\d+/texture", name):
            continue
        entry = name.removesuffix("texture")
        is_cut = tile_set.text(entry + "tile_mode", "0") != "0" or tile_set.text(entry + "is_autotile") == "true"
        tile = _size(tile_set.text(entry + "autotile/tile_size", "64, 64")) if is_cut else None
        spacing = max(0, int(numbers(tile_set.text(entry + "autotile/spacing", "0"), 1)[0]))
        for use in _textures(project, value, _region(tile_set.text(entry + "region"))):
            yield _changed(use, purpose="tiles", tile=tile, spacing=(spacing, spacing))


def _changed(reference: Reference, **changes: object) -> Reference:
    return Reference(reference.asset, replace(reference.use, **changes))


def _region(text: str) -> Region | None:
    """An empty one stands for the whole texture."""
    x, y, width, height = numbers(text or "0, 0, 0, 0", 4)
    return (x, y, width, height) if width > 0 and height > 0 else None


def _size(text: str) -> Size:
    x, y = numbers(text, 2)
    return max(0, round(x)), max(0, round(y))
