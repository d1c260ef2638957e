"""Draws one view of a model with one layer of shapes over it."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageDraw

from assetproc.gallery.model.layers import Layer
from assetproc.gallery.model.raster import runs
from assetproc.gallery.model.views import View
from assetproc.gallery.model.wireframes import Wireframe
from assetproc.gallery.style import BACKGROUND, LABEL, PIECES, Color, font
from assetproc.geometry.arrays import Floats, Mask
from assetproc.geometry.transforms import transformed

_OVERSAMPLING = 2  # lines are drawn this much larger and then reduced, to smooth them
_WHOLE = (132, 141, 160)
_AXES = (("x", (255, 120, 120)), ("y", (130, 220, 130)), ("z", (120, 170, 255)))
_MAX_EDGES = 20_000  # of mesh colliders in one panel; of more, the longest are drawn
_MAX_COATS = 20  # how many times over a panel is tinted; more would take long, and show nothing
_CROWDS = 60, 300, 10_000  # counts of edges, at each of which lines are finer
_HIDDEN_OPACITY = 0.28
_DEPTH_SLACK = 0.012  # of the model's size, so that an edge that lies on a face is not hidden by it


class Overlay(NamedTuple):
    """A layer as one camera sees it."""

    view: View
    pieces: list[Wireframe]
    whole: list[Wireframe]
    tint: int


class _Lens(NamedTuple):
    """From the camera's space to a panel's pixels."""

    scale: float
    shift: Floats

    def placed(self, points: Floats) -> Floats:
        return points[..., :2] * self.scale + self.shift


def overlay(view: View, layer: Layer) -> Overlay:
    def seen(wire: Wireframe) -> Wireframe:
        points = transformed(view.space.normalised(wire.points), view.camera.matrix)
        return wire._replace(points=points, radius=wire.radius / view.space.size)

    return Overlay(view, list(map(seen, layer.pieces)), list(map(seen, layer.whole)), layer.tint)


def bounds(seen: Overlay) -> tuple[Floats, Floats]:
    """Of the shapes and the meshes, which may stick out of a character's capsule or an artist's collider."""
    wires, view = [*seen.pieces, *seen.whole], seen.view
    low = np.min([view.low, *(wire.points.min(axis=0) - wire.radius for wire in wires)], axis=0)
    high = np.max([view.low + view.span, *(wire.points.max(axis=0) + wire.radius for wire in wires)], axis=0)
    return low[:2], high[:2]


def draw_panel(seen: Overlay, side: int, reach: float, title: str, names: Sequence[str]) -> Image.Image:
    """A square picture, across most of which goes a length of `reach`."""
    pixels = side * _OVERSAMPLING
    scale = (side * 0.94 - 36) * _OVERSAMPLING / max(reach, 1e-6)
    lens = _Lens(scale, pixels / 2 - np.mean(bounds(seen), axis=0) * scale)
    image = Image.new("RGB", (pixels, pixels), BACKGROUND)
    pen = ImageDraw.Draw(image, "RGBA")
    _draw_tints(pen, seen, lens, _MAX_COATS * pixels**2)
    _paste_meshes(image, seen.view, lens)

    edges = sum(max(8, len(wire.edges)) for wire in seen.pieces)
    width = round(float(np.interp(edges, _CROWDS, (3, 2, 1) if side < 400 else (6, 3, 2))))
    _draw_edges(image, seen.view, lens, [(wire, _WHOLE) for wire in seen.whole], 2)
    _draw_edges(image, seen.view, lens, list(zip(seen.pieces, cycle(PIECES))), width)
    _draw_axes(pen, seen.view, pixels)
    image = image.reduce(_OVERSAMPLING)
    ImageDraw.Draw(image).text((9, 6), title, LABEL, font(13 if side < 400 else 16))
    for row, (name, color) in enumerate(zip(names, PIECES, strict=False)):
        text = ascii(name)[1:-1]  # the font has no other letters
        ImageDraw.Draw(image).text((9, 30 + 18 * row), text, color, font(14), stroke_width=2, stroke_fill=BACKGROUND)
    return image


def _draw_tints(pen: ImageDraw.ImageDraw, seen: Overlay, lens: _Lens, max_area: float) -> None:
    """The smallest first, so that any which are left out are those that would only cover the others."""
    solids = [(_silhouette(wire), color) for wire, color in zip(seen.pieces, cycle(PIECES)) if wire.is_convex]
    area = 0.0
    for silhouette, color in sorted(solids, key=lambda solid: shapely.area(solid[0])):
        if (area := area + shapely.area(silhouette) * lens.scale**2) > max_area:
            break
        if isinstance(silhouette, shapely.Polygon):
            pen.polygon(lens.placed(shapely.get_coordinates(silhouette)).ravel().tolist(), (*color, seen.tint))


def _silhouette(wire: Wireframe) -> shapely.Geometry:
    core = shapely.LineString(wire.points[[0, *range(len(wire.points))], :2]).convex_hull  # a line takes two points
    return core.buffer(wire.radius, quad_segs=24) if wire.radius else core


def _paste_meshes(image: Image.Image, view: View, lens: _Lens) -> None:
    (left, top), (right, bottom) = lens.placed(np.array([view.low, view.low + view.span])).round().astype(int).tolist()
    meshes = view.image.resize((max(1, right - left), max(1, bottom - top)), Image.Resampling.BILINEAR)
    image.paste(meshes, (left, top), meshes)


def _draw_edges(image: Image.Image, view: View, lens: _Lens, wires: list[tuple[Wireframe, Color]], width: int) -> None:
    """As rows of dots, each tested against the depth buffer. What the meshes hide is drawn faintly."""
    if not wires:
        return
    segments = [_segments(wire) for wire, _ in wires]
    starts, ends = np.concatenate(segments).swapaxes(0, 1)
    colors = np.repeat([red | green << 8 | blue << 16 for _, (red, green, blue) in wires], list(map(len, segments)))
    counts = np.abs(lens.placed(ends) - lens.placed(starts)).max(axis=1).astype(int) + 2
    if not all(wire.is_convex for wire, _ in wires):
        counts[np.argsort(-counts, kind="stable")[_MAX_EDGES:]] = 0
    brush = [
        (x, y) for x in range(width) for y in range(width) if np.hypot(2 * x + 1 - width, 2 * y + 1 - width) <= width
    ]

    layer = np.zeros((image.height, image.width), "<u4")  # RGBA, so that the greatest number is the most opaque
    for segment, step in runs(counts):
        points = starts[segment] + (ends[segment] - starts[segment]) * (step / (counts[segment] - 1))[:, None]
        opacity = np.where(_is_hidden(points, view), round(255 * _HIDDEN_OPACITY), 255)
        dots = (opacity << 24 | colors[segment]).astype(np.uint32)
        columns, rows = (lens.placed(points) - width / 2).round().clip(0, image.width - width).astype(int).T
        for x, y in brush:
            np.maximum.at(layer.reshape(-1), (rows + y) * image.width + columns + x, dots)
    lines = Image.frombytes("RGBA", image.size, layer.tobytes())
    image.paste(lines, mask=lines)


def _segments(wire: Wireframe) -> Floats:
    """(n, 2, 3). A round volume has no edges of its own, so its rim is drawn, in front of everything."""
    edges = wire.points[wire.edges]
    if not wire.radius:
        return edges
    rim = shapely.get_coordinates(_silhouette(wire))
    rim = np.column_stack([rim, np.full(len(rim), 10.0)])
    return np.concatenate([edges, np.stack([rim[:-1], rim[1:]], axis=1)])


def _is_hidden(points: Floats, view: View) -> Mask:
    side = len(view.depth)
    shares = (points[:, :2] - view.low[:2]) / view.span[:2]
    columns, rows = (shares * side).clip(0, side - 1).astype(int).T
    is_over_buffer = (np.abs(shares - 0.5) < 0.498).all(axis=1)
    hidden: Mask = is_over_buffer & (view.depth[rows, columns] > points[:, 2] + _DEPTH_SLACK)
    return hidden


def _draw_axes(pen: ImageDraw.ImageDraw, view: View, pixels: int) -> None:
    """Which way the model's own axes point, since files disagree on which is up."""
    arms = view.camera.matrix[:2, :3].T * 11 * _OVERSAMPLING
    margin = 9 * _OVERSAMPLING
    tips = np.vstack([arms * 1.5, (0, 0)])
    center = np.array([margin - tips[:, 0].min(), pixels - margin - tips[:, 1].max()])
    for arm, (name, color) in zip(arms, _AXES, strict=True):
        if np.abs(arm).max() > 1:
            pen.line([*center.tolist(), *(center + arm).tolist()], color, _OVERSAMPLING)
            pen.text(tuple((center + arm * 1.5).tolist()), name, color, font(11 * _OVERSAMPLING), "mm")
