"""Makes the data from which page/scenes/model/ draws a model. Points are normalised, and packed as 32-bit floats."""

from typing import Any

from assetproc.gallery.colors import LABEL, Color, shape_color
from assetproc.gallery.model.layers import Layer
from assetproc.gallery.model.triangles import MAX_TRIANGLES, Space, simplified
from assetproc.gallery.model.wireframes import Wireframe
from assetproc.geometry.arrays import Floats

_MAX_EDGES = 20_000  # In one layer.
_MIN_ALLOWANCE = 64  # A shape may keep this many triangles and edges, however many the rest of its layer has.


def viewer_data(meshes: list[Floats], layers: list[Layer], space: Space, notes: list[str]) -> object:
    """Return the data. `meshes` holds the model's triangles, and then the posed model's if those differ."""
    posed = len(meshes) - 1
    encoded = [_layer(layer, space, notes) | {"mesh": posed if layer.is_animated else 0} for layer in layers]
    return {"scene": "model", "notes": [*dict.fromkeys(notes)], "meshes": [*map(_packed, meshes)], "layers": encoded}


def _layer(layer: Layer, space: Space, notes: list[str]) -> dict[str, Any]:
    triangle_share = MAX_TRIANGLES / max(1, sum(len(wire.triangles) for wire in layer.shapes))
    edge_share = _MAX_EDGES / max(1, sum(len(wire.edges) for wire in layer.shapes))
    if min(triangle_share, edge_share) < 1:
        notes.append(f"The layer '{layer.title}' is too detailed to draw in full, so small parts may be missing.")

    def shape(wire: Wireframe, color: Color, has_faces: bool) -> dict[str, Any]:
        points = space.normalised(wire.points)
        max_triangles = max(_MIN_ALLOWANCE, int(triangle_share * len(wire.triangles)))
        return {
            "name": wire.name,
            "color": color,
            "hasFaces": has_faces,
            "isSolid": wire.is_convex,
            "isSensor": wire.is_sensor,
            "triangles": _packed(simplified([points[wire.triangles]] if has_faces else [], max_triangles)),
            "edges": _packed(points[wire.longest_edges(max(_MIN_ALLOWANCE, int(edge_share * len(wire.edges))))]),
            # A sphere is a capsule whose two ends are the same point.
            "capsule": wire.radius and {"ends": points[[0, -1]].round(7).tolist(), "radius": wire.radius / space.size},
        }

    shapes = [shape(wire, LABEL, False) for wire in layer.overall]
    shapes += [shape(wire, shape_color(index), True) for index, wire in enumerate(layer.shapes)]
    return {"title": layer.title, "shapes": shapes, "isListed": layer.is_animated, "isLabelled": layer.is_labelled}


def _packed(points: Floats) -> bytes:
    return points.astype("<f4").tobytes()
