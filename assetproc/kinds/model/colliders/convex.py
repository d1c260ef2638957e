"""Fit convex colliders to triangles: either one of a given kind, or the simplest ones that meet a tolerance."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import asdict, replace

from assetproc.geometry.arrays import EPSILON32, Floats, as_point
from assetproc.geometry.transforms import IDENTITY, transformed
from assetproc.geometry.volumes.boxes import CUBE, rotation_axes
from assetproc.geometry.volumes.capsules import capsule_segment
from assetproc.geometry.volumes.cloud import batches, spread_directions
from assetproc.geometry.volumes.gaps import GapFinder
from assetproc.geometry.volumes.hulls import outer_vertices
from assetproc.geometry.volumes.orientation import box_axes
from assetproc.geometry.volumes.parts import fewest_parts
from assetproc.geometry.volumes.polytope import ExactHull, subsample
from assetproc.geometry.volumes.vectors import unit
from assetproc.kinds.model import verified
from assetproc.kinds.model.colliders.nodes import Soup
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import BoxCollider, CapsuleCollider, HullCollider, SphereCollider

Kind = Literal["box", "sphere", "capsule", "hull"]
Convex = BoxCollider | SphereCollider | CapsuleCollider | HullCollider

_THICKNESS = 1e-4  # a flat box is thickened to this fraction of its length, since some engines reject zero
_MAX_THICKNESS = 0.1  # that thickening is capped at this fraction of the tolerance, so a wide floor does not rise
_MIN_ROTATION_SAVING = 0.05  # prefer an axis-aligned box unless rotating it saves this fraction of its volume
_BOX_POINTS = 64  # a box that only has to meet the tolerance is oriented from this many points
_GAP_SLACK = 0.1  # gaps within this fraction of the tolerance tie, and ties go to box, then sphere, then capsule
_UNIT_SPHERE = spread_directions(400)


class Fit(NamedTuple):
    """A collider, with the data needed to rebuild it for another instance of the same mesh."""

    kind: Kind
    collider: Convex
    gap: float
    points: Floats  # (n, 3): the points that the collider must contain
    layout: Floats  # (k, 3): a box's axes, a capsule's ends or a hull's outer vertices. Empty for a sphere


class ConvexFitter:
    """Fits colliders to one triangle soup. The caller sets each collider's `node`."""

    def __init__(self, soup: Soup, tolerance: float, settings: ModelSettings) -> None:
        self._soup, self._tolerance, self._settings = soup, tolerance, settings

    @cached_property
    def _finder(self) -> GapFinder:
        return GapFinder(*self._soup, self._tolerance)

    @cached_property
    def _hull(self) -> ExactHull:
        return ExactHull(self._soup.vertices)

    def simplest(self, *, strict: bool) -> list[Fit]:
        """Try one box, sphere or capsule, and then one hull. If none meets the tolerance, fall back to `parts`."""
        points = self._soup.vertices
        box = self._box_within_tolerance(points, self._hull.vertices)
        if box and not box.gap:
            return [box]
        hull = self._measured("hull", points, self._layout("hull"), self._tolerance)
        if not box and hull.gap > self._tolerance:  # a sphere or a capsule would be looser than the hull
            return self.parts(strict=strict)
        round_kinds: tuple[Kind, ...] = "sphere", "capsule"
        others = [self._measured(kind, points, self._layout(kind), self._tolerance) for kind in round_kinds]
        primitives = [fit for fit in (box, *others) if fit and fit.gap <= self._tolerance]
        least = min((fit.gap for fit in primitives), default=0)
        return [next((fit for fit in primitives if fit.gap <= least + _GAP_SLACK * self._tolerance), hull)]

    def parts(self, *, strict: bool) -> list[Fit]:
        """Return the fewest boxes and hulls that meet the tolerance. See `fewest_parts` for `strict`."""
        limit = self._settings.max_parts
        parts = fewest_parts(*self._soup, self._finder, self._tolerance, limit, strict=strict)
        if parts:
            verified.require_cover(parts, *self._soup)
        # Reject a rotated box that reaches below the mesh, or the model would stand on that box's corner.
        floor = self._soup.vertices[:, 1].min() - 2e-3 * self._soup.diagonal
        fits = [
            self._box_within_tolerance(part.vertices, part.hull_vertices, floor)
            or self._measured(
                "hull", part.vertices, outer_vertices(ExactHull(part.hull_vertices), self._settings.max_hull_vertices)
            )
            for part in parts
        ]
        return [] if strict and any(fit.gap > self._tolerance for fit in fits) else fits

    def smallest(self, kind: Kind) -> Convex:
        return self._collider(kind, self._soup.vertices, self._layout(kind), IDENTITY)

    def gap(self, collider: Convex, limit: float = np.inf) -> float:
        """Measure the collider's gap. The search may stop early once the gap exceeds `limit`."""
        return self._finder.gap(_surface_points(collider), limit)

    def moved(self, fit: Fit, matrix: Floats) -> Convex:
        """Rebuild and verify a collider under a (4, 4) matrix that has no shear or non-uniform scale."""
        layout = unit(fit.layout @ matrix[:3, :3].T) if fit.kind == "box" else transformed(fit.layout, matrix)
        return self._collider(fit.kind, fit.points, layout, matrix)

    def _layout(self, kind: Kind) -> Floats:
        match kind:
            case "box":
                return box_axes(self._hull.vertices)
            case "sphere":
                return np.empty((0, 3))
            case "capsule":
                return capsule_segment(batches(self._hull.vertices))
            case "hull":
                return outer_vertices(self._hull, self._settings.max_hull_vertices)

    def _box_within_tolerance(self, points: Floats, hull: Floats, floor: float = -np.inf) -> Fit | None:
        for axes in _box_choices(hull):
            box = self._collider("box", points, axes, IDENTITY)
            if _surface_points(box)[:, 1].min() >= floor and (gap := self.gap(box, self._tolerance)) <= self._tolerance:
                return Fit("box", box, gap, points, axes)
        return None

    def _measured(self, kind: Kind, points: Floats, layout: Floats, limit: float = np.inf) -> Fit:
        collider = self._collider(kind, points, layout, IDENTITY)
        return Fit(kind, collider, self.gap(collider, limit), points, layout)

    def _collider(self, kind: Kind, points: Floats, layout: Floats, matrix: Floats) -> Convex:
        """Build a collider around the (n, 3) points transformed by `matrix`. `layout` is already transformed."""
        cloud = verified.placed_cloud(points, matrix)
        match kind:
            case "box":
                return self._thickened(BoxCollider(node=None, **asdict(verified.box(layout, cloud))))
            case "sphere":
                return SphereCollider(node=None, **asdict(verified.sphere(cloud)))
            case "capsule":
                return CapsuleCollider(node=None, **asdict(verified.capsule(layout, cloud)))
            case "hull":
                return HullCollider(node=None, **asdict(verified.hull(layout, self._settings.max_hull_vertices, cloud)))

    def _thickened(self, box: BoxCollider) -> BoxCollider:
        length = max(box.half_extents)
        wanted = min(_THICKNESS * length, _MAX_THICKNESS * self._tolerance)
        least = max(wanted, 4 * EPSILON32 * max(length, *map(abs, box.center))) or 1e-6
        return replace(box, half_extents=as_point(np.maximum(box.half_extents, least)))


def _box_choices(hull: Floats) -> Iterator[Floats]:
    """Yield (3, 3) axes to try for a box around a hull's (n, 3) vertices, with the preferred axes first."""
    rotated = box_axes(subsample(hull, _BOX_POINTS))
    padding = 1e-4 * np.ptp(hull, axis=0).max()  # so that flat boxes can be compared
    aligned_volume, rotated_volume = (np.prod(np.ptp(hull @ axes.T, axis=0) + padding) for axes in (np.eye(3), rotated))
    if rotated_volume >= (1 - _MIN_ROTATION_SAVING) * aligned_volume:
        yield np.eye(3)
    if rotated_volume < (1 - 1e-6) * aligned_volume:
        yield rotated


def _surface_points(collider: Convex) -> Floats:
    """Return (n, 3) points whose hull is the collider. For a sphere or a capsule, it is an approximation."""
    points: Floats
    match collider:
        case BoxCollider():
            points = collider.center + CUBE * collider.half_extents @ rotation_axes(np.array(collider.rotation))
        case SphereCollider():
            points = collider.center + collider.radius * _UNIT_SPHERE
        case CapsuleCollider():
            points = np.concatenate([end + collider.radius * _UNIT_SPHERE for end in (collider.a, collider.b)])
        case HullCollider():
            points = np.array(collider.vertices)
    return points
