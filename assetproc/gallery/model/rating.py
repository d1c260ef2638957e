"""How well a model's colliders or volumes fit it. That goes by the gap, since a buried room looks well from outside."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from assetproc.gallery.model.layers import volume_kinds, volume_layer
from assetproc.geometry.volumes.cloud import spread_directions
from assetproc.geometry.volumes.gaps import GapFinder
from assetproc.kinds.model.colliders.nodes import Soup, nodes_of, soup_of, tolerance_for
from assetproc.kinds.model.scene import Scene
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import Box3, Model

_MAX_TRIANGLES = 500_000
_MAX_VOLUMES = 16
_BALL = spread_directions(400)


class Rating(NamedTuple):
    gap: float
    fit: float  # from 0 to 1; the gallery ranks by it


class Judge:
    """Rates records of one scene."""

    def __init__(self, box: Box3, scene: Scene, settings: ModelSettings) -> None:
        self._scene = scene
        self._tolerance = tolerance_for(Soup(np.array([box.min, box.max]), np.empty((0, 3), int)), settings)

    def rate(self, model: Model) -> Rating | None:
        """By its colliders, or else its tightest volumes. None if it is too large to search."""
        if model.colliders:
            return self._rating(model.collider_gap or 0)
        if model.triangles > _MAX_TRIANGLES:
            return None
        return self._rating(self._gap_of_volumes(model))

    @cached_property
    def _finder(self) -> GapFinder:
        return GapFinder(*soup_of(*nodes_of(self._scene.meshes)), self._tolerance)

    def _gap_of_volumes(self, model: Model) -> float:
        """The greatest among the largest. A sidecar holds none for volumes."""
        gap = 0.0
        for wire in sorted(volume_layer(model, volume_kinds(model)[0]).pieces, key=lambda w: -w.size)[:_MAX_VOLUMES]:
            if wire.size > gap:  # no point in it is farther than that from the triangles that it holds
                points = (wire.points[:, None] + wire.radius * _BALL).reshape(-1, 3) if wire.radius else wire.points
                gap = max(gap, self._finder.gap(points))
        return float(f"{gap:.4g}")

    def _rating(self, gap: float) -> Rating:
        """A gap of just the tolerance gives 0.75, the least that the gallery shows as tight."""
        return Rating(gap, round(3 * self._tolerance**2 / (3 * self._tolerance**2 + gap**2), 4) if gap else 1)
