"""Finds the images that the nodes and resources of a Godot 3 or 4 file draw, and how they cut and place them."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from assetproc.engines.godot.reading.animations import animated_nodes
from assetproc.engines.godot.reading.project import GodotProject, Item, Value
from assetproc.engines.godot.reading.textures import changed, drawn_part, region_of, texture_references
from assetproc.engines.godot.reading.tile_sets import atlas_source_references, godot_3_references
from assetproc.engines.godot.text import numbers
from assetproc.engines.references import Origin, Reference

_SPRITES = ("Sprite", "Sprite2D", "Sprite3D")
_ANIMATED_SPRITES = ("AnimatedSprite", "AnimatedSprite2D")
# These draw all of their texture. A texture in a script's own variable says nothing, since the script may cut it.
_DRAWS_WHOLE = re.compile(
    r"Texture(Rect|Button|Progress(Bar)?)|NinePatchRect|(StyleBox|Animated)Texture|(TouchScreen)?Button|(Point)?Light2D"
    r"|Line2D"
)


def image_references(project: GodotProject, path: str) -> Iterator[Reference]:
    """Yield the references of one scene or resource. Raise ValueError if a property has a value of the wrong type."""

    def with_sources(references: Iterable[Reference], *items: Item) -> list[Reference]:
        """Note the other files that were read for these references, since they belong in the depfile too."""
        project.visited = {value.file for item in items for value in item.properties.values()}
        found = list(references)
        via = tuple(sorted(project.visited - {path}))
        return [replace(reference, via=via) for reference in found]

    nodes, resources = project.nodes(path), project.resources(path)
    for item in (*nodes.values(), *resources):
        yield from with_sources(_references_of(project, item), item)
    sources = [item for item in resources if item.type == "TileSetAtlasSource"]
    yield from with_sources(atlas_source_references(project, sources))
    for node, changes in animated_nodes(project, path, nodes):
        at_key = Item(node.type, node.properties | changes)
        yield from with_sources(_animated(project, at_key, changes), at_key)


def _references_of(project: GodotProject, item: Item) -> Iterator[Reference]:
    if item.type in _SPRITES:
        yield from _sprite(project, item)
    elif item.type in _ANIMATED_SPRITES:
        for frames in project.named(item.properties.get("sprite_frames") or item.properties.get("frames")):
            yield from (changed(each, origin=_origin(item)) for each in _sprite_frames(project, frames))
    elif item.type == "SpriteFrames":
        yield from (replace(each, set_id=id(item)) for each in _sprite_frames(project, item))
    elif item.type == "AtlasTexture":
        yield from drawn_part(project, item)
    elif item.type == "TileSet":
        yield from godot_3_references(project, item)
    elif item.type.endswith("Particles2D"):
        yield from _particles(project, item)
    elif _DRAWS_WHOLE.fullmatch(item.type):
        for name, value in item.properties.items():
            if name.startswith(("texture", "icon", "normal", "pressed", "frame_")):
                yield from texture_references(project, value, region_of(item.text("region_rect")))


def _sprite(project: GodotProject, sprite: Item) -> Iterator[Reference]:
    region = region_of(sprite.text("region_rect")) if sprite.text("region_enabled") == "true" else None
    textures = texture_references(project, sprite.properties.get("texture"), region)
    return (changed(each, origin=_origin(sprite)) for each in _in_parts(textures, sprite, "hframes", "vframes"))


def _origin(sprite: Item) -> Origin | None:
    """Return the point of the frame that lies at the node's position."""
    if sprite.type.endswith("3D"):  # A billboard in a 3D scene says nothing about a 2D body.
        return None
    x, y = numbers(sprite.text("offset", "0, 0"), 2)
    return Origin((0, 0) if sprite.text("centered") == "false" else (0.5, 0.5), (0 - x, 0 - y))


def _sprite_frames(project: GodotProject, frames: Item) -> Iterator[Reference]:
    return (
        changed(each, purpose="frames") for each in texture_references(project, frames.properties.get("animations"))
    )


def _particles(project: GodotProject, particles: Item) -> Iterator[Reference]:
    materials = project.named(particles.properties.get("material"))
    material = next((item for item in materials if item.text("particles_animation") == "true"), Item("", {}))
    textures = texture_references(project, particles.properties.get("texture"))
    return _in_parts(textures, material, "particles_anim_h_frames", "particles_anim_v_frames")


def _in_parts(textures: Iterator[Reference], item: Item, columns: str, rows: str) -> Iterator[Reference]:
    """Cut each texture into as many columns and rows as the two named properties of the item say."""
    across, down = (max(1, int(numbers(item.text(name, "1"), 1)[0])) for name in (columns, rows))
    return (changed(each, purpose="frames", parts=(across, down)) if across * down > 1 else each for each in textures)


def _animated(project: GodotProject, node: Item, changes: dict[str, Value]) -> Iterator[Reference]:
    """Yield the references of a node as it is at one key of an animation, which has made those changes to it."""
    if "texture:region" in changes:  # The animation moves the region of the node's atlas texture.
        for each in texture_references(project, node.properties.get("texture")):
            region = region_of(node.text("texture:region"))
            yield changed(each, purpose="frames", region=region, trim=None, origin=_origin(node))
    elif node.type in _SPRITES:
        for each in _sprite(project, node):
            yield changed(each, purpose="frames") if "region_rect" in changes else each
