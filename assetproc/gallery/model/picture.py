"""A model's picture: four views of each layer, large for those that matter most and in a row for the others."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from assetproc.gallery.model.layers import Layer
from assetproc.gallery.model.panels import bounds, draw_panel, overlay
from assetproc.gallery.model.views import View, render
from assetproc.gallery.style import BACKGROUND, LABEL, RULE, font
from assetproc.kinds.model.mesh import Mesh

SMALL = 240
LARGE = 3 * SMALL

# Each view's left, top and side.
_LARGE_PLACES = [(0, 0, LARGE), *((LARGE, row * SMALL, SMALL) for row in range(3))]
_SMALL_PLACES = [(column * SMALL, 0, SMALL) for column in range(4)]


class Band(NamedTuple):
    """A stretch across the picture."""

    layer: Layer
    meshes: Sequence[Mesh]  # bands that have the very same list share its rendering
    is_large: bool


def draw_picture(bands: list[Band]) -> Image.Image:
    views = {key: render(meshes) for key, meshes in {id(band.meshes): band.meshes for band in bands}.items()}
    return Image.fromarray(np.concatenate([np.asarray(_draw_band(band, views[id(band.meshes)])) for band in bands]))


def empty_picture() -> Image.Image:
    picture = Image.new("RGB", (2 * SMALL, LARGE // 2), BACKGROUND)
    ImageDraw.Draw(picture).text((SMALL, LARGE // 4), "no triangles", LABEL, font(20), "mm")
    return picture


def _draw_band(band: Band, views: list[View]) -> Image.Image:
    """The front, side and top share a scale, as in a technical drawing."""
    overlays = [overlay(view, band.layer) for view in views]
    corner, *square_on = (float(np.ptp(bounds(seen), axis=0).max()) for seen in overlays)
    reaches = [corner, *[max(square_on)] * len(square_on)]
    captions = [(band.layer.title, band.layer.names), *((view.camera.name, ()) for view in views[1:])]
    places = _LARGE_PLACES if band.is_large else _SMALL_PLACES
    picture = Image.new("RGB", (LARGE + SMALL, LARGE if band.is_large else SMALL))
    for seen, reach, caption, (x, y, side) in zip(overlays, reaches, captions, places, strict=True):
        picture.paste(draw_panel(seen, side, reach, *caption), (x, y))
        ImageDraw.Draw(picture).line((x - 1, y + side - 1, x + side - 1, y + side - 1, x + side - 1, y), RULE)
    return picture
