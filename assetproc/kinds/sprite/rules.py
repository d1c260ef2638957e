"""The rules that `check` applies to sprites. Each returns what is wrong, or None."""

from collections.abc import Iterator

from assetproc.kinds.kind import FileRule, Rule
from assetproc.settings import Settings
from assetproc.sidecar.sprites import Shape, Sprite


def _max_image_size(sprite: Sprite, limit: int, settings: Settings) -> str | None:
    width, height = sprite.size
    return f"the image is {width}x{height}, over {limit} a side; scale it down" if max(width, height) > limit else None


def _power_of_two(sprite: Sprite, is_on: bool, settings: Settings) -> str | None:
    width, height = sprite.size
    is_power = width.bit_count() == height.bit_count() == 1
    return None if is_power else f"the image is {width}x{height}, not powers of two; pad or scale it"


def _require_markers(sprite: Sprite, is_on: bool, settings: Settings) -> str | None:
    frame = next((f for f in sprite.frames if f.polygons and f.method not in ("markers", "given")), None)
    return f"frame '{frame.name}' has no ring of markers; draw one" if frame else None


def _require_convex(sprite: Sprite, is_on: bool, settings: Settings) -> str | None:
    for label, shape in _shapes(sprite):
        if not (len(shape.polygons) < 2 if shape.convex is None else shape.convex):
            return f"{label} is concave; remove its dents"
    return None


def _max_polygons(sprite: Sprite, limit: int, settings: Settings) -> str | None:
    label, shape = max(_shapes(sprite), key=lambda labelled: len(labelled[1].polygons))
    problem = f"{label} has {len(shape.polygons)} polygons, over {limit}"
    return f"{problem}; use fewer markers or set sprite.polygon_budget" if len(shape.polygons) > limit else None


def _shapes(sprite: Sprite) -> Iterator[tuple[str, Shape]]:
    for frame in sprite.frames:
        yield f"the shape of frame '{frame.name}'", frame
        yield from ((f"shape '{name}' of frame '{frame.name}'", shape) for name, shape in frame.shapes.items())


def _require_shapes(sprite: Sprite, names: tuple[str, ...], settings: Settings) -> str | None:
    present = {name: None for frame in sprite.frames for name in frame.shapes}
    absent = next((name for name in names if name not in present), None)
    others = f" (there are {', '.join(map(repr, present))})" if present else ""
    return None if absent is None else f"no frame has a shape '{absent}'{others}; draw it or set sprite.shapes.{absent}"


RULES: dict[str, Rule] = {
    "max_image_size": _max_image_size,
    "power_of_two": _power_of_two,
    "require_markers": _require_markers,
    "require_convex": _require_convex,
    "max_polygons": _max_polygons,
    "require_shapes": _require_shapes,
}
FILE_RULES: dict[str, FileRule] = {}
