"""Finds which frames of an image a tile shows."""

import numpy as np

from assetproc.engines.exporting.fixtures import Fixture
from assetproc.engines.exporting.target import OneAsset
from assetproc.engines.exporting.tiles import tile_fixtures, tiles_of
from assetproc.formats.atlases.cells import Rect
from assetproc.sidecar.sprites import Sprite


class Frames:
    """The frames of one image, looked up by the rectangle that a tile shows."""

    def __init__(self, asset: OneAsset[Sprite]) -> None:
        self._asset = asset
        self._frames, self.omissions = tiles_of(asset.record, asset.settings.sprite)
        self._by_rect = {frame.rect: index for index, frame in self._frames.items()}
        self._indices = np.array(list(self._frames), int)
        rects = np.array(list(self._by_rect), int).reshape(-1, 4)
        self._starts, self._ends = rects[:, :2], rects[:, :2] + rects[:, 2:]

    def shown_in(self, rect: Rect) -> list[int] | None:
        """Return the rectangle's own frame, or else the frames inside it. Return None if it cuts through a frame."""
        if rect in self._by_rect:
            return [self._by_rect[rect]]
        start, end = np.array(rect[:2]), np.add(rect[:2], rect[2:])
        overlaps = ((self._starts < end) & (self._ends > start)).all(axis=1)
        is_inside = (self._starts[overlaps] >= start).all() and (self._ends[overlaps] <= end).all()
        return [int(index) for index in self._indices[overlaps]] if is_inside else None

    def fixtures(self, indices: list[int], rect: Rect) -> list[Fixture]:
        """Return the shapes of those frames, measured from the centre of the rectangle."""
        x, y = rect[0] + rect[2] / 2, rect[1] + rect[3] / 2
        frames = (self._frames[index] for index in indices)
        return [each for frame in frames for each in tile_fixtures(frame, (x - frame.rect[0], y - frame.rect[1]))]

    def is_chosen(self, indices: list[int]) -> bool:
        """Return whether the user chose the shape of any of those frames. One combined frame may stand for them all."""
        chosen = self._asset.chosen_frames
        return len(chosen) == len(self._asset.record.frames) or any(index in chosen for index in indices)
