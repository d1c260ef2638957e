"""Choose how to make a model's colliders, from `model.collider` and the names of its nodes."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from assetproc.diagnostics import Code, Diagnostic, warning
from assetproc.kinds.model.colliders.authored import authored_convex, convex_warnings, empty_node_warnings
from assetproc.kinds.model.colliders.character import character_capsule
from assetproc.kinds.model.colliders.convex import ConvexFitter
from assetproc.kinds.model.colliders.dynamic import dynamic_colliders
from assetproc.kinds.model.colliders.meshes import mesh_colliders
from assetproc.kinds.model.colliders.nodes import ColliderSet, Node, Soup, nodes_of, quote_names, soup_of, tolerance_for
from assetproc.kinds.model.colliders.static import static_colliders
from assetproc.kinds.model.scene import Scene
from assetproc.settings.model import PHYSICS_KEYS, ModelSettings
from assetproc.sidecar.base import Physics
from assetproc.sidecar.models import Model


def add_colliders(model: Model, scene: Scene, settings: ModelSettings) -> tuple[Model, list[Diagnostic]]:
    """Return the model with `colliders` and `collider_gap` filled in, and any warnings about them."""
    nodes = nodes_of(scene.meshes)
    uses_authored = settings.authored and settings.collider in ("static", "dynamic")
    warnings = list(empty_node_warnings(scene, nodes)) if uses_authored else []
    with np.errstate(over="ignore"):  # a collider too large for float32 fails its verification
        if uses_authored and (authored := [node for node in nodes if node.role.shape]):
            fitted = list(_fit_authored(authored, settings))
        elif art := [node for node in nodes if node.role.is_art]:
            fitted = list(_fit_art(art, settings))
        else:
            fitted = [ColliderSet([], 0, _no_art_warning(nodes))] if nodes else []
    stated = {key: value for key in PHYSICS_KEYS if (value := getattr(settings, key)) is not None}
    physics = Physics(**stated) if stated else None
    gap = max((each.gap for each in fitted), default=0)
    return (
        replace(
            model,
            colliders=[replace(collider, physics=physics) for each in fitted for collider in each.colliders],
            collider_gap=float(f"{gap:.4g}"),  # the search is accurate to no more than four digits
        ),
        warnings + [each.warning for each in fitted if each.warning],
    )


def _fit_art(nodes: Sequence[Node], settings: ModelSettings) -> Iterator[ColliderSet]:
    match settings.collider:
        case "static":
            yield from static_colliders(nodes, settings)
        case "mesh":
            yield from mesh_colliders(nodes, settings)
        case "dynamic" | "parts":
            yield dynamic_colliders(soup_of(*nodes), settings, "the model")
        case "character":
            yield _character(soup_of(*nodes), settings)
        case "box" | "sphere" | "capsule" | "hull" as kind:
            soup = soup_of(*nodes)
            fitter = ConvexFitter(soup, tolerance_for(soup, settings), settings)
            yield ColliderSet([collider := fitter.smallest(kind)], fitter.gap(collider))


def _fit_authored(nodes: Sequence[Node], settings: ModelSettings) -> Iterator[ColliderSet]:
    meshes = mesh_colliders([node for node in nodes if node.role.shape == "mesh"], settings)
    convex = []
    for node in nodes:
        if node.role.shape != "mesh":
            convex.append(authored_convex(node, settings))
            fitted = ColliderSet(convex[-1].colliders, 0)
        elif settings.collider == "dynamic":  # engines handle moving mesh colliders badly or not at all
            fitted = dynamic_colliders(soup_of(node), settings, f"node {node.name!r}")
        else:
            fitted = next(meshes)
        yield fitted._replace(colliders=[replace(each, node=node.name, authored=True) for each in fitted.colliders])
    yield from (ColliderSet([], 0, each) for each in convex_warnings(convex))


def _character(soup: Soup, settings: ModelSettings) -> ColliderSet:
    capsule, is_upright = character_capsule(soup)
    fitted = ColliderSet([capsule], ConvexFitter(soup, tolerance_for(soup, settings), settings).gap(capsule))
    if is_upright:
        return fitted
    message = (
        "the model is longer than it is tall, so a capsule along Y leaves much of it out; if its up is Z set"
        ' model.rotate = [-90, 0, 0], and otherwise set model.collider = "capsule"'
    )
    return fitted._replace(warning=warning(Code.LOOSE_FIT, message))


def _no_art_warning(nodes: Sequence[Node]) -> Diagnostic:
    remedy = "rename those that are art"
    if any(node.role.shape for node in nodes):
        remedy += ', or take the artist\'s colliders with model.collider = "static" and model.authored = true'
    names = quote_names([node.name for node in nodes])
    return warning(Code.BAD_COLLIDER, f"there are no colliders, since by its name no node is art ({names}); {remedy}")
