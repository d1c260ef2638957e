"""Measure a model file: a box and a sphere for each geometry and for the whole, plus what the settings ask for."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from assetproc.diagnostics import AssetError, Code, Diagnostic, warning
from assetproc.files.sources import Sources
from assetproc.formats.meshes.globs import choices
from assetproc.geometry.arrays import shortest
from assetproc.geometry.transforms import IDENTITY
from assetproc.kinds.model.bounds import LARGEST, boxes_and_spheres
from assetproc.kinds.model.mesh import Mesh, placed_extents
from assetproc.kinds.model.scene import Scene, adjustment, read_scene
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.base import FORMAT_VERSION
from assetproc.sidecar.models import Box3, Geometry, Model, Sphere


def measure_model(
    sources: Sources, settings: ModelSettings, clip_files: Sequence[str] = ()
) -> tuple[Model, list[Diagnostic]]:
    """Measure a model. `clip_files` are the files that model.clips_from matches, by their paths from its folder."""
    scene = read_scene(sources, settings)
    bounds = _bounds(scene.meshes)
    box, sphere = bounds.pop() if bounds else (None, None)
    geometries = [_geometry(mesh, *pair) for mesh, pair in zip(scene.meshes, bounds, strict=True)]
    model = Model(
        assetproc=FORMAT_VERSION,
        source=sources.name,
        pose=scene.pose,
        triangles=sum(geometry.triangles for geometry in geometries),
        box=box,
        sphere=sphere,
        geometries=geometries,
    )
    warnings = _pose_warnings(scene, settings) if geometries else [_empty_warning(sources.name, scene, settings)]
    if scene.graph.crossed_faces:
        warnings.append(_crossed_warning(scene.graph.crossed_faces))
    # Imported here, so that a build pays for scipy and trimesh only if it asks for what needs them.
    if settings.volumes:
        from assetproc.kinds.model.volumes import add_volumes

        model, more = add_volumes(model, scene.meshes, settings)
        warnings += more
    if settings.collider_kinds:
        from assetproc.kinds.model.colliders.choice import add_colliders

        model, more = add_colliders(model, scene, settings)
        model = _with_body(model, settings)
        warnings += more
    if settings.clips and geometries:
        from assetproc.kinds.model.animation.measure import add_clips

        if settings.clips_from:
            from assetproc.kinds.model.animation.clip_files import with_clips_from

            scene, more = with_clips_from(scene, sources, clip_files, settings)
            warnings += more
        model, more = add_clips(model, scene, settings)
        warnings += more
    if settings.bones and not scene.graph.has_unread_skin:
        from assetproc.kinds.model.bones import measure_bones

        model = replace(model, bones=measure_bones(scene, settings.max_bones or None))
    return model, warnings


def _with_body(model: Model, settings: ModelSettings) -> Model:
    """Record what an engine's importer needs to put the colliders in the right body, where it draws the mesh."""
    matrix = adjustment(settings)
    return replace(
        model,
        body=settings.collider if settings.collider in ("dynamic", "character") else None,
        root_transform=None if matrix is IDENTITY else shortest(matrix.T),
    )


def _geometry(mesh: Mesh, box: Box3, sphere: Sphere) -> Geometry:
    return Geometry(
        node=mesh.path[-1],
        path=list(mesh.path),
        material=mesh.material,
        triangles=len(mesh.triangles),
        box=box,
        sphere=sphere,
    )


def _bounds(meshes: Sequence[Mesh]) -> list[tuple[Box3, Sphere]]:
    """Return a box and a sphere for each mesh, followed by one pair for all the meshes together."""
    if not meshes:
        return []
    with np.errstate(all="ignore"):
        extents = placed_extents(meshes)
    is_finite = (np.abs(extents) <= LARGEST).all(axis=(1, 2))
    if not is_finite.all():
        node = meshes[int(is_finite.argmin())].path[-1]
        raise AssetError(
            Code.NON_FINITE,
            f"a vertex of {f'node {node!r}' if node else 'the model'} is NaN, infinite or beyond 32 bits once placed;"
            " fix the mesh or its transform and export it again",
        )
    whole = extents[:, 0].min(axis=0), extents[:, 1].max(axis=0)
    return boxes_and_spheres(np.concatenate([extents, [whole]]))


def _empty_warning(name: str, scene: Scene, settings: ModelSettings) -> Diagnostic:
    if scene.graph.has_only_clips:
        remedy = f'set model.clips_from = ["{name}"] for the model that they move (the path is from its folder)'
        return warning(Code.EMPTY, f"the file holds animation clips but no mesh; {remedy}, or exclude it")
    if not scene.left_out:
        return warning(Code.EMPTY, "the model has no triangles; export it as a mesh of faces, or exclude it")
    names = (mesh.path[-1] for mesh in scene.left_out)
    return warning(Code.EMPTY, choices("model.nodes", settings.nodes, "node with triangles", names))


def _crossed_warning(count: int) -> Diagnostic:
    return warning(
        Code.BAD_COLLIDER,
        f"the edges of {count:,} of its faces cross, so its triangles may not be those that the game draws;"
        " fix those faces, or triangulate on export",
    )


def _pose_warnings(scene: Scene, settings: ModelSettings) -> list[Diagnostic]:
    problems = []
    if settings.pose == "posed" and not scene.graph.is_posable:
        problems.append(("this format cannot be posed, so it is measured in its bind pose", 'model.pose = "bind"'))
    if settings.bones and scene.graph.has_unread_skin:
        problems.append(("its skin is not read, so it gets no bones", "model.bones = false"))
    return [warning(Code.NOT_POSED, f"{problem}; export it as glTF or FBX, or set {fix}") for problem, fix in problems]
