"""Choose how to make a model's colliders, from `model.collider`, the rules for some nodes, and the artist's hints."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace

from assetproc.diagnostics import Code, Diagnostic, warning
from assetproc.geometry.volumes.gaps import Gap
from assetproc.kinds.model.colliders.authored import authored_colliders, empty_node_warnings
from assetproc.kinds.model.colliders.character import character_capsule
from assetproc.kinds.model.colliders.convex import ColliderSet, ConvexFitter
from assetproc.kinds.model.colliders.dynamic import dynamic_colliders
from assetproc.kinds.model.colliders.instances import instance_groups, shared_fit
from assetproc.kinds.model.colliders.meshes import mesh_colliders
from assetproc.kinds.model.colliders.node_rules import unmatched_glob_warnings, with_settings
from assetproc.kinds.model.colliders.nodes import Node, Soup, mesh_nodes, soup_of, stated_nodes, tolerance_for
from assetproc.kinds.model.colliders.static import static_colliders
from assetproc.kinds.model.colliders.uncovered import art_to_fit
from assetproc.kinds.model.report import rounded_place
from assetproc.kinds.model.scene import Scene
from assetproc.kinds.wording import quote_names
from assetproc.settings.model import PHYSICS_KEYS, ModelSettings
from assetproc.sidecar.base import Physics
from assetproc.sidecar.models import Model


def add_colliders(model: Model, scene: Scene, settings: ModelSettings) -> tuple[Model, list[Diagnostic]]:
    """Return the model with its colliders and their gap filled in, and any warnings about them."""
    with np.errstate(over="ignore"):  # a collider too large for float32 fails its verification
        everything = with_settings([*mesh_nodes(scene), *stated_nodes(scene)], scene, settings)
        nodes = [node for node in everything if node.settings.collider != "none"]
        authored = [node for node in nodes if _is_authored(node)]
        art, warnings = art_to_fit([node for node in nodes if node.role.is_art and not _is_authored(node)], authored)
        made, more = authored_colliders(authored)
        fitted = sorted([*zip(authored, made, strict=True), *_fit_art(art, settings)], key=lambda it: it[0].scene_index)

    warnings += [
        *unmatched_glob_warnings(scene, settings),
        *more,
        *(each.warning for _, each in fitted if each.warning),
    ]
    if settings.uses_authored:
        warnings += empty_node_warnings(scene, everything)
    if nodes and not fitted:
        warnings.append(_no_art_warning(nodes))
    colliders = [replace(collider, physics=_physics(node)) for node, each in fitted for collider in each.colliders]
    gap = max((each.gap for _, each in fitted), default=Gap())
    distance = float(f"{gap.distance:.4g}")  # the search is accurate to no more than four digits
    at = rounded_place(*gap) if distance else None
    return replace(model, colliders=colliders, collider_gap=distance, collider_gap_at=at), warnings


def _is_authored(node: Node) -> bool:
    return bool(node.role.shape) and node.settings.uses_authored


def _fit_art(art: Sequence[Node], whole: ModelSettings) -> Iterator[tuple[Node, ColliderSet]]:
    """Yield each set of colliders with its node. A set for several nodes together comes with the first of them."""
    groups = defaultdict(list)
    for node in sorted(art, key=lambda node: node.scene_index):
        groups[node.settings, node.has_collider_rule].append(node)
    for (settings, has_collider_rule), nodes in groups.items():
        if settings == whole and not has_collider_rule and settings.collider not in ("static", "mesh"):
            soup = soup_of(*nodes)
            yield nodes[0], _fit_soup(soup, tolerance_for(soup, settings), settings, "the model")
        else:
            yield from zip(nodes, _fit_each(nodes, settings), strict=True)


def _fit_each(nodes: Sequence[Node], settings: ModelSettings) -> list[ColliderSet]:
    if settings.collider == "mesh":
        return list(mesh_colliders(nodes))
    fitted: dict[int, ColliderSet] = {}
    # A mesh collider is only a surface, so a sensor must be convex to report what is inside it.
    if settings.collider == "static" and not settings.sensor:
        fitted = static_colliders(nodes, settings)
    else:
        for group in [[node] for node in nodes] if settings.collider == "character" else instance_groups(nodes):
            fitted |= shared_fit(group, partial(_fit_soup, settings=settings, subject=f"node {group[0].name!r}"))
    return [fitted[node.scene_index] for node in nodes]


def _fit_soup(soup: Soup, tolerance: float, settings: ModelSettings, subject: str) -> ColliderSet:
    """Fit convex colliders. `subject` is what a warning calls the soup."""
    fitter = ConvexFitter(soup, tolerance, settings)
    match settings.collider:
        case "box" | "sphere" | "capsule" | "hull" as kind:
            return ColliderSet.of([fitter.measured(kind, limit=np.inf)])
        case "character":
            capsule, is_upright = character_capsule(soup)
            return ColliderSet([capsule], fitter.gap(capsule), None if is_upright else _not_upright_warning(subject))
    return dynamic_colliders(soup, tolerance, settings, subject)


def _physics(node: Node) -> Physics | None:
    """Return a collider's physics keys. The settings override what the file states."""
    values = {}
    if shape := node.stated:
        values = {"sensor": shape.is_trigger or None, "friction": shape.friction, "restitution": shape.restitution}
    values |= {key: value for key in PHYSICS_KEYS if (value := getattr(node.settings, key)) is not None}
    physics = replace(Physics(), **values)
    return None if physics == Physics() else physics


def _not_upright_warning(subject: str) -> Diagnostic:
    message = (
        f"{subject} is longer than it is tall, so a capsule along Y leaves much of it out; if its up is Z set"
        ' model.rotate = [-90, 0, 0], and otherwise set model.collider = "capsule"'
    )
    return warning(Code.LOOSE_FIT, message)


def _no_art_warning(nodes: Sequence[Node]) -> Diagnostic:
    remedy = "rename those that are art"
    if any(node.role.shape for node in nodes):
        remedy += ', or take the artist\'s colliders with model.collider = "static" and model.authored = true'
    names = quote_names([node.name for node in nodes])
    return warning(Code.BAD_COLLIDER, f"there are no colliders, since by its name no node is art ({names}); {remedy}")
