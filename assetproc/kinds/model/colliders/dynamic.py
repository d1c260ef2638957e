"""Colliders for what moves: the simplest convex ones within the tolerance, else the best that `max_parts` allows."""

import numpy as np

from assetproc.diagnostics import Code, warning
from assetproc.geometry.volumes.topology import welded, wound_outward
from assetproc.kinds.model.colliders.convex import Fit, Fitter
from assetproc.kinds.model.colliders.nodes import Fitted, Soup, tolerance_for
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import HullCollider

_MOST_PARTS = 256  # that the setting takes


def dynamic_colliders(soup: Soup, settings: ModelSettings, subject: str) -> Fitted:
    """`subject` names the soup in a warning."""
    tolerance = tolerance_for(soup, settings)
    # Nothing can enter a closed mesh, so one that is inside out is fitted as the solid that it must be.
    vertices, triangles = welded(*soup)
    outward = wound_outward(vertices - vertices[0], triangles)
    fitter = Fitter(Soup(vertices, outward), tolerance, settings)
    fits = fitter.parts(strict=False) if settings.collider == "parts" else fitter.simplest(strict=False)
    colliders, loosest = [fit.collider for fit in fits], max(fits, key=lambda fit: fit.gap)
    gap = loosest.gap
    if not np.array_equal(outward, triangles):  # the gap that is written goes by the faces as they are
        gap = max(map(Fitter(soup, tolerance, settings).gap, colliders))
    if gap <= tolerance:
        return Fitted(colliders, gap)

    remedy = _remedy(loosest, tolerance, settings)
    message = (
        f"the colliders of {subject} stand up to {gap:.3g} off it, and the tolerance is {tolerance:.3g}; {remedy},"
        f' accept it with model.tolerance = {1.05 * gap:.3g}, or if it never moves set model.collider = "static"'
    )
    return Fitted(colliders, gap, warning(Code.LOOSE_FIT, message))


def _remedy(loosest: Fit, tolerance: float, settings: ModelSettings) -> str:
    if loosest.gap <= tolerance:
        return "turn its faces that point inward, which make its inside count as air"
    if isinstance(loosest.collider, HullCollider) and len(loosest.collider.vertices) >= settings.max_hull_vertices:
        return "raise model.max_parts or model.max_hull_vertices"
    if settings.max_parts == _MOST_PARTS:
        return "split it into several models"
    return f"set model.max_parts = {min(2 * settings.max_parts, _MOST_PARTS)}"
