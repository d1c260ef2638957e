"""Add the volumes that `model.volumes` asks for to a model's record.

Searching for a volume is slow, so each search runs once for a mesh and is shared by the nodes that draw it. Each node
then sizes the result to its own transformed vertices, and verifies it.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from assetproc.diagnostics import Code, Diagnostic, warning
from assetproc.geometry.arrays import Floats, as_points, shortest
from assetproc.geometry.transforms import transformed
from assetproc.geometry.volumes.capsules import capsule_segment
from assetproc.geometry.volumes.cloud import BATCH, Cloud, batches
from assetproc.geometry.volumes.gaps import Gap
from assetproc.geometry.volumes.hulls import outer_vertices
from assetproc.geometry.volumes.orientation import box_axes
from assetproc.geometry.volumes.parts import auto_tolerance, solid_parts
from assetproc.geometry.volumes.polytope import ExactHull, hull_vertices
from assetproc.kinds.model import verified
from assetproc.kinds.model.mesh import Mesh, factor_matrix, mesh_key, placed_vertices
from assetproc.kinds.model.report import rounded_place
from assetproc.kinds.wording import quote_names, short_point
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import Box3, Model
from assetproc.sidecar.volumes import WHOLE_MODEL_VOLUMES

_MAX_CACHED_VERTICES = 1 << 22  # a larger model is transformed again on each pass, to save memory
_MIN_LOOSE_GAP = 0.2  # unless model.tolerance is set, parts with a smaller gap get no warning


def add_volumes(model: Model, meshes: Sequence[Mesh], settings: ModelSettings) -> tuple[Model, list[Diagnostic]]:
    """Return the model with its volumes added, and any warnings. `meshes[i]` is the mesh of `model.geometries[i]`."""
    if not meshes or not settings.volumes:
        return model, []
    instances = defaultdict(list)
    for index, mesh in enumerate(meshes):
        instances[mesh_key(mesh)].append(index)

    geometries = list(model.geometries)
    hulls: list[Floats] = []  # points whose hull is the whole model's
    loose: list[tuple[Gap, str]] = []
    with np.errstate(over="ignore"):  # a volume too large for float32 fails its verification
        for indices in instances.values():
            searches = _MeshSearches([meshes[index] for index in indices], settings)
            for index in indices:
                geometries[index] = replace(geometries[index], **_geometry_volumes(meshes[index], searches, settings))
                if "parts" in settings.volumes and (gap := searches.loose_gap(meshes[index])):
                    loose.append((gap, geometries[index].node))
                if len(meshes) > 1 and ("obb" in settings.volumes or "hull" in settings.volumes):
                    hulls.append(transformed(searches.hull.vertices, meshes[index].transform))
                if len(hulls) == 256:  # drop the interior points now and then, to save memory
                    hulls = [hull_vertices(np.concatenate(hulls))]
        if len(meshes) > 1:
            volumes = _model_volumes(meshes, hulls, settings)
        else:
            volumes = {name: getattr(geometries[0], name) for name in WHOLE_MODEL_VOLUMES}
    return replace(model, geometries=geometries, **volumes), [_loose_warning(loose)] if loose else []


def _loose_warning(loose: list[tuple[Gap, str]]) -> Diagnostic:
    loose = sorted(loose, reverse=True)
    gap, names = loose[0][0], [name for _, name in loose]
    return warning(
        Code.LOOSE_FIT,
        f"the parts of {quote_names(names) if any(names) else 'the model'} stand up to {gap.distance:.3g} off the mesh,"
        f" at ({short_point(rounded_place(*gap))}), so they may fill a room or a doorway; for a level set"
        ' model.collider = "static", and otherwise raise model.max_parts or accept it with'
        f" model.tolerance = {1.05 * gap.distance:.3g}",
    )


def _geometry_volumes(mesh: Mesh, searches: "_MeshSearches", settings: ModelSettings) -> dict[str, object]:
    """Transform the shared search results to one node's instance of the mesh. Return the fields for its Geometry."""
    matrix, limit, wanted = mesh.transform, settings.max_hull_vertices, settings.volumes
    cloud = verified.placed_cloud(mesh.vertices, matrix) if set(wanted) - {"parts", "local_box"} else []
    fields: dict[str, object] = {}
    if "parts" in wanted:
        fields["parts"] = [
            verified.hull(transformed(outer, matrix), limit, verified.placed_cloud(points, matrix))
            for points, outer in searches.split.parts
        ]
    if "hull" in wanted:
        fields["hull"] = verified.hull(transformed(searches.outer_vertices, matrix), limit, cloud)
    if "obb" in wanted:
        fields["obb"] = verified.box(searches.run(box_axes, searches.hull.vertices, matrix)[0], cloud)
    if "capsule" in wanted:
        ends, scale = searches.run(_capsule_segment, searches.vertices, matrix)
        fields["capsule"] = verified.capsule(ends * scale + matrix[:3, 3], cloud)
    if "min_sphere" in wanted:
        fields["min_sphere"] = verified.sphere(cloud)
    if "local_box" in wanted:
        box, transform = Box3(*as_points(np.array([mesh.vertices.min(0), mesh.vertices.max(0)]))), shortest(matrix.T)
        # Rounding preserves order, so the box contains its vertices. But its numbers may overflow float32.
        verified.require(bool(np.isfinite([*box.min, *box.max, *transform]).all()), "local box")
        fields |= {"local_box": box, "transform": transform}
    return fields


def _model_volumes(meshes: Sequence[Mesh], hulls: list[Floats], settings: ModelSettings) -> dict[str, object]:
    """Fit volumes around all the meshes together, given their hulls' (n, 3) vertices. Return the Model's fields."""
    limit, wanted = settings.max_hull_vertices, set(settings.volumes).intersection(WHOLE_MODEL_VOLUMES)
    cloud: Cloud = _ModelCloud(meshes)
    if wanted and sum(len(mesh.vertices) for mesh in meshes) <= _MAX_CACHED_VERTICES:
        cloud = list(cloud)
    fields: dict[str, object] = {}
    if hulls:
        hull = ExactHull(np.concatenate(hulls))
        if "hull" in wanted:
            fields["hull"] = verified.hull(outer_vertices(hull, limit), limit, cloud)
        if "obb" in wanted:
            fields["obb"] = verified.box(box_axes(hull.vertices), cloud)
    if "capsule" in wanted:
        fields["capsule"] = verified.capsule(capsule_segment(cloud), cloud)
    if "min_sphere" in wanted:
        fields["min_sphere"] = verified.sphere(cloud)
    return fields


class _Split(NamedTuple):
    """A mesh's parts. The gap and the tolerance are those of the mesh multiplied by `stretch`."""

    parts: list[tuple[Floats, Floats]]  # each part's (n, 3) points to contain, and its (k, 3) `outer_vertices`
    gap: Gap
    tolerance: float
    stretch: Floats  # (3,)


class _MeshSearches:
    """The cached search results for one mesh, in the mesh's own space."""

    def __init__(self, instances: Sequence[Mesh], settings: ModelSettings) -> None:
        self._instances, self.vertices, self._settings = instances, instances[0].vertices.astype(float), settings
        self._found: dict[Hashable, Floats] = {}

    @cached_property
    def hull(self) -> ExactHull:
        return ExactHull(self.vertices)

    @cached_property
    def outer_vertices(self) -> Floats:
        return outer_vertices(self.hull, self._settings.max_hull_vertices)

    @cached_property
    def split(self) -> _Split:
        # A node may stretch a cube into a wall, so each axis is first stretched about as much as any node stretches
        # it. The factors are powers of two, so that dividing by them restores the vertices exactly.
        scales = np.max([np.linalg.norm(mesh.transform[:3, :3], axis=0) for mesh in self._instances], axis=0)
        scales = np.maximum(scales, 1e-6 * scales.max() or 1)
        stretch = 2 ** np.log2(scales / scales.max()).round()
        settings, vertices, triangles = self._settings, self.vertices * stretch, self._instances[0].triangles
        shrink = (stretch / scales).min()  # this converts a distance in the model's space to the stretched mesh's
        tolerance = auto_tolerance(vertices) if settings.tolerance == "auto" else settings.tolerance * shrink
        parts, gap = solid_parts(vertices, triangles, tolerance, settings.max_parts)
        verified.require_cover(parts, vertices, triangles)
        limit = settings.max_hull_vertices
        hulls = [(it.vertices / stretch, outer_vertices(ExactHull(it.hull_vertices / stretch), limit)) for it in parts]
        return _Split(hulls, gap, tolerance, stretch)

    def loose_gap(self, mesh: Mesh) -> Gap | None:
        """Return the gap of an instance's parts in the model's space, if it is wide enough for a warning."""
        _, gap, tolerance, stretch = self.split
        scale = (np.linalg.norm(mesh.transform[:3, :3], axis=0) / stretch).max()
        allowed = self._settings.tolerance
        if allowed == "auto":
            # The rooms of a wide level with one storey are within the default tolerance, but are much of its height.
            allowed = max(min(tolerance * scale, float(np.ptp(placed_vertices(mesh)[:, 1])) / 10), _MIN_LOOSE_GAP)
        if gap.distance * scale <= allowed:
            return None
        at = transformed(np.array([gap.at]) / stretch, mesh.transform)[0]
        return gap._replace(distance=gap.distance * scale, at=tuple(at.tolist()))

    def run(self, search: Callable[[Floats], Floats], points: Floats, matrix: Floats) -> tuple[Floats, float]:
        """Run a search on the (n, 3) points as stretched by the matrix, or reuse the result for an equal stretch.

        Return the (k, 3) result rotated by the matrix, and the uniform scale that the caller must still apply.
        """
        factored = factor_matrix(matrix)
        key = search, factored.stretch_key
        if key not in self._found:
            self._found[key] = search(points @ factored.stretch.T)
        return self._found[key] @ factored.rotation.T, factored.scale


@dataclass
class _ModelCloud:
    """The vertices of all the meshes in the model's space, transformed afresh on each pass."""

    meshes: Sequence[Mesh]

    def __iter__(self) -> Iterator[Floats]:
        waiting: list[Floats] = []
        count = 0
        for mesh in self.meshes:
            for batch in verified.placed_cloud(mesh.vertices, mesh.transform):
                waiting.append(batch)
                if (count := count + len(batch)) >= BATCH:
                    yield np.concatenate(waiting)
                    waiting, count = [], 0
        if waiting:
            yield np.concatenate(waiting)


def _capsule_segment(points: Floats) -> Floats:
    return capsule_segment(batches(points))
