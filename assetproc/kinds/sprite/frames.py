"""An image to its frames with their masks. Measuring, the preview and `init` all read an image through here."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from assetproc.diagnostics import Diagnostic
from assetproc.files.sources import Sources
from assetproc.formats.atlases.cells import Cell
from assetproc.formats.images.image import Decoded, open_image
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.sprite.art import Art, Pictures, cut_masks
from assetproc.kinds.sprite.automatic_shapes import is_shape_layer
from assetproc.kinds.sprite.layout import Layout, Uncut, choose_layout
from assetproc.kinds.sprite.solidity import PixelMasks


class Cutout(NamedTuple):
    """One frame."""

    cell: Cell
    art: Art  # the whole picture, which the cell's rect is in
    masks: PixelMasks  # upright, with their top-left pixel at cell.offset


class Frames(NamedTuple):
    decoded: Decoded
    layout: Layout
    pictures: Pictures
    warnings: list[Diagnostic]

    def by_picture(self) -> Iterator[tuple[Art, list[Cell]]]:
        # An atlas describes only the first picture of an animation.
        return ((art, cells) for cells, art in zip(self.layout.cells, self.pictures, strict=False))

    def cutouts(self) -> Iterator[Cutout]:
        return (Cutout(cell, art, cut_masks(art.masks, cell)) for art, cells in self.by_picture() for cell in cells)


def read_frames(sources: Sources, spec: AssetSpec) -> Frames:
    return cut_frames(open_sprite(sources, spec))


def open_sprite(sources: Sources, spec: AssetSpec) -> Uncut:
    """Open an image. No pixel is decoded until one is needed."""
    decoded = open_image(sources.read(), sources.name, partial(is_shape_layer, spec.settings))
    warnings = list(decoded.aseprite.warnings) if decoded.aseprite else []
    return Uncut(sources, decoded, spec.settings, spec.atlases, Pictures(decoded, spec.settings), warnings)


def cut_frames(image: Uncut) -> Frames:
    layout, pictures = choose_layout(image), image.pictures
    if layout.color_key and image.settings.color_key == "auto":
        pictures = Pictures(image.decoded, replace(image.settings, color_key=layout.color_key))
    return Frames(image.decoded, layout, pictures, image.warnings)
