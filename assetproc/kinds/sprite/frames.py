"""Opens an image and cuts it into frames. The build, the preview and `init` all read images through this module."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from assetproc.diagnostics import Diagnostic
from assetproc.engines.references import Origin, Use
from assetproc.files.sources import Sources
from assetproc.formats.atlases.cells import Cell
from assetproc.formats.images.image import Decoded, open_image
from assetproc.geometry.arrays import Mask
from assetproc.kinds.jobs import AssetSpec, cite
from assetproc.kinds.sprite.art import Art, Pictures, cut_masks
from assetproc.kinds.sprite.automatic_shapes import is_shape_layer
from assetproc.kinds.sprite.layout import Layout, OpenedSprite, choose_layout
from assetproc.kinds.sprite.project_cut import cells_of, origin_in, project_origin
from assetproc.kinds.sprite.solidity import PixelMasks
from assetproc.kinds.wording import counted
from assetproc.settings.sprite import SpriteSettings

_MIN_SIDE_FILL = 0.75  # An image in a collection is a tile if its art covers this share of one side.


class Cutout(NamedTuple):
    """One frame's place and pixels."""

    cell: Cell
    art: Art  # This is the whole picture that the cell's rectangle lies in.
    masks: PixelMasks  # These are upright, and their top-left pixel lies at `cell.offset`.


class Frames(NamedTuple):
    """An image that has been cut into frames."""

    decoded: Decoded
    layout: Layout
    pictures: Pictures
    warnings: list[Diagnostic]
    is_tileset: bool
    decisions: list[str]  # These say what decided the cut and the origin.

    def by_picture(self) -> Iterator[tuple[Art, list[Cell]]]:
        # An atlas file describes only the first picture of an animation.
        return ((art, cells) for cells, art in zip(self.layout.cells, self.pictures, strict=False))

    def cutouts(self) -> Iterator[Cutout]:
        return (Cutout(cell, art, cut_masks(art.masks, cell)) for art, cells in self.by_picture() for cell in cells)


def read_frames(sources: Sources, spec: AssetSpec) -> Frames:
    return cut_frames(open_sprite(sources, spec))


def open_sprite(sources: Sources, spec: AssetSpec) -> OpenedSprite:
    """Open an image. No pixel is decoded until one is needed."""
    decoded = open_image(sources.read(), sources.name, partial(is_shape_layer, spec.settings))
    warnings = list(decoded.aseprite.warnings) if decoded.aseprite else []
    settings = spec.settings
    if spec.uses and settings.color_key == "auto":
        settings = replace(settings, color_key=_project_color_key(spec.uses, decoded) or "auto")
    return OpenedSprite(sources, decoded, spec, Pictures(decoded, settings), warnings)


def cut_frames(image: OpenedSprite) -> Frames:
    layout, pictures = choose_layout(image), image.pictures
    if layout.color_key and image.settings.color_key == "auto":
        pictures = Pictures(image.decoded, replace(image.settings, color_key=layout.color_key))
    decisions = _cut_decision(layout, image.settings)

    if image.settings.origin != "auto":
        decisions.append(f"its origin comes from {cite('sprite.origin')}")
    elif any(cell.pivot for cell in layout.cells[0]):
        decisions.append(f"its origin comes from {layout.cause or 'its slices'}")
    elif stated := project_origin(image.spec.uses, image.decoded.size, layout.cells[0]):
        index, origin = stated
        layout = layout._replace(cells=[[_with_origin(cell, origin) for cell in cells] for cells in layout.cells])
        decisions.append(f"its origin comes from {cite(index)}")
    image.pictures = pictures
    return Frames(image.decoded, layout, pictures, image.warnings, _is_tileset(image, layout), decisions)


def _is_tileset(image: OpenedSprite, layout: Layout) -> bool:
    """Return whether the frames are tiles of a level, as the project says, or else as the pixels suggest."""
    uses = [use for use in image.spec.uses if cells_of(use, image.decoded.size)]
    if layout.kind in ("plain", "animation"):
        # A collection holds characters and props as well as tiles. A tile fills most of at least one side.
        is_listed = any(use.is_in_collection or (use.purpose == "tiles" and not use.tile) for use in uses)
        is_one_tile = any(use.tile == image.decoded.size for use in uses)
        return is_one_tile or (is_listed and _fills_a_side(next(iter(image.pictures)).masks.solid))
    if layout.source == "atlas" or uses:
        return layout.is_tiled or any(use.purpose == "tiles" for use in uses)
    # A grid in the config may be a guess that `init` wrote there. If so, the guess still says if it is a tileset.
    guess = image.guess.grid if layout.grid and image.settings.method == "auto" else None
    return bool(guess and layout.grid and guess.is_tileset and guess.cell == layout.grid.cell)


def _fills_a_side(solid: Mask) -> bool:
    return any(side.mean() >= _MIN_SIDE_FILL for side in (solid[0], solid[-1], solid[:, 0], solid[:, -1]))


def _project_color_key(uses: Sequence[Use], decoded: Decoded) -> str | None:
    for use in uses:
        if use.color_key and not (use.needs_image_size and use.image_size != decoded.size):
            return "none" if use.spares_dxt and decoded.is_dxt else use.color_key
    return None


def _cut_decision(layout: Layout, settings: SpriteSettings) -> list[str]:
    if layout.source == "default":
        return []
    if layout.kind in ("plain", "animation"):
        return [f"it is used whole by {layout.cause}"]
    key = "cells" if settings.cells != "none" else "rects" if settings.rects != "none" else "grid"
    count = sum(map(len, layout.cells))
    return [f"it is cut into {counted(count, 'frame')} by {layout.cause or cite(f'sprite.{key}')}"]


def _with_origin(cell: Cell, origin: Origin) -> Cell:
    x, y = origin_in(origin, cell.size)
    return replace(cell, pivot=(x / cell.size[0], y / cell.size[1])) if all(cell.size) else cell
