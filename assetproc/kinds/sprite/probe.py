"""Finds out how an image is cut into frames, or should be, so that `assetproc init` can write a rule for it."""

from collections.abc import Callable
from typing import NamedTuple

from assetproc.files.sources import Sources
from assetproc.formats.atlases.cells import Size, Tiling
from assetproc.kinds.jobs import AssetSpec


class Probe(NamedTuple):
    size: Size
    is_cut: bool = False  # Its atlas file or the project already says how to cut it.
    is_used_whole: bool = False  # The project draws the whole image as one sprite.
    is_opaque: bool = False
    grid: Tiling | None = None  # This is the grid that was guessed from the pixels.
    is_sure: bool = False
    drawings: int = 0  # This counts the separate drawings, if there are several and they lie on no grid.


def probe_steps(_: AssetSpec) -> list[Callable[[AssetSpec], Probe]]:
    return [_probe]


def _probe(spec: AssetSpec) -> Probe:
    # The parent process needs this module too, but must not import numpy.
    from assetproc.kinds.sprite.frames import cut_frames, open_sprite

    image = open_sprite(Sources(spec.path), spec)
    layout, size = cut_frames(image).layout, image.decoded.size
    if layout.source != "guess" and layout.kind != "plain":
        return Probe(size, is_cut=layout.kind != "animation")
    is_opaque = bool(next(iter(image.pictures)).masks.solid.all())
    if layout.source == "project":
        return Probe(size, is_used_whole=True, is_opaque=is_opaque)
    guess = image.guess.grid
    grid = Tiling(guess.cell, guess.margin, guess.spacing) if guess else None
    return Probe(size, is_opaque=is_opaque, grid=grid, is_sure=layout.source == "guess", drawings=image.guess.drawings)
