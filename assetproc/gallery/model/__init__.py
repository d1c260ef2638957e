"""A model's picture, the viewer's data and the card's figures."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from PIL import Image

from assetproc.diagnostics import Code
from assetproc.engines.node_names import role_of
from assetproc.files.sources import Sources
from assetproc.gallery.figures import TIGHT, Figures
from assetproc.gallery.model.advice import model_advice
from assetproc.gallery.model.layers import bone_layers, clip_layer, collider_layer, volume_kinds, volume_layer
from assetproc.gallery.model.picture import Band, draw_picture, empty_picture
from assetproc.gallery.model.rating import Judge
from assetproc.gallery.model.viewer import viewer_data
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.model.scene import Scene, read_scene
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import Box3, BoxCollider, Hull, HullCollider, MeshCollider, Model, OrientedBox
from assetproc.sidecar.volumes import volumes_of


def preview(model: Model, spec: AssetSpec, warnings: list[Code]) -> tuple[Image.Image, object, Figures]:
    if model.box is None:
        return empty_picture(), None, Figures(summary="no geometries", triangles=0)

    sources, settings = Sources(spec.path), spec.settings
    scene = read_scene(sources, settings)
    bands = list(_bands(model, model.box, scene, sources, settings))
    tightest = volume_kinds(model)[0]
    volumes = [volume for geometry in model.geometries for volume in volumes_of(geometry, tightest)]
    shapes: Sequence[object] = model.colliders or volumes
    judge = Judge(model.box, scene, settings)
    # An artist's colliders are taken as they are. Their gap of 0 is not measured, and must not pass for a tight fit.
    rating = None if _has_authored(model) and not model.collider_gap else judge.rate(model)
    figures = Figures(
        summary=_summary(model, bands[0].layer.title),
        fit=rating.fit if rating else None,
        gap=rating.gap if rating else None,
        pieces=len(shapes),
        vertices=sum(map(_count_vertices, shapes)),
        triangles=model.triangles,
        advice=list(model_advice(model, scene, settings, judge, rating)) if rating and rating.fit < TIGHT else [],
    )
    return draw_picture(bands), viewer_data(model, bands), figures


def _bands(model: Model, box: Box3, scene: Scene, sources: Sources, settings: ModelSettings) -> Iterator[Band]:
    meshes = scene.meshes
    volumes = [volume_layer(model, kind) for kind in volume_kinds(model)]
    if model.colliders:
        art = [mesh for mesh in meshes if role_of(mesh.path).is_art]  # an artist's collision mesh would hide it
        yield Band(collider_layer(model), art if 0 < len(art) < len(meshes) else meshes, True)
    else:
        yield Band(volumes.pop(0), meshes, True)

    posed = meshes
    if (model.clips or model.bones) and scene.pose == "bind":  # clips and bones go with the skin, whatever the pose
        posed = read_scene(sources, replace(settings, pose="posed", clips=())).meshes
    if model.clips:
        yield Band(clip_layer(model, box), posed, True)
    if model.bones:
        capsules, boxes = bone_layers(model)
        yield from (Band(capsules, posed, True), Band(boxes, posed, False))
    yield from (Band(layer, meshes, False) for layer in volumes)


def _has_authored(model: Model) -> bool:
    return any(collider.authored for collider in model.colliders or ())


def _count_vertices(shape: object) -> int:
    if isinstance(shape, Hull | HullCollider | MeshCollider):
        return len(shape.vertices)
    return 8 if isinstance(shape, Box3 | OrientedBox | BoxCollider) else 0


def _summary(model: Model, title: str) -> str:
    words = [_counted(len(model.geometries), "geometry", "geometries"), title]
    if model.colliders:
        kinds = sorted({collider.type for collider in model.colliders})
        words[1] = f"{'authored ' if _has_authored(model) else ''}{title} ({', '.join(kinds)})"
    words += [_counted(len(model.clips), "clip", "clips")] if model.clips else []
    words += [_counted(len(model.bones), "bone", "bones")] if model.bones else []
    return ", ".join(words)


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
