"""Draws the picture on a model's card: one view from a corner, with the first layer of shapes over the mesh.

It paints from back to front, with no depth buffer. Long triangles and edges are split first, so that they sort well.
"""

import numpy as np
import shapely
from PIL import Image, ImageDraw

from assetproc.gallery.colors import BACKGROUND, CLAY, shape_color, tint
from assetproc.gallery.model.layers import Layer
from assetproc.gallery.model.triangles import Space
from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.transforms import rotation, transformed

SIZE = 640, 480
_OVERSAMPLING = 2  # The picture is drawn at this multiple of its size and then reduced, which smooths the lines.
# The camera is the viewer's "Corner". In its space x points right, y points down, and z points at the viewer.
_CAMERA = np.diag([1.0, -1, 1, 1]) @ rotation((1, 0, 0), 26) @ rotation((0, 1, 0), 36)
_LIGHT = 0.36, -0.66, 0.66
_MAX_EDGES = 20_000
_MAX_SPLIT_PIECES = 20_000
_PIECE_LENGTH = 28  # In oversampled pixels.


def empty_picture() -> Image.Image:
    return Image.new("RGB", SIZE, BACKGROUND)


def draw_picture(triangles: Floats, layer: Layer, space: Space) -> Image.Image:
    """Draw the mesh and the layer. `triangles` is (n, 3, 3), and is already normalised."""
    mesh = transformed(triangles.reshape(-1, 3), _CAMERA)
    points = [transformed(space.normalised(shape.points), _CAMERA) for shape in layer.shapes]
    radii = [shape.radius / space.size for shape in layer.shapes]
    extremes = np.concatenate([mesh, *(p + sign * r for p, r in zip(points, radii, strict=True) for sign in (-1, 1))])
    size = np.multiply(SIZE, _OVERSAMPLING)
    scale = 0.92 * (size / np.maximum(np.ptp(extremes, axis=0)[:2], 1e-6)).min()
    shift = np.append(size / 2, 0) - scale * (extremes.min(axis=0) + extremes.max(axis=0)) / 2

    image = Image.new("RGB", size.tolist(), BACKGROUND)
    pen, edges, edge_colors, rims = ImageDraw.Draw(image), [], [], []
    for index, shape in enumerate(layer.shapes):
        pixels, radius, color = points[index] * scale + shift, radii[index], shape_color(index)
        edges.append(pixels[shape.longest_edges(_MAX_EDGES // len(points))])
        edge_colors += [color] * len(edges[-1])
        if shape.is_convex:  # The silhouette goes behind the mesh, so the tint shows only where the shape is loose.
            silhouette = shapely.multipoints(pixels[:, :2]).convex_hull.buffer(max(1, radius * scale))
            ring = shapely.get_coordinates(silhouette).ravel().tolist()
            pen.polygon(ring, tint(BACKGROUND, color))
            rims += [(ring, color)] if radius or not shape.size else []  # A round shape or a point has no edges.
    width = 5 if len(edge_colors) + 8 * len(rims) < 200 else 3
    _paint(pen, (mesh * scale + shift).reshape(-1, 3, 3), np.concatenate(edges), np.array(edge_colors), width)
    for ring, color in rims:
        pen.line(ring, color, width)
    return image.reduce(_OVERSAMPLING)


def _paint(pen: ImageDraw.ImageDraw, triangles: Floats, edges: Floats, edge_colors: Indices, width: int) -> None:
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    # Both sides of a face are lit alike, because files disagree on winding.
    normals *= np.sign(normals[:, 2:]) / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
    shades = 0.42 + 0.46 * (normals * _LIGHT).sum(axis=1).clip(0, 1) + 0.14 * normals[:, 2]
    triangles, colors = _split(triangles, np.outer(shades, CLAY).astype(int))
    edges, edge_colors = _split(edges, edge_colors.reshape(-1, 3))
    # Edges are moved a little nearer, so that a face does not cover the edges that lie on it.
    depths = np.concatenate([triangles[..., 2].mean(axis=1), edges[..., 2].mean(axis=1) + 0.7 * _PIECE_LENGTH])
    pieces = triangles[..., :2].reshape(-1, 6).tolist() + edges[..., :2].reshape(-1, 4).tolist()
    inks = (np.concatenate([colors, edge_colors]).astype(int) << (0, 8, 16)).sum(axis=1).tolist()
    for index in depths.argsort(kind="stable").tolist():
        if index < len(triangles):
            pen.polygon(pieces[index], inks[index])
        else:
            pen.line(pieces[index], inks[index], width)


def _split(pieces: Floats, colors: Indices) -> tuple[Floats, Indices]:
    """Halve the long triangles or edges until all are short, or until there are too many. `pieces` is (n, k, 3)."""
    while len(pieces) < _MAX_SPLIT_PIECES:
        lengths = np.linalg.norm(np.roll(pieces, -1, axis=1) - pieces, axis=2)
        (long,) = (lengths.max(axis=1) > _PIECE_LENGTH).nonzero()
        if not len(long):
            break
        start = lengths[long].argmax(axis=1)
        end, halves = (start + 1) % pieces.shape[1], pieces[long]
        pieces[long, start] = halves[np.arange(len(long)), end] = (pieces[long, start] + pieces[long, end]) / 2
        pieces, colors = np.concatenate([pieces, halves]), np.concatenate([colors, colors[long]])
    return pieces, colors
