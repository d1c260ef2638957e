"""Fit convex colliders to triangles: either one of a given kind, or the simplest ones that meet a tolerance."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple, Self, TypeVar

import numpy as np
from msgspec.structs import asdict, replace

from assetproc.diagnostics import Diagnostic
from assetproc.geometry.arrays import EPSILON32, Floats, as_point, shortest
from assetproc.geometry.transforms import IDENTITY, transformed
from assetproc.geometry.volumes.boxes import CUBE, rotation_axes
from assetproc.geometry.volumes.capsules import capsule_segment
from assetproc.geometry.volumes.cloud import batches, spread_directions, widths_along
from assetproc.geometry.volumes.gaps import Gap, GapFinder
from assetproc.geometry.volumes.hulls import outer_vertices
from assetproc.geometry.volumes.orientation import box_axes
from assetproc.geometry.volumes.parts import Part, fewest_parts, matches_its_hull
from assetproc.geometry.volumes.polytope import ExactHull, hull_size, subsample
from assetproc.geometry.volumes.vectors import unit
from assetproc.kinds.model import verified
from assetproc.kinds.model.colliders.nodes import Soup
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import BoxCollider, CapsuleCollider, Collider, HullCollider, SphereCollider

Kind = Literal["box", "sphere", "capsule", "hull"]
Convex = BoxCollider | SphereCollider | CapsuleCollider | HullCollider
ROUND_KINDS: tuple[Kind, ...] = "sphere", "capsule"
_Round = TypeVar("_Round", SphereCollider, CapsuleCollider)

_THICKNESS = 1e-4  # a flat box is thickened to this fraction of its length, since some engines reject zero
_MAX_THICKNESS = 0.1  # that thickening is capped at this fraction of the tolerance, so a wide floor does not rise
_MIN_ROTATION_SAVING = 0.05  # prefer an axis-aligned box unless rotating it saves this fraction of its volume
_BOX_POINTS = 64  # a box that only has to meet the tolerance is oriented from this many points
_GAP_SLACK = 0.1  # gaps within this fraction of the tolerance tie, and ties go to box, then sphere, then capsule
_POINT_SIZE = 1e-6  # the half extent or the radius for a mesh that is a single point
_UNIT_SPHERE = spread_directions(400)


class Fit(NamedTuple):
    """A collider, with the data needed to rebuild it for another instance of the same mesh."""

    kind: Kind
    collider: Convex
    gap: Gap
    points: Floats  # (n, 3): the points that the collider must contain
    layout: Floats  # (k, 3): a box's axes, a capsule's ends or a hull's outer vertices. Empty for a sphere


class ColliderSet(NamedTuple):
    """The colliders of a node or of the whole model."""

    colliders: Sequence[Collider]
    gap: Gap = Gap()
    warning: Diagnostic | None = None
    fits: Sequence[Fit] = ()  # one for each collider, if they can be rebuilt for other instances

    @classmethod
    def of(cls, fits: Sequence[Fit]) -> Self:
        return cls([fit.collider for fit in fits], max(fit.gap for fit in fits), None, fits)


class ConvexFitter:
    """Fits colliders to one triangle soup. The caller sets each collider's `node`."""

    def __init__(self, soup: Soup, tolerance: float, settings: ModelSettings) -> None:
        self._soup, self._tolerance, self._settings = soup, tolerance, settings

    @cached_property
    def finder(self) -> GapFinder:
        return GapFinder(*self._soup, self._tolerance)

    @cached_property
    def hull(self) -> ExactHull:
        return ExactHull(self._soup.vertices)

    def simplest(self) -> list[Fit]:
        """Try one box, sphere or capsule, and then one hull. If none meets the tolerance, fall back to `parts`."""
        box = self.plain_box() or next(filter(self._is_close, self.boxes()), None)
        if box and not box.gap.distance:
            return [box]
        hull = self.measured("hull")
        if not box and not self._is_close(hull):  # a sphere or a capsule would be looser than the hull
            return self.parts()
        primitives = filter(None, [box, *map(self.measured, ROUND_KINDS)])
        return [self.closest(list(filter(self._is_close, primitives))) or hull]

    def parts(self) -> list[Fit]:
        """Return the fewest boxes and hulls that meet the tolerance, or the closest that `max_parts` allows."""
        parts = fewest_parts(*self._soup, self.finder, self._tolerance, self._settings.max_parts)
        verified.require_cover(parts, *self._soup)
        # Reject a rotated box that reaches below the mesh, or the model would stand on that box's corner.
        floor = self._soup.vertices[:, 1].min() - 2e-3 * self._soup.diagonal
        return [
            next(filter(self._is_close, self.boxes(part, floor)), None) or self.measured("hull", part, np.inf)
            for part in parts
        ]

    def plain_box(self, part: Part | None = None) -> Fit | None:
        """Return the box if the soup or the part is just a box's 12 triangles, or a point. That needs no measuring."""
        points, triangles = (part.vertices, part.triangles) if part else self._soup
        offsets = points - points[0]
        if not offsets.any():
            return Fit("box", self._collider("box", points, np.eye(3), IDENTITY), Gap(), points, np.eye(3))
        if len(triangles) != 12 or not matches_its_hull(offsets, triangles):
            return None
        for axes in _box_choices(part.hull_vertices if part else self.hull.vertices):
            if widths_along(axes, offsets).prod() <= (1 + 1e-5) * hull_size(offsets)[0]:
                return Fit("box", self._collider("box", points, axes, IDENTITY), Gap(), points, axes)
        return None

    def boxes(self, part: Part | None = None, floor: float = -np.inf) -> Iterator[Fit]:
        """Yield the boxes worth trying around the soup or one of its parts, except any that reach below `floor`."""
        points, hull = (part.vertices, part.hull_vertices) if part else (self._soup.vertices, self.hull.vertices)
        for axes in _box_choices(hull):
            box = self._collider("box", points, axes, IDENTITY)
            if surface_points(box)[:, 1].min() >= floor:
                yield Fit("box", box, self.gap(box, self._tolerance), points, axes)

    def measured(self, kind: Kind, part: Part | None = None, limit: float | None = None) -> Fit:
        """Fit the smallest collider of a kind around the soup or one of its parts.

        Measuring its gap may stop once that is over `limit`, which is the tolerance by default.
        """
        points, hull = (part.vertices, ExactHull(part.hull_vertices)) if part else (self._soup.vertices, self.hull)
        layout = self._layout(kind, hull)
        collider = self._collider(kind, points, layout, IDENTITY)
        return Fit(kind, collider, self.gap(collider, self._tolerance if limit is None else limit), points, layout)

    def closest(self, fits: Sequence[Fit]) -> Fit | None:
        """Return the first of the fits whose gap is about the smallest."""
        least = min((fit.gap.distance for fit in fits), default=0)
        return next((fit for fit in fits if fit.gap.distance <= least + _GAP_SLACK * self._tolerance), None)

    def smallest(self, kind: Kind) -> Convex:
        return self._collider(kind, self._soup.vertices, self._layout(kind, self.hull), IDENTITY)

    def gap(self, collider: Convex, limit: float = np.inf) -> Gap:
        """Measure the collider's gap. The search may stop early once the gap exceeds `limit`."""
        return self.finder.gap(surface_points(collider), limit)

    def moved(self, fit: Fit, matrix: Floats) -> Convex:
        """Rebuild and verify a collider under a (4, 4) matrix that has no shear or non-uniform scale."""
        layout = unit(fit.layout @ matrix[:3, :3].T) if fit.kind == "box" else transformed(fit.layout, matrix)
        return self._collider(fit.kind, fit.points, layout, matrix)

    def _layout(self, kind: Kind, hull: ExactHull) -> Floats:
        match kind:
            case "box":
                return box_axes(hull.vertices)
            case "sphere":
                return np.empty((0, 3))
            case "capsule":
                return capsule_segment(batches(hull.vertices))
            case "hull":
                return outer_vertices(hull, self._settings.max_hull_vertices)

    def _is_close(self, fit: Fit) -> bool:
        return fit.gap.distance <= self._tolerance

    def _collider(self, kind: Kind, points: Floats, layout: Floats, matrix: Floats) -> Convex:
        """Build a collider around the (n, 3) points transformed by `matrix`. `layout` is already transformed."""
        cloud = verified.placed_cloud(points, matrix)
        match kind:
            case "box":
                return self._thickened(BoxCollider(node=None, **asdict(verified.box(layout, cloud))))
            case "sphere":
                return with_radius(SphereCollider(node=None, **asdict(verified.sphere(cloud))))
            case "capsule":
                return with_radius(CapsuleCollider(node=None, **asdict(verified.capsule(layout, cloud))))
            case "hull":
                return HullCollider(node=None, **asdict(verified.hull(layout, self._settings.max_hull_vertices, cloud)))

    def _thickened(self, box: BoxCollider) -> BoxCollider:
        length = max(box.half_extents)
        wanted = min(_THICKNESS * length, _MAX_THICKNESS * self._tolerance)
        least = max(wanted, 4 * EPSILON32 * max(length, *map(abs, box.center))) or _POINT_SIZE
        return replace(box, half_extents=as_point(np.maximum(box.half_extents, least)))


def with_radius(collider: _Round) -> _Round:
    """Give a sphere or a capsule around a point or a line a tiny radius, since engines reject a radius of zero."""
    ends = [collider.center] if isinstance(collider, SphereCollider) else [collider.a, collider.b]
    least = max(4 * EPSILON32 * np.abs(ends).max(), _POINT_SIZE)
    return collider if collider.radius else replace(collider, radius=shortest(least)[0])


def _box_choices(hull: Floats) -> Iterator[Floats]:
    """Yield (3, 3) axes to try for a box around a hull's (n, 3) vertices, with the preferred axes first."""
    rotated = box_axes(subsample(hull, _BOX_POINTS))
    padding = 1e-4 * np.ptp(hull, axis=0).max()  # so that flat boxes can be compared
    aligned_volume, rotated_volume = (np.prod(np.ptp(hull @ axes.T, axis=0) + padding) for axes in (np.eye(3), rotated))
    if rotated_volume >= (1 - _MIN_ROTATION_SAVING) * aligned_volume:
        yield np.eye(3)
    if rotated_volume < (1 - 1e-6) * aligned_volume:
        yield rotated


def surface_points(collider: Convex) -> Floats:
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
