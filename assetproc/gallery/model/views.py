"""A model's meshes, shaded as clay and seen without perspective from a corner, the front, the side and the top."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from assetproc.gallery.model.raster import Buffer, depths, rasterise
from assetproc.geometry.arrays import Floats
from assetproc.geometry.transforms import rotation, transformed
from assetproc.kinds.model.mesh import Mesh, placed_vertices

_CLAY = np.array([186, 194, 212], np.float32)
_LIGHT = np.array([0.36, 0.66, 0.66])  # from over the viewer's right shoulder
_BATCH = 1 << 15  # triangles
_WORK = 1 << 25  # pixels drawn for one view, hidden ones too; past this it is drawn coarser


class Camera(NamedTuple):
    name: str
    matrix: Floats  # (4, 4) to x right, y down and z towards the viewer
    pixels: int  # along each side of its buffer


def _camera(name: str, yaw: float, pitch: float, pixels: int) -> Camera:
    return Camera(name, np.diag([1.0, -1, 1, 1]) @ rotation((1, 0, 0), pitch) @ rotation((0, 1, 0), -yaw), pixels)


CAMERAS = (
    _camera("corner", -36, 26, 1024),
    _camera("front", 0, 0, 360),
    _camera("side", -90, 0, 360),
    _camera("top", 0, 90, 360),
)


class Space(NamedTuple):
    """Brings a model of any size and place to about the unit cube, where one set of tolerances serves."""

    center: Floats
    size: float

    def normalised(self, points: Floats) -> Floats:
        return (points - self.center) / self.size


class View(NamedTuple):
    """The buffer is stretched over the model's bounds in the camera's space, so a thin model is as well sampled."""

    camera: Camera
    space: Space
    low: Floats
    span: Floats
    image: Image.Image  # RGBA
    depth: Floats  # in the camera's space; far behind where there is no surface


def render(meshes: Sequence[Mesh]) -> list[View]:
    space = space_of(meshes)
    bounds = _bounds(meshes, space)

    def projected(triangles: Floats) -> Iterator[Floats]:
        """For each camera (axis, corner, triangle), from 0 to 1."""
        for camera, (low, span) in zip(CAMERAS, bounds, strict=True):
            yield ((transformed(triangles, camera.matrix) - low) / span).T.reshape(3, 3, -1)

    work = sum(np.array([_work(x, y) for x, y, _ in projected(batch)]) for batch in triangle_batches(meshes, space))
    sides = [_affordable(camera.pixels, *cost) for camera, cost in zip(CAMERAS, np.array(work), strict=True)]
    buffers = [np.zeros((side, side), np.int32) for side in sides]
    for batch in triangle_batches(meshes, space):
        a, b, c = batch.reshape(3, -1, 3)
        normals = np.cross(b - a, c - a)
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
        for camera, buffer, (x, y, depth) in zip(CAMERAS, buffers, projected(batch), strict=True):
            rasterise(buffer, x * len(buffer), y * len(buffer), depth, _shades(transformed(normals, camera.matrix)))
    return [_view(each, space, *bound, buffer) for each, bound, buffer in zip(CAMERAS, bounds, buffers, strict=True)]


def space_of(meshes: Sequence[Mesh]) -> Space:
    low, high = _extent(np.concatenate([_extent(placed_vertices(mesh)) for mesh in meshes]))
    return Space((low + high) / 2, float((high - low).max()) or 1.0)


def _bounds(meshes: Sequence[Mesh], space: Space) -> list[tuple[Floats, Floats]]:
    """In each camera's space, the meshes' least coordinates and their span."""
    extents = [
        [_extent(transformed(batch, camera.matrix)) for camera in CAMERAS] for batch in triangle_batches(meshes, space)
    ]
    wholes = (_extent(np.concatenate(seen)) for seen in zip(*extents, strict=True))
    return [(low, np.maximum(high - low, 1e-9)) for low, high in wholes]


def _extent(points: Floats) -> Floats:
    return np.array([points.min(axis=0), points.max(axis=0)])


def triangle_batches(meshes: Sequence[Mesh], space: Space) -> Iterator[Floats]:
    """Triangles as (3n, 3): all their first corners, then the second, then the third. Small meshes share a batch."""
    waiting: list[Floats] = []
    count = 0
    for mesh in meshes:
        vertices = space.normalised(placed_vertices(mesh))
        for start in range(0, len(mesh.triangles), _BATCH):
            waiting.append(vertices[mesh.triangles[start : start + _BATCH].T])
            if (count := count + waiting[-1].shape[1]) >= _BATCH:
                yield np.concatenate(waiting, axis=1).reshape(-1, 3)
                waiting, count = [], 0
    if waiting:
        yield np.concatenate(waiting, axis=1).reshape(-1, 3)


def _work(x: Floats, y: Floats) -> tuple[float, float]:
    """The triangles' summed area and summed height."""
    areas = np.abs((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])) / 2
    return float(areas.sum()), float(np.ptp(y, axis=0).sum())


def _affordable(pixels: int, area: float, height: float) -> int:
    """A buffer's side. Foliage and triangle soups cover each pixel thousands of times. A row costs about 8 pixels."""
    return max(32, int(min(pixels, math.sqrt(_WORK / max(area, 1)), _WORK / 8 / max(height, 1))))


def _shades(normals: Floats) -> Buffer:
    """Both sides of a face are lit alike, since files disagree on winding."""
    x, y, z = normals.T * np.where(normals[:, 2] < 0, -1, 1)
    lit = (x * _LIGHT[0] - y * _LIGHT[1] + z * _LIGHT[2]).clip(0, 1)
    shades: Buffer = (255 * (0.42 + 0.46 * lit + 0.14 * z)).clip(1, 255).astype(np.int32)
    return shades


def _view(camera: Camera, space: Space, low: Floats, span: Floats, buffer: Buffer) -> View:
    covered, nearness = buffer > 0, depths(buffer)
    # Parallel faces get one shade, so the far ones are dimmed, and a step in depth gets a dark edge.
    light = (buffer & 255).astype(np.float32) / 255 * (1 - min(0.3, float(span[2])) * (1 - nearness))
    for lit, near in ((light, nearness), (light.T, nearness.T)):
        lit[1:-1][(near[:-2] + near[2:] - 2 * near[1:-1]) * float(span[2]) > 0.012] *= 0.6
    pixels = np.dstack([*((light * part).astype(np.uint8) for part in _CLAY), covered * np.uint8(255)])
    depth = np.where(covered, float(low[2]) + nearness * float(span[2]), -np.inf)
    return View(camera, space, low, span, Image.fromarray(pixels), depth)
