"""Rates a model's shapes by their gap: how far a point of empty space inside them can be from the mesh.

The gap is used because a picture cannot show everything. A room that is filled solid looks right from outside.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from assetproc.gallery.model.layers import volume_kinds, volume_layer
from assetproc.geometry.volumes.cloud import spread_directions
from assetproc.geometry.volumes.gaps import GapFinder
from assetproc.kinds.model.colliders.nodes import Soup, mesh_nodes, soup_of, tolerance_for
from assetproc.kinds.model.scene import Scene
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import Box3, Model

_MAX_TRIANGLES = 500_000
_MAX_VOLUMES = 16
_NOISE = 0.01  # A gap below this share of the tolerance is only rounding, and is shown as 0.
_UNIT_SPHERE = spread_directions(400)


class Rating(NamedTuple):
    gap: float
    fit: float  # From 0 to 1, so that models can be sorted among sprites.


class Rater:
    """Rates the records that different settings give for one scene."""

    def __init__(self, box: Box3, scene: Scene, settings: ModelSettings) -> None:
        self._scene = scene
        self._tolerance = tolerance_for(Soup(np.array([box.min, box.max]), np.empty((0, 3), int)), settings)

    def rate(self, model: Model) -> Rating | None:
        """Rate the colliders, or else the tightest volumes. Return None if the mesh is too large to search."""
        if not model.colliders and model.triangles > _MAX_TRIANGLES:
            return None
        gap = (model.collider_gap or 0) if model.colliders else self._gap_of_volumes(model)
        gap = gap if gap > _NOISE * self._tolerance else 0
        # A gap that equals the tolerance becomes a fit of 0.75, which is the lowest fit that counts as tight.
        return Rating(gap, round(3 * self._tolerance**2 / (3 * self._tolerance**2 + gap**2), 4) if gap else 1)

    @cached_property
    def _finder(self) -> GapFinder:
        return GapFinder(*soup_of(*mesh_nodes(self._scene)), self._tolerance)

    def _gap_of_volumes(self, model: Model) -> float:
        """Search the largest volumes for their greatest gap. A sidecar only stores the gap of colliders."""
        gap = 0.0
        for wire in sorted(volume_layer(model, volume_kinds(model)[0]).shapes, key=lambda w: -w.size)[:_MAX_VOLUMES]:
            if wire.size > gap:  # A volume contains triangles, so its gap cannot exceed its size.
                surface = wire.points[:, None] + wire.radius * _UNIT_SPHERE if wire.radius else wire.points
                gap = max(gap, self._finder.gap(surface.reshape(-1, 3)).distance)
        return float(f"{gap:.4g}")
