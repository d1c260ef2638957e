"""The volumes that `model.volumes` asks for, added to a model's record.

The searches are costly, so each is made once for a mesh and serves every node that draws it. Only sizing a volume
to the placed vertices, and verifying it, is done for each node.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace

from assetproc.geometry.arrays import Floats, shortest
from assetproc.geometry.transforms import transformed
from assetproc.geometry.volumes.capsules import capsule_segment
from assetproc.geometry.volumes.cloud import BATCH, Cloud, batches
from assetproc.geometry.volumes.hulls import outer_vertices
from assetproc.geometry.volumes.orientation import box_axes
from assetproc.geometry.volumes.polytope import ExactHull, hull_vertices
from assetproc.kinds.model import verified
from assetproc.kinds.model.instances import factors, mesh_key
from assetproc.kinds.model.mesh import Mesh
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import Box3, Hull, Model
from assetproc.sidecar.volumes import WHOLE_MODEL_VOLUMES, Volume

_MAX_KEPT = 1 << 22  # a model of more vertices is placed afresh for each pass over it, to spare memory

# How each volume is fitted to a _Geometry or, for those that it gets, to the _WholeModel.
_FITTERS: dict[Volume, Callable[[Any], object]] = {
    "parts": lambda it: it.parts(),
    "hull": lambda it: verified.hull(it.outer_vertices(), it.settings.max_hull_vertices, it.cloud),
    "obb": lambda it: verified.box(it.box_axes(), it.cloud),
    "local_box": lambda it: it.local_box(),
    "capsule": lambda it: verified.capsule(it.capsule_segment(), it.cloud),
    "min_sphere": lambda it: verified.sphere(it.cloud),
}


def add_volumes(model: Model, meshes: Sequence[Mesh], settings: ModelSettings) -> Model:
    """The model with its volumes. `meshes` runs parallel to its geometries."""
    if not meshes or not settings.volumes:
        return model
    alike = defaultdict(list)
    for index, mesh in enumerate(meshes):
        alike[mesh_key(mesh)].append(index)

    geometries, whole = list(model.geometries), _WholeModel(meshes, settings)
    with np.errstate(over="ignore"):  # a volume too large for 32 bits fails its verification
        for indices in alike.values():
            searches = _Searches([meshes[index] for index in indices], settings)
            for index in indices:
                geometry = _Geometry(meshes[index], searches)
                volumes = {name: _FITTERS[name](geometry) for name in settings.volumes}
                transform = shortest(geometry.matrix.T) if "local_box" in volumes else None
                geometries[index] = replace(geometries[index], transform=transform, **volumes)
                if len(meshes) > 1 and ("obb" in volumes or "hull" in volumes):
                    whole.add_hull(transformed(searches.hull.vertices, geometry.matrix))
        volumes = {
            name: _FITTERS[name](whole) if len(meshes) > 1 else getattr(geometries[0], name)
            for name in settings.volumes
            if name in WHOLE_MODEL_VOLUMES
        }
    return replace(model, geometries=geometries, **volumes)


class _Searches:
    """What the searches found for one mesh, in its own space."""

    def __init__(self, instances: Sequence[Mesh], settings: ModelSettings) -> None:
        self._instances, self.vertices, self.settings = instances, instances[0].vertices.astype(float), settings
        self._found: dict[Hashable, Floats] = {}

    @cached_property
    def hull(self) -> ExactHull:
        return ExactHull(self.vertices)

    @cached_property
    def outer_vertices(self) -> Floats:
        return outer_vertices(self.hull, self.settings.max_hull_vertices)

    @cached_property
    def parts(self) -> list[tuple[Floats, Floats]]:
        """For each part, the (n, 3) points that it must contain and its (k, 3) outer vertices."""
        from assetproc.geometry.volumes.parts import solid_parts  # only this volume needs trimesh

        # A node may stretch a cube into a wall, so each axis is first stretched about as much as any node stretches
        # it. The factors are powers of two, so that dividing by them restores the vertices exactly.
        scales = np.max([np.linalg.norm(mesh.transform[:3, :3], axis=0) for mesh in self._instances], axis=0)
        scales = np.maximum(scales, 1e-6 * scales.max() or 1)
        stretch = 2 ** np.log2(scales / scales.max()).round()
        settings, vertices, triangles = self.settings, self.vertices * stretch, self._instances[0].triangles
        tolerance = None if settings.tolerance == "auto" else settings.tolerance * (stretch / scales).min()
        parts = solid_parts(vertices, triangles, tolerance, settings.max_parts)
        verified.require_cover(parts, vertices, triangles)
        limit = settings.max_hull_vertices
        return [(it.vertices / stretch, outer_vertices(ExactHull(it.hull_vertices / stretch), limit)) for it in parts]

    def turned(self, search: Callable[[Floats], Floats], points: Floats, matrix: Floats) -> tuple[Floats, float]:
        """The rows that a search finds for the points under a matrix, less its translation and its returned scale."""
        factored = factors(matrix)
        key = search, factored.stretch_key
        if key not in self._found:
            self._found[key] = search(points @ factored.stretch.T)
        return self._found[key] @ factored.turn.T, factored.scale


class _Geometry:
    """One node's mesh, with the searches' results moved to where it is."""

    def __init__(self, mesh: Mesh, searches: _Searches) -> None:
        self.matrix, self._vertices = mesh.transform, mesh.vertices
        self.settings, self._searches = searches.settings, searches

    @cached_property
    def cloud(self) -> Cloud:
        return verified.placed_cloud(self._vertices, self.matrix)

    def outer_vertices(self) -> Floats:
        return transformed(self._searches.outer_vertices, self.matrix)

    def box_axes(self) -> Floats:
        return self._searches.turned(box_axes, self._searches.hull.vertices, self.matrix)[0]

    def capsule_segment(self) -> Floats:
        ends, scale = self._searches.turned(_capsule_segment, self._searches.vertices, self.matrix)
        return ends * scale + self.matrix[:3, 3]

    def parts(self) -> list[Hull]:
        matrix, limit = self.matrix, self.settings.max_hull_vertices
        return [
            verified.hull(transformed(outer, matrix), limit, verified.placed_cloud(points, matrix))
            for points, outer in self._searches.parts
        ]

    def local_box(self) -> Box3:
        box = Box3(verified.point(self._vertices.min(axis=0)), verified.point(self._vertices.max(axis=0)))
        # Rounding keeps order, so the box holds its vertices. But a tiny scale can hide vertices too large to write.
        verified.require(bool(np.isfinite([*box.min, *box.max, *shortest(self.matrix)]).all()), "local box")
        return box


class _WholeModel:
    """All the meshes together, in the model's space."""

    def __init__(self, meshes: Sequence[Mesh], settings: ModelSettings) -> None:
        self._meshes, self.settings = meshes, settings
        self._hulls: list[Floats] = []

    def __iter__(self) -> Iterator[Floats]:
        """The vertices, in batches."""
        waiting: list[Floats] = []
        count = 0
        for mesh in self._meshes:
            for batch in verified.placed_cloud(mesh.vertices, mesh.transform):
                waiting.append(batch)
                if (count := count + len(batch)) >= BATCH:
                    yield np.concatenate(waiting)
                    waiting, count = [], 0
        if waiting:
            yield np.concatenate(waiting)

    @cached_property
    def cloud(self) -> Cloud:
        return list(self) if sum(len(mesh.vertices) for mesh in self._meshes) <= _MAX_KEPT else self

    def add_hull(self, vertices: Floats) -> None:
        """Take in the vertices of one mesh's hull. Now and then those within the hull of them all are dropped."""
        self._hulls.append(vertices)
        if len(self._hulls) == 256:
            self._hulls = [hull_vertices(np.concatenate(self._hulls))]

    @cached_property
    def _hull(self) -> ExactHull:
        return ExactHull(np.concatenate(self._hulls))

    def outer_vertices(self) -> Floats:
        return outer_vertices(self._hull, self.settings.max_hull_vertices)

    def box_axes(self) -> Floats:
        return box_axes(self._hull.vertices)

    def capsule_segment(self) -> Floats:
        return capsule_segment(self.cloud)


def _capsule_segment(points: Floats) -> Floats:
    return capsule_segment(batches(points))
