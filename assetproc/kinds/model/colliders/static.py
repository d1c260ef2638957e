"""Fit colliders to scenery: a few convex ones for a node where they are right, and otherwise its triangles.

A node tries one collider, then one for each separate shell, and then one for each convex solid that it is built from.
They must be within the tolerance, and a character must walk on them as it would on the art. The triangles are always
right, so no time is spent on a longer search.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from assetproc.geometry.arrays import Floats
from assetproc.geometry.volumes.parts import Part, exact_parts, shell_parts
from assetproc.geometry.volumes.polytope import Polytope, convex_hull, subsample
from assetproc.geometry.volumes.walking import WalkingTest
from assetproc.kinds.model import verified
from assetproc.kinds.model.colliders.convex import ROUND_KINDS, ColliderSet, ConvexFitter, Fit, surface_points
from assetproc.kinds.model.colliders.instances import instance_groups, shared_fit
from assetproc.kinds.model.colliders.meshes import mesh_colliders
from assetproc.kinds.model.colliders.nodes import Node, Soup
from assetproc.kinds.model.mesh import factor_matrix
from assetproc.settings.model import ModelSettings

MAX_AUTO_TOLERANCE = 0.2  # In metres, this is narrower than any doorway, and a tenth of it is not felt underfoot.
_MAX_TILTS = 4  # instances at more different tilts than this share one fit, which must suit any tilt
_EXACT = 0.01  # a gap below this fraction of the tolerance counts as exact
_HULL_POINTS = 400
_MIN_ROUND_CORNERS = 40  # a hull with fewer corners is not close to a sphere or a capsule


def static_colliders(nodes: Sequence[Node], settings: ModelSettings) -> dict[int, ColliderSet]:
    """Return the colliders of each node, by its scene index."""
    fitted: dict[int, ColliderSet] = {}
    for instances in instance_groups(nodes):
        for group, is_upright in _by_tilt(instances):
            fitted |= shared_fit(group, partial(_convex, settings=settings, is_upright=is_upright), MAX_AUTO_TOLERANCE)
    rest = [node for node in nodes if node.scene_index not in fitted]
    return fitted | {node.scene_index: each for node, each in zip(rest, mesh_colliders(rest), strict=True)}


def _by_tilt(instances: list[Node]) -> list[tuple[list[Node], bool]]:
    """Divide instances by which side of their mesh is up. Return each group, and whether its nodes agree on that."""
    groups = defaultdict(list)
    for node in instances:
        groups[tuple(factor_matrix(node.transform).rotation[1].round(3))].append(node)
    return [(group, True) for group in groups.values()] if len(groups) <= _MAX_TILTS else [(instances, False)]


def _convex(soup: Soup, tolerance: float, settings: ModelSettings, is_upright: bool) -> ColliderSet:
    """Return convex colliders for the soup, or none if its triangles should be used."""
    fitter = ConvexFitter(soup, tolerance, settings)
    if box := fitter.plain_box():
        return ColliderSet.of([box])
    walking = WalkingTest(*soup, fitter.finder, tolerance, is_upright)
    search = _Search(fitter, walking, tolerance, settings.max_hull_vertices)
    if search.may_fit(fitter.hull.vertices, []) and (single := search.one_collider(None, [])):
        return ColliderSet.of([single])
    shells = shell_parts(*soup, settings.max_parts)
    if fits := search.one_each(shells):
        return ColliderSet.of(fits)
    parts = exact_parts(*soup, fitter.finder, settings.max_parts)
    if len(parts) > len(shells) and (fits := search.one_each(parts)):
        verified.require_cover(parts, *soup)
        return ColliderSet.of(fits)
    return ColliderSet([])


class _Search(NamedTuple):
    fitter: ConvexFitter
    walking: WalkingTest
    tolerance: float
    max_hull_vertices: int

    def may_fit(self, hull: Floats, others: list[Polytope]) -> bool:
        """Test an exact hull's (n, 3) vertices. Any collider contains that hull, so none fits if it fails."""
        hull = subsample(hull, _HULL_POINTS)
        return self.walking.passes(hull, others) and not self.fitter.finder.over_tolerance(hull).gap

    def one_each(self, parts: list[Part]) -> list[Fit]:
        """Fit a collider to each part. Return [] unless they are all right."""
        boxes, hulls = (
            [*map(self.fitter.plain_box, parts)],
            [convex_hull(subsample(part.hull_vertices, _HULL_POINTS)) for part in parts],
        )
        others = {index: hulls[:index] + hulls[index + 1 :] for index, box in enumerate(boxes) if not box}
        if not all(self.may_fit(parts[index].hull_vertices, near) for index, near in others.items()):
            return []
        fits = []
        for index, box in enumerate(boxes):
            if not (fit := box or self.one_collider(parts[index], others[index])):
                return []
            fits.append(fit)
        return fits

    def one_collider(self, part: Part | None, others: list[Polytope]) -> Fit | None:
        """Fit one collider to the soup, or to a part of it that has `others` beside it. Return None if none is right.

        An exact box or hull comes first, then a box, a sphere or a capsule that is close enough, and then any hull.
        """

        def is_right(fit: Fit, fraction: float = 1) -> bool:
            is_close = fit.gap.distance <= fraction * self.tolerance
            return is_close and self.walking.passes(surface_points(fit.collider), others)

        boxes = list(self.fitter.boxes(part))
        if exact := next((box for box in boxes if is_right(box, _EXACT)), None):
            return exact
        hull = cache(lambda: self.fitter.measured("hull", part))
        corners = len(part.hull_vertices if part else self.fitter.hull.vertices)
        if corners <= self.max_hull_vertices and is_right(hull(), _EXACT):
            return hull()
        boxes = list(filter(is_right, boxes))
        # Round colliders are slow to test, so a part that a box suits does without them.
        may_be_round = corners >= _MIN_ROUND_CORNERS and not (part and boxes)
        rounds = filter(is_right, (self.fitter.measured(kind, part) for kind in ROUND_KINDS if may_be_round))
        return self.fitter.closest([*boxes, *rounds]) or (hull() if is_right(hull()) else None)
