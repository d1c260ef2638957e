"""Converts COLLADA's transform elements, unit and up axis into (4, 4) matrices."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

import numpy as np

from assetproc.formats.meshes.limits import damaged
from assetproc.formats.meshes.readers.collada.document import values
from assetproc.formats.meshes.readers.text import parse_numbers
from assetproc.geometry.arrays import Floats
from assetproc.geometry.transforms import IDENTITY, product, rotation, scaling, translation

_TO_Y_UP = {"X_UP": rotation((0, 0, 1), 90), "Y_UP": IDENTITY, "Z_UP": rotation((1, 0, 0), -90)}


def to_metres_y_up(root: Element) -> Floats:
    unit = root.find("asset/unit")
    metres = parse_numbers(b"1" if unit is None else unit.get("meter", "1").encode())
    if len(metres) != 1 or not metres[0] > 0:
        raise damaged("its <unit> is not a length above 0")
    up = root.findtext("asset/up_axis", "").strip().upper() or "Y_UP"
    if up not in _TO_Y_UP:
        raise damaged(f"its <up_axis> is {up[:40]!r}, not X_UP, Y_UP or Z_UP")
    return product(_TO_Y_UP[up], scaling([metres[0]] * 3))


def local_transform(node: Element) -> Floats:
    """Multiply the node's transform elements together. The last element is applied to a vertex first."""
    transform = IDENTITY
    for element in node:
        if element.tag in _TRANSFORMS:
            count, build = _TRANSFORMS[element.tag]
            arguments = values(element)
            if len(arguments) != count:
                raise damaged(f"a <{element.tag}> has {len(arguments)} numbers, not {count}")
            transform = product(transform, build(arguments))
    return transform


def affine(rows: Floats) -> Floats:
    """Build a (4, 4) matrix from 16 numbers in row order, forcing the last row to be 0, 0, 0, 1."""
    return np.vstack([rows[:12].reshape(3, 4), IDENTITY[3]])


def _look_at(arguments: Floats) -> Floats:
    """Return the matrix that places a node at the eye, with its -Z axis towards the point of interest."""
    eye, interest, up = arguments.reshape(3, 3)
    back = _normalized(eye - interest)
    right = _normalized(np.cross(up, back))
    return affine(np.stack([right, np.cross(back, right), back, eye], axis=1).ravel())


def _skew(arguments: Floats) -> Floats:
    """Return the matrix of a RenderMan skew, given an angle and two axes.

    Points shift parallel to the second axis, by the amount that rotates the first axis through the angle.
    """
    rotated_axis, shift_axis = _normalized(arguments[1:4]), _normalized(arguments[4:7])
    parallel = (rotated_axis * shift_axis).sum()
    across = _normalized(rotated_axis - parallel * shift_axis)
    start_angle = np.arcsin(parallel)
    matrix = np.eye(4)
    matrix[:3, :3] += (np.tan(start_angle + np.radians(arguments[0])) - np.tan(start_angle)) * np.outer(
        shift_axis, across
    )
    return matrix if arguments[0] else IDENTITY


def _normalized(vector: Floats) -> Floats:
    unit: Floats = vector / np.sqrt((vector * vector).sum())
    return unit


# Maps each transform element to how many numbers it holds, and the function that builds its matrix.
_TRANSFORMS: dict[str, tuple[int, Callable[[Floats], Floats]]] = {
    "matrix": (16, affine),
    "translate": (3, lambda arguments: translation(arguments.tolist())),
    "scale": (3, lambda arguments: scaling(arguments.tolist())),
    "rotate": (4, lambda arguments: rotation(arguments[:3].tolist(), float(arguments[3]))),
    "lookat": (9, _look_at),
    "skew": (7, _skew),
}
