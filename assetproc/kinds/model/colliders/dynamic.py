"""Fit colliders to a moving body: the simplest that meet the tolerance, or the best that `max_parts` allows."""

import numpy as np

from assetproc.diagnostics import Code, warning
from assetproc.geometry.volumes.topology import welded, wound_outward
from assetproc.kinds.model.colliders.convex import ConvexFitter, Fit
from assetproc.kinds.model.colliders.nodes import ColliderSet, Soup, tolerance_for
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import HullCollider

_PART_LIMIT = 256  # the highest value that model.max_parts accepts


def dynamic_colliders(soup: Soup, settings: ModelSettings, subject: str) -> ColliderSet:
    """Fit convex colliders to the soup. `subject` is what a warning calls it, such as "the model"."""
    tolerance = tolerance_for(soup, settings)
    # Nothing can enter a closed mesh, so treat it as solid even if it is inside out.
    vertices, triangles = welded(*soup)
    outward = wound_outward(vertices - vertices[0], triangles)
    fitter = ConvexFitter(Soup(vertices, outward), tolerance, settings)
    fits = fitter.parts(strict=False) if settings.collider == "parts" else fitter.simplest(strict=False)
    colliders, loosest = [fit.collider for fit in fits], max(fits, key=lambda fit: fit.gap)
    gap = loosest.gap
    if not np.array_equal(outward, triangles):  # the reported gap is measured with the file's own winding
        gap = max(map(ConvexFitter(soup, tolerance, settings).gap, colliders))
    if gap <= tolerance:
        return ColliderSet(colliders, gap)

    remedy = _remedy(loosest, tolerance, settings)
    message = (
        f"the colliders of {subject} stand up to {gap:.3g} off it, and the tolerance is {tolerance:.3g}; {remedy},"
        f' accept it with model.tolerance = {1.05 * gap:.3g}, or if it never moves set model.collider = "static"'
    )
    return ColliderSet(colliders, gap, warning(Code.LOOSE_FIT, message))


def _remedy(loosest: Fit, tolerance: float, settings: ModelSettings) -> str:
    if loosest.gap <= tolerance:
        return "turn its faces that point inward, which make its inside count as air"
    if isinstance(loosest.collider, HullCollider) and len(loosest.collider.vertices) >= settings.max_hull_vertices:
        return "raise model.max_parts or model.max_hull_vertices"
    if settings.max_parts == _PART_LIMIT:
        return "split it into several models"
    return f"set model.max_parts = {min(2 * settings.max_parts, _PART_LIMIT)}"
