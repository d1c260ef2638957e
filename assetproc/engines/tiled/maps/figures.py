"""Turns Tiled's objects into figures, and their properties into physics keys."""

import math
from contextlib import suppress

import msgspec
import numpy as np

from assetproc.engines.levels import Figure, compose, translation
from assetproc.engines.tiled.maps.document import Object, Properties, properties_by_name
from assetproc.formats.shape_names import letters_of
from assetproc.geometry.arrays import Floats
from assetproc.sidecar.base import Physics

_PHYSICS_KEYS = {letters_of(key): key for key in Physics.__struct_fields__} | {"issensor": "sensor"}
_MASK_KEYS = ("category", "collides_with")
_ELLIPSE_SIDES = 16
# These are the corners of a polygon whose sides touch the unit circle, with a side at its top, bottom, left and right.
_ANGLES = (np.arange(_ELLIPSE_SIDES) + 0.5) * math.tau / _ELLIPSE_SIDES
_AROUND_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) / math.cos(math.pi / _ELLIPSE_SIDES)


def figure_of(item: Object, projection: Floats) -> Figure | None:
    """Return an object that is not a tile as a figure, or None if it is a point or a text."""
    size = np.array([item.width, item.height])
    if (stated := item.polygon or item.polyline) is not None:
        points = np.array([(point.x, point.y) for point in stated]).reshape(-1, 2)
        is_closed = bool(item.polygon) or (len(points) > 3 and (points[0] == points[-1]).all())
        figure = Figure(points, "polygon" if is_closed else "line")
    elif item.point or item.text is not None or not size.all():
        return None
    elif item.ellipse:
        figure = Figure((_AROUND_CIRCLE + 1) * size / 2, "ellipse")
    elif item.capsule:
        radius = np.abs(size).min() / 2
        figure = Figure(size / 2 + _AROUND_CIRCLE * radius + np.sign(_AROUND_CIRCLE) * (np.abs(size) / 2 - radius))
    else:
        figure = Figure(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size)
    skew = np.column_stack([projection[:, :2], (0, 0)])
    placed = figure.moved(compose(skew, placement_of(item, projection)))
    return placed._replace(name=item.name or None, physics=physics_of(item.properties))


def placement_of(item: Object, projection: Floats) -> Floats:
    """Return the matrix that turns an object about its position and moves it there."""
    return compose(rotation(item.rotation), translation(*projection @ (item.x, item.y, 1)))


def rotation(degrees: float) -> Floats:
    """Return the matrix of a clockwise turn. It is rounded, so that a quarter turn is exact."""
    cosine, sine = (round(function(math.radians(degrees)), 15) for function in (math.cos, math.sin))
    return np.array([[cosine, -sine, 0], [sine, cosine, 0]])


def physics_of(properties: Properties) -> Physics:
    """Read the properties that are named like physics keys. One whose value has the wrong type is ignored."""
    values = {}
    for name, value in properties_by_name(properties).items():
        if key := _PHYSICS_KEYS.get(letters_of(name)):
            with suppress(msgspec.ValidationError):
                found = getattr(msgspec.convert({key: value}, Physics, strict=False), key)
                values[key] = found % 2**32 if key in _MASK_KEYS and found else found  # Tiled's integers are signed.
    return Physics(**values)


def stated_solidity(properties: Properties) -> bool | None:
    """Return the value of a tile's property `collides` or `solid`, if it has one."""
    stated = (value for name, value in properties_by_name(properties).items() if name.lower() in ("collides", "solid"))
    return next((str(value).lower() in ("true", "1") for value in stated), None)
