"""Convex colliders for some triangles: one of a given kind, or the simplest that keep within a tolerance."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import asdict, replace

from assetproc.geometry.arrays import Floats
from assetproc.geometry.transforms import IDENTITY, transformed
from assetproc.geometry.volumes.boxes import CUBE, rotation_axes
from assetproc.geometry.volumes.capsules import capsule_segment
from assetproc.geometry.volumes.cloud import batches, spread_directions
from assetproc.geometry.volumes.gaps import GapFinder
from assetproc.geometry.volumes.hulls import outer_vertices
from assetproc.geometry.volumes.orientation import box_axes
from assetproc.geometry.volumes.parts import fewest_parts
from assetproc.geometry.volumes.polytope import ExactHull, subsample
from assetproc.geometry.volumes.rounding import ROUNDING
from assetproc.geometry.volumes.vectors import unit
from assetproc.kinds.model import verified
from assetproc.kinds.model.colliders.nodes import Soup
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import BoxCollider, CapsuleCollider, HullCollider, SphereCollider

Kind = Literal["box", "sphere", "capsule", "hull"]
Convex = BoxCollider | SphereCollider | CapsuleCollider | HullCollider

_THICKNESS = 1e-4  # of a flat box's length, since not every engine takes a box with none
_MAX_THICKNESS = 0.1  # of the tolerance, so that a wide floor does not rise
_TURN_MUST_SAVE = 0.05  # of a box's volume
_BOX_POINTS = 64  # enough to find a box's angle by, when it need only be within the tolerance
_AS_CLOSE = 0.1  # of the tolerance: of primitives whose gaps differ by less, the first is chosen
_BALL = spread_directions(400)


class Fit(NamedTuple):
    """A collider, and what it takes to make it again for a node that draws the same mesh elsewhere."""

    collider: Convex
    gap: float
    held: Floats  # (n, 3), the points that it must hold
    guide: Floats  # a box's axes, a capsule's ends or a hull's outer vertices


class Fitter:
    """Fits colliders to one soup of triangles. They have no `node` yet."""

    def __init__(self, soup: Soup, tolerance: float, settings: ModelSettings) -> None:
        self._soup, self._tolerance, self._settings = soup, tolerance, settings

    @cached_property
    def _finder(self) -> GapFinder:
        return GapFinder(*self._soup, self._tolerance)

    @cached_property
    def _hull(self) -> ExactHull:
        return ExactHull(self._soup.vertices)

    def simplest(self, *, strict: bool) -> list[Fit]:
        """One box, sphere or capsule; else one hull; else parts. If not even those will do, see `parts`."""
        held = self._soup.vertices
        box = self._box_within_tolerance(held, self._hull.vertices)
        if box and not box.gap:
            return [box]
        hull = self._measured("hull", held, self._guide("hull"), self._tolerance)
        if not box and hull.gap > self._tolerance:  # a sphere or a capsule holds all the air that the hull does
            return self.parts(strict=strict)
        round_kinds: tuple[Kind, ...] = "sphere", "capsule"
        others = [self._measured(kind, held, self._guide(kind), self._tolerance) for kind in round_kinds]
        primitives = [fit for fit in (box, *others) if fit and fit.gap <= self._tolerance]
        least = min((fit.gap for fit in primitives), default=0)
        return [next((fit for fit in primitives if fit.gap <= least + _AS_CLOSE * self._tolerance), hull)]

    def parts(self, *, strict: bool) -> list[Fit]:
        """As few as will do. If `max_parts` is too few: none when `strict`, else the best of that many."""
        limit = self._settings.max_parts
        parts = fewest_parts(*self._soup, self._finder, self._tolerance, limit, strict=strict)
        if parts:
            verified.require_cover(parts, *self._soup)
        # A turned box can reach below the mesh, and the model would then stand on one of its corners.
        floor = self._soup.vertices[:, 1].min() - 2e-3 * self._soup.diagonal
        fits = [
            self._box_within_tolerance(part.vertices, part.hull_vertices, floor)
            or self._measured(
                "hull", part.vertices, outer_vertices(ExactHull(part.hull_vertices), self._settings.max_hull_vertices)
            )
            for part in parts
        ]
        return [] if strict and any(fit.gap > self._tolerance for fit in fits) else fits

    def one(self, kind: Kind) -> Convex:
        """The smallest of that kind."""
        return self._collider(kind, self._soup.vertices, self._guide(kind), IDENTITY)

    def gap(self, collider: Convex, limit: float = np.inf) -> float:
        """The search may end as soon as the gap proves to be over `limit`."""
        return self._finder.gap(_surface_points(collider), limit)

    def moved(self, fit: Fit, matrix: Floats) -> Convex:
        """The fit's collider under a matrix that keeps angles, rounded and verified where it then is."""
        match fit.collider:
            case BoxCollider():
                return self._collider("box", fit.held, unit(fit.guide @ matrix[:3, :3].T), matrix)
            case SphereCollider():
                return self._collider("sphere", fit.held, fit.guide, matrix)
            case CapsuleCollider():
                return self._collider("capsule", fit.held, transformed(fit.guide, matrix), matrix)
            case HullCollider():
                return self._collider("hull", fit.held, transformed(fit.guide, matrix), matrix)

    def _guide(self, kind: Kind) -> Floats:
        match kind:
            case "box":
                return box_axes(self._hull.vertices)
            case "sphere":
                return np.empty((0, 3))
            case "capsule":
                return capsule_segment(batches(self._hull.vertices))
            case "hull":
                return outer_vertices(self._hull, self._settings.max_hull_vertices)

    def _box_within_tolerance(self, held: Floats, hull: Floats, floor: float = -np.inf) -> Fit | None:
        for axes in _box_choices(hull):
            box = self._collider("box", held, axes, IDENTITY)
            if _surface_points(box)[:, 1].min() >= floor and (gap := self.gap(box, self._tolerance)) <= self._tolerance:
                return Fit(box, gap, held, axes)
        return None

    def _measured(self, kind: Kind, held: Floats, guide: Floats, limit: float = np.inf) -> Fit:
        collider = self._collider(kind, held, guide, IDENTITY)
        return Fit(collider, self.gap(collider, limit), held, guide)

    def _collider(self, kind: Kind, held: Floats, guide: Floats, matrix: Floats) -> Convex:
        """Around the held points under the matrix. The guide is in place already."""
        cloud = verified.placed_cloud(held, matrix)
        match kind:
            case "box":
                return self._thickened(BoxCollider(node=None, **asdict(verified.box(guide, cloud))))
            case "sphere":
                return SphereCollider(node=None, **asdict(verified.sphere(cloud)))
            case "capsule":
                return CapsuleCollider(node=None, **asdict(verified.capsule(guide, cloud)))
            case "hull":
                return HullCollider(node=None, **asdict(verified.hull(guide, self._settings.max_hull_vertices, cloud)))

    def _thickened(self, box: BoxCollider) -> BoxCollider:
        length = max(box.half_extents)
        wanted = min(_THICKNESS * length, _MAX_THICKNESS * self._tolerance)
        least = max(wanted, 4 * ROUNDING * max(length, *map(abs, box.center))) or 1e-6
        return replace(box, half_extents=verified.point(np.maximum(box.half_extents, least)))


def _box_choices(hull: Floats) -> Iterator[Floats]:
    """Axes to try a box along. The model's own come first, unless turning the box saves much."""
    turned = box_axes(subsample(hull, _BOX_POINTS))
    padding = 1e-4 * np.ptp(hull, axis=0).max()  # so that flat boxes can be compared
    plain_volume, turned_volume = (np.prod(np.ptp(hull @ axes.T, axis=0) + padding) for axes in (np.eye(3), turned))
    if turned_volume >= (1 - _TURN_MUST_SAVE) * plain_volume:
        yield np.eye(3)
    if turned_volume < (1 - 1e-6) * plain_volume:
        yield turned


def _surface_points(collider: Convex) -> Floats:
    """Points whose hull is the collider, or for a round one nearly so."""
    points: Floats
    match collider:
        case BoxCollider():
            points = collider.center + CUBE * collider.half_extents @ rotation_axes(np.array(collider.rotation))
        case SphereCollider():
            points = collider.center + collider.radius * _BALL
        case CapsuleCollider():
            points = np.concatenate([end + collider.radius * _BALL for end in (collider.a, collider.b)])
        case HullCollider():
            points = np.array(collider.vertices)
    return points
