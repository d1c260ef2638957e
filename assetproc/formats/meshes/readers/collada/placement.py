"""COLLADA's transform elements, and the file's unit and up axis."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

import numpy as np

from assetproc.formats.meshes.limits import damaged
from assetproc.formats.meshes.readers.collada.document import values
from assetproc.formats.meshes.readers.text import numbers
from assetproc.geometry.arrays import Floats
from assetproc.geometry.transforms import IDENTITY, product, rotation, scaling, translation

_TO_Y_UP = {"X_UP": rotation((0, 0, 1), 90), "Y_UP": IDENTITY, "Z_UP": rotation((1, 0, 0), -90)}


def to_metres_y_up(root: Element) -> Floats:
    unit = root.find("asset/unit")
    metres = numbers(b"1" if unit is None else unit.get("meter", "1").encode())
    if len(metres) != 1 or not metres[0] > 0:
        raise damaged("its <unit> is not a length above 0")
    up = root.findtext("asset/up_axis", "").strip().upper() or "Y_UP"
    if up not in _TO_Y_UP:
        raise damaged(f"its <up_axis> is {up[:40]!r}, not X_UP, Y_UP or Z_UP")
    return product(_TO_Y_UP[up], scaling([metres[0]] * 3))


def local_transform(node: Element) -> Floats:
    """The product of the node's transform elements, of which the last acts first."""
    transform = IDENTITY
    for element in node:
        if element.tag in _TRANSFORMS:
            count, build = _TRANSFORMS[element.tag]
            given = values(element)
            if len(given) != count:
                raise damaged(f"a <{element.tag}> has {len(given)} numbers, not {count}")
            transform = product(transform, build(given))
    return transform


def affine(rows: Floats) -> Floats:
    """From the numbers of a matrix, row by row."""
    return np.vstack([rows[:12].reshape(3, 4), IDENTITY[3]])


def _look_at(given: Floats) -> Floats:
    """Stand at the eye, with -Z towards the point of interest."""
    eye, interest, up = given.reshape(3, 3)
    back = _unit(eye - interest)
    right = _unit(np.cross(up, back))
    return affine(np.stack([right, np.cross(back, right), back, eye], axis=1).ravel())


def _skew(given: Floats) -> Floats:
    """RenderMan's skew: points shift along the second axis by as much as turns the first through the angle."""
    turned, along = _unit(given[1:4]), _unit(given[4:7])
    parallel = (turned * along).sum()
    across = _unit(turned - parallel * along)
    before = np.arcsin(parallel)
    matrix = np.eye(4)
    matrix[:3, :3] += (np.tan(before + np.radians(given[0])) - np.tan(before)) * np.outer(along, across)
    return matrix if given[0] else IDENTITY


def _unit(vector: Floats) -> Floats:
    unit: Floats = vector / np.sqrt((vector * vector).sum())
    return unit


_TRANSFORMS: dict[str, tuple[int, Callable[[Floats], Floats]]] = {
    "matrix": (16, affine),
    "translate": (3, lambda given: translation(given.tolist())),
    "scale": (3, lambda given: scaling(given.tolist())),
    "rotate": (4, lambda given: rotation(given[:3].tolist(), float(given[3]))),
    "lookat": (9, _look_at),
    "skew": (7, _skew),
}
