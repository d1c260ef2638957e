"""Fit colliders to a moving body: the simplest that meet the tolerance, or the best that `max_parts` allows."""

import numpy as np

from assetproc.diagnostics import Code, warning
from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.volumes.topology import welded, wound_outward
from assetproc.geometry.volumes.vectors import area_vectors
from assetproc.kinds.model.colliders.convex import ColliderSet, ConvexFitter, Fit
from assetproc.kinds.model.colliders.nodes import Soup
from assetproc.kinds.model.report import rounded_place
from assetproc.kinds.wording import short_point
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import HullCollider

_PART_LIMIT = 256  # the highest value that model.max_parts accepts


def dynamic_colliders(soup: Soup, tolerance: float, settings: ModelSettings, subject: str) -> ColliderSet:
    """Fit convex colliders to the soup. `subject` is what a warning calls it, such as "the model"."""
    # Nothing can enter a closed mesh, so treat it as solid even if it is inside out or two-sided.
    vertices, triangles = welded(*soup)
    outward = wound_outward(vertices - vertices[0], triangles)
    fitter = ConvexFitter(Soup(vertices, outward), tolerance, settings)
    fitted = ColliderSet.of(fitter.parts() if settings.collider == "parts" else fitter.simplest())
    if _has_inward_faces(vertices, triangles, outward):  # the reported gap is measured with the file's own winding
        as_drawn = ConvexFitter(soup, tolerance, settings)
        fitted = fitted._replace(gap=max(as_drawn.gap(fit.collider) for fit in fitted.fits))
    gap, at = fitted.gap
    if gap <= tolerance:
        return fitted

    remedy = _remedy(max(fitted.fits, key=lambda fit: fit.gap), tolerance, settings)
    message = (
        f"the colliders of {subject} stand up to {gap:.3g} off it, at ({short_point(rounded_place(gap, at))}), and the"
        f" tolerance is {tolerance:.3g}; {remedy}, accept it with model.tolerance = {1.05 * gap:.3g}, or if it never"
        ' moves set model.collider = "static"'
    )
    return fitted._replace(warning=warning(Code.LOOSE_FIT, message))


def _has_inward_faces(vertices: Floats, triangles: Indices, outward: Indices) -> bool:
    """Return whether any triangles had to be flipped, other than the backs of a closed two-sided mesh."""
    is_flipped = (triangles != outward).any(axis=1)
    vectors = area_vectors(vertices[triangles[is_flipped]])
    are_closed = np.abs(vectors.sum(axis=0)).sum() <= 1e-6 * np.abs(vectors).sum()
    return not (are_closed and np.isin(triangles[is_flipped], triangles[~is_flipped]).all())


def _remedy(loosest: Fit, tolerance: float, settings: ModelSettings) -> str:
    if loosest.gap.distance <= tolerance:
        return "turn its faces that point inward, which make its inside count as air"
    if isinstance(loosest.collider, HullCollider) and len(loosest.collider.vertices) >= settings.max_hull_vertices:
        return "raise model.max_parts or model.max_hull_vertices"
    if settings.max_parts == _PART_LIMIT:
        return "split it into several models"
    return f"set model.max_parts = {min(2 * settings.max_parts, _PART_LIMIT)}"
