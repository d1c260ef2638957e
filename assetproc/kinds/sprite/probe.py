"""What `assetproc init` needs to know of an image's pixels."""

from collections.abc import Callable
from typing import NamedTuple

from assetproc.files.sources import Sources
from assetproc.formats.atlases.cells import Size, Tiling
from assetproc.kinds.jobs import AssetSpec


class Probe(NamedTuple):
    size: Size
    is_described: bool = False  # a build cuts it by an atlas, with no setting
    art_end: Size = (0, 0)  # the right and bottom edges of the solid pixels
    is_opaque: bool = False
    is_one_drawing: bool = False  # plainly, and not just for want of a guess
    grid: Tiling | None = None  # a guess
    is_sure: bool = False
    drawings: int = 0  # if there are several, on no grid

    @property
    def looks_like_sheet(self) -> bool:
        return bool(self.grid or self.drawings)


def probe_steps(_: AssetSpec) -> list[Callable[[AssetSpec], Probe]]:
    return [_probe]


def _probe(spec: AssetSpec) -> Probe:
    """Look at an image whose settings cut nothing."""
    # Imported here, since the parent process needs this function's name but not numpy.
    import numpy as np

    from assetproc.kinds.sprite.frames import read_frames
    from assetproc.kinds.sprite.grid_detection import SURE, guess_frames
    from assetproc.kinds.sprite.grid_detection.lines import is_one_piece

    sources = Sources(spec.path)
    frames = read_frames(sources, spec)
    if frames.layout.kind != "plain":
        return Probe(frames.decoded.size, is_described=frames.layout.kind != "animation")
    art = next(iter(frames.pictures))
    solid = art.masks.solid
    is_opaque = bool(solid.all())
    right, bottom = (int(np.flatnonzero(solid.any(axis)).max(initial=-1)) + 1 for axis in (0, 1))
    grid, drawings = guess_frames(art.picture.image, art.masks.unmarked, sources.name)
    return Probe(
        frames.decoded.size,
        art_end=(right, bottom),
        is_opaque=is_opaque,
        is_one_drawing=not is_opaque and max(solid.shape) <= 2 * min(solid.shape) and is_one_piece(solid),
        grid=Tiling(grid.cell, grid.margin, grid.spacing) if grid else None,
        is_sure=grid is not None and grid.confidence >= SURE,
        drawings=drawings,
    )
