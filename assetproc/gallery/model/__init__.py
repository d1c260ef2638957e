"""Makes a model's picture, its data for the viewer, and the figures on its card."""

from collections.abc import Sequence

from msgspec.structs import replace
from PIL import Image

from assetproc.diagnostics import Code
from assetproc.files.sources import Sources
from assetproc.gallery.figures import TIGHT, Figures
from assetproc.gallery.model.advice import model_advice
from assetproc.gallery.model.layers import is_sensor, layers_of, volume_kinds
from assetproc.gallery.model.picture import draw_picture, empty_picture
from assetproc.gallery.model.rating import Rater
from assetproc.gallery.model.triangles import Space, model_triangles
from assetproc.gallery.model.viewer import viewer_data
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.model.colliders.nodes import mesh_nodes
from assetproc.kinds.model.report import gap_place
from assetproc.kinds.model.scene import read_scene
from assetproc.kinds.wording import counted
from assetproc.sidecar.models import Box3, BoxCollider, Hull, HullCollider, MeshCollider, Model, OrientedBox
from assetproc.sidecar.volumes import volumes_of


def preview(model: Model, spec: AssetSpec, warnings: list[Code]) -> tuple[Image.Image, object, Figures]:
    if model.box is None:
        return empty_picture(), {"notes": ["The model has no triangles."]}, Figures(summary="no geometries")

    sources, settings, notes = Sources(spec.path), spec.settings, list[str]()
    scene, space, layers = read_scene(sources, settings), Space.around(model.box), layers_of(model)
    # An artist's collision meshes are drawn as colliders. If they were drawn as meshes too, they would hide the art.
    nodes = [node for node in mesh_nodes(scene) if node.role.is_art or not model.colliders]
    art = [mesh for node in nodes for mesh in node.meshes] or scene.meshes
    meshes = [model_triangles(art, space, notes)]
    if (model.clips or model.bones) and scene.pose == "bind":  # Clips and bones only line up with the posed mesh.
        meshes += [model_triangles(read_scene(sources, replace(settings, pose="posed", clips=())).meshes, space, notes)]

    rater = Rater(model.box, scene, settings)
    # The gap of an artist's colliders is not measured. The record's 0 must not pass for a perfect fit.
    is_unmeasured = _is_authored(model) and not model.collider_gap
    # A character's capsule leaves out the arms and fills the space between the legs on purpose.
    rating = None if is_unmeasured or settings.collider == "character" else rater.rate(model)
    tightest = volume_kinds(model)[0]
    shapes: Sequence[object] = model.colliders or [v for each in model.geometries for v in volumes_of(each, tightest)]
    figures = Figures(
        summary=_summary(model, layers[0].title, has_gap=bool(rating and rating.gap)),
        fit=rating.fit if rating else None,
        rating=("gap", f"{rating.gap:g}") if rating else None,
        counts={"pieces": len(shapes), "vertices": sum(map(_count_vertices, shapes)), "triangles": model.triangles},
        advice=list(model_advice(model, scene, settings, rater, rating)) if rating and rating.fit < TIGHT else [],
    )
    return draw_picture(meshes[0], layers[0], space), viewer_data(meshes, layers, space, notes), figures


def _is_authored(model: Model) -> bool:
    return bool(model.colliders) and all(collider.authored for collider in model.colliders or ())


def _count_vertices(shape: object) -> int:
    if isinstance(shape, Hull | HullCollider | MeshCollider):
        return len(shape.vertices)
    return 8 if isinstance(shape, Box3 | OrientedBox | BoxCollider) else 0


def _summary(model: Model, shapes: str, has_gap: bool) -> str:
    if model.colliders:
        types = sorted({collider.type for collider in model.colliders})
        shapes = f"{'authored ' if _is_authored(model) else ''}{shapes} ({', '.join(types)})"
    sensors = [*filter(is_sensor, model.colliders or ())]
    lists = {"sensor": sensors, "clip": model.clips, "bone": model.bones}
    extras = [counted(len(items), name) for name, items in lists.items() if items]
    extras += [f"largest gap {gap_place(model)}"] if has_gap and model.collider_gap_at else []
    return ", ".join([counted(len(model.geometries), "geometry", "geometries"), shapes, *extras])
