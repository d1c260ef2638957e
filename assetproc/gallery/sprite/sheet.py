"""Packs frames' art into one image, upright and with the colour key made clear, whatever format it came in."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from PIL import Image

from assetproc.formats.atlases.cells import Rect, Size
from assetproc.gallery.sprite.cutouts import reduced_art
from assetproc.geometry.arrays import Mask
from assetproc.kinds.sprite.fitting.markers import MAX_MARKERS
from assetproc.kinds.sprite.frames import Cutout
from assetproc.sidecar.base import Point2


class Packed(NamedTuple):
    """One frame's art."""

    rect: Rect  # in the sheet
    offset: tuple[int, int]  # from the frame's top-left
    markers: list[Point2]  # their centres, likewise


class Sheet(NamedTuple):
    art: Image.Image  # RGBA
    faint: Mask
    factor: int  # by which the art is reduced
    frames: list[Packed]


def pack(cutouts: Iterable[Cutout], factor: int) -> Sheet:
    pieces = [(reduced_art(each, factor), _faint(each, factor), each.cell.offset, _markers(each)) for each in cutouts]
    rects, size = _shelves([piece[0].size for piece in pieces])
    sheet = Sheet(Image.new("RGBA", size), np.zeros(size[::-1], bool), factor, [])
    for (art, faint, offset, markers), (x, y, width, height) in zip(pieces, rects, strict=True):
        sheet.art.paste(art, (x, y))
        sheet.faint[y : y + height, x : x + width] = faint
        sheet.frames.append(Packed((x, y, width, height), offset, markers))
    return sheet


def _shelves(sizes: list[Size]) -> tuple[list[Rect], Size]:
    """In rows, the tallest first. A clear pixel between them keeps a browser from showing a neighbour's edge."""
    limit = math.sqrt(sum((width + 1) * (height + 1) for width, height in sizes))
    rects: dict[int, Rect] = {}
    x = y = right = bottom = 0
    for index in sorted(range(len(sizes)), key=lambda index: -sizes[index][1]):
        width, height = sizes[index]
        if x > limit:
            x, y = 0, bottom + 1
        rects[index] = x, y, width, height
        right, bottom = max(right, x + width), max(bottom, y + height)
        x += width + 1
    return [rects[index] for index in range(len(sizes))], (max(1, right), max(1, bottom))


def _faint(cutout: Cutout, factor: int) -> Mask | bool:
    """One stray pixel still shows once the art is reduced."""
    faint = cutout.masks.faint
    if faint is None or not faint.size:
        return False
    for axis in (1, 0) if factor > 1 else ():
        faint = np.logical_or.reduceat(faint, np.arange(0, faint.shape[axis], factor), axis)
    return faint


def _markers(cutout: Cutout) -> list[Point2]:
    marked, (left, top) = cutout.masks.marked, cutout.cell.offset
    if marked is None or np.count_nonzero(marked) > MAX_MARKERS:
        return []
    return [(left + x + 0.5, top + y + 0.5) for y, x in np.argwhere(marked).tolist()]
