"""Makes the data from which page/scenes/map/ draws a map. As in a sidecar, points start at the level's corner."""

from itertools import chain, cycle
from typing import Any, NamedTuple

import msgspec
import numpy as np

from assetproc.gallery.colors import NAMED, PIECES, Color
from assetproc.gallery.map.art import DrawnLayer, DrawnLevel
from assetproc.sidecar.base import Physics, Ring
from assetproc.sidecar.maps import Map, MapShape

_MAX_VERTICES = 4_000_000  # This counts the outlines and the polygons of all the levels.


class ShapeColors(NamedTuple):
    """A named shape has the colour of its name, and any other shape has the colour of its layer."""

    of_layers: dict[str, Color]
    of_names: dict[str, Color]

    def of(self, layer: str, name: str | None) -> Color:
        return self.of_layers[layer] if name is None else self.of_names[name]


def shape_colors(record: Map) -> ShapeColors:
    layers = [layer for level in record.levels for layer in level.layers if layer.shapes]
    layer_names = dict.fromkeys(layer.name for layer in layers)
    names = dict.fromkeys(shape.name for layer in layers for shape in layer.shapes if shape.name is not None)
    return ShapeColors(dict(zip(layer_names, cycle(PIECES))), dict(zip(names, cycle(NAMED))))


def lines_of(shape: MapShape) -> list[Ring]:
    """Return the shape's polyline, or else the rings of its outlines, each with its first point repeated."""
    rings = (ring for outline in shape.outlines or () for ring in (outline.outer, *outline.holes))
    return [shape.polyline] if shape.polyline else [[*ring, ring[0]] for ring in rings]


def count_vertices(shape: MapShape) -> int:
    return sum(map(len, shape.polygons))


def bounds_of(level: DrawnLevel) -> tuple[float, float, float, float]:
    """Return the rectangle that holds the level, and any shapes that stick out of it."""
    boxes = [shape.box for layer in level.layers for shape in layer.shapes if shape.box]
    points = np.array([(0, 0), (1, 1), level.level.size, *(box.min for box in boxes), *(box.max for box in boxes)])
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return left, top, right - left, bottom - top


def viewer_data(levels: list[DrawnLevel], first_shown: int, colors: ShapeColors) -> object:
    room, written = _MAX_VERTICES, []
    for level in levels:
        notes = [f"The art is shown at 1/{level.factor} of its size. The shapes are exact."] if level.factor > 1 else []
        layers = []
        for layer in level.layers:
            needed = sum(count_vertices(shape) + sum(map(len, lines_of(shape))) for shape in layer.shapes)
            if needed > room:
                notes.append(f"The map has too many vertices to show the shapes of {layer.name}.")
                layer = layer._replace(shapes=())
            else:
                room -= needed
            layers.append(_layer(layer, colors))
        geometry = {"size": level.level.size, "bounds": bounds_of(level), "factor": level.factor}
        written.append({"name": level.level.name, **geometry, "notes": notes, "layers": layers})
    return {"scene": "map", "notes": [], "levels": written, "firstShown": first_shown}


def _layer(layer: DrawnLayer, colors: ShapeColors) -> dict[str, Any]:
    return {
        "name": layer.name,
        "color": colors.of_layers.get(layer.name),
        "png": layer.png,
        "rect": layer.rect,
        "opacity": layer.opacity,
        "shapes": [
            {
                "name": shape.name,
                "color": colors.of(layer.name, shape.name),
                "physics": msgspec.to_builtins(shape.physics or Physics()),
                "lines": _packed(lines_of(shape)),
                "polygons": _packed(shape.polygons),
            }
            for shape in layer.shapes
        ],
    }


def _packed(rings: list[Ring]) -> bytes:
    """Return each ring's number of points and then its coordinates, all as 32-bit floats."""
    numbers = chain.from_iterable((len(ring), *chain.from_iterable(ring)) for ring in rings)
    return np.fromiter(numbers, "<f4").tobytes()
