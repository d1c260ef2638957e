"""Reads COLLADA's controllers. A controller wraps a base mesh in a skin, a morph, or a skin on top of a morph."""

from typing import NamedTuple, TypeVar
from xml.etree.ElementTree import Element

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.meshes.graph import Morph, Skin, Target
from assetproc.formats.meshes.limits import damaged
from assetproc.formats.meshes.posing import influence_rows
from assetproc.formats.meshes.readers.collada.document import Ids, values
from assetproc.formats.meshes.readers.collada.geometry import Surface
from assetproc.formats.meshes.readers.collada.sources import input_column, source_names, source_rows
from assetproc.formats.meshes.readers.collada.transforms import affine
from assetproc.formats.meshes.readers.text import parse_numbers, to_indices
from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.transforms import IDENTITY, product

_Rows = TypeVar("_Rows", Floats, Indices)


class Joint(NamedTuple):
    name: str
    is_id: bool  # whether `name` is an XML id, rather than a scoped id (sid)
    inverse_bind: Floats  # (4, 4) from the bind shape's space to the joint's space


class Binding(NamedTuple):
    """A parsed <skin>, whose joints have not yet been matched to nodes.

    The joint index len(joints) stands for the bind shape itself. Vertices that are bound to it never move.
    """

    joints: list[Joint]
    bind_shape: Floats  # (4, 4)
    indices: Indices  # (positions, k) joint indices
    weights: Floats  # (positions, k) weights, each row summing to 1


class Deformed(NamedTuple):
    """The surfaces that a <geometry> or a <controller> draws, with their morph weights and skin."""

    surfaces: list[Surface]
    morph_weights: list[float]
    binding: Binding | None


def unwrap_controller(element: Element | None, ids: Ids) -> tuple[Element | None, list[Element]]:
    """Return a controller's base geometry, and the <skin> and <morph> elements that wrap it, outermost first."""
    deformers: dict[Element, None] = {}
    while element is not None and element.tag == "controller":
        deformer = next((child for child in element if child.tag in ("skin", "morph")), None)
        if deformer is None or deformer in deformers:
            raise damaged(f"the controller {element.get('id')!r} leads to no geometry")
        deformers[deformer] = None
        element = ids.find_local(deformer.get("source", ""), "geometry", "controller")
    return element, list(deformers)


def read_deformers(surfaces: list[Surface], deformers: list[Element], ids: Ids, *, every_morph: bool) -> Deformed:
    """Read the surfaces' skin and morphs. Morphs whose default weight is 0 are skipped, unless `every_morph` is set."""
    by_tag = {deformer.tag: deformer for deformer in deformers}
    if [deformer.tag for deformer in deformers] not in ([], ["skin"], ["morph"], ["skin", "morph"]):
        raise _bad_controller("a controller is wrapped in another, and they are not a skin over a morph")
    weights: list[float] = []
    if "morph" in by_tag:
        weights, targets = _read_morph(by_tag["morph"], ids, every_morph)
        is_relative = by_tag["morph"].get("method", "").upper() == "RELATIVE"
        surfaces = [_with_morphs(surface, targets, is_relative) for surface in surfaces]
    return Deformed(surfaces, weights, _read_skin(by_tag["skin"], ids) if "skin" in by_tag else None)


def skin_of(surface: Surface, binding: Binding, nodes: list[int | None], origin: int) -> Skin:
    """Build one surface's Skin. `nodes` holds each joint's node, or None if the scene lacks that joint.

    A missing joint cannot move, so it is attached to `origin`, which is a node with the identity transform.
    """
    pairs = zip(nodes, binding.joints, strict=True)
    inverse_binds = [IDENTITY if node is None else joint.inverse_bind for node, joint in pairs]
    return Skin(
        [origin if node is None else node for node in (*nodes, None)],
        product(np.array([*inverse_binds, IDENTITY]), binding.bind_shape),
        _rows_of(surface, binding.indices, "skin"),
        _rows_of(surface, binding.weights, "skin"),
    )


def _read_morph(morph: Element, file_ids: Ids, every_morph: bool) -> tuple[list[float], list[Floats]]:
    """Return each morph target's default weight, and each target's (positions, 3) coordinates."""
    ids, inputs = Ids(morph, file_ids), _child(morph, "targets")
    names, _ = source_names(inputs, "MORPH_TARGET", ids)
    weights = source_rows(inputs, "MORPH_WEIGHT", ids, 1)[:, 0].tolist()
    if len(weights) != len(names):
        raise _bad_controller(f"a morph has {len(names):,} targets and {len(weights):,} weights")
    kept = [index for index, weight in enumerate(weights) if weight or every_morph]
    geometries = [ids.follow(names[index], "geometry") for index in kept]
    targets = [source_rows(_child(each, "mesh/vertices"), "POSITION", Ids(each, file_ids), 3) for each in geometries]
    return [weights[index] for index in kept], targets


def _with_morphs(surface: Surface, targets: list[Floats], is_relative: bool) -> Surface:
    base = 0 if is_relative else surface.primitive.vertices
    morphs: list[Morph] = [[Target(1, slice(None), _rows_of(surface, each, "morph target") - base)] for each in targets]
    return surface._replace(primitive=surface.primitive._replace(morphs=morphs))


def _read_skin(skin: Element, file_ids: Ids) -> Binding:
    ids, influences = Ids(skin, file_ids), _child(skin, "vertex_weights")
    joints = _read_joints(_child(skin, "joints"), influences, ids)
    counts = to_indices(parse_numbers(influences.findtext("vcount", "").encode()))
    pairs = parse_numbers(influences.findtext("v", "").encode())
    joint_column, weight_column = input_column(influences, "JOINT"), input_column(influences, "WEIGHT")
    if int(counts.sum(dtype=np.int64)) * joint_column.step != len(pairs):
        raise _bad_controller("the indices of a <vertex_weights> do not match its inputs and counts")
    weights = source_rows(influences, "WEIGHT", ids, 1)[:, 0]
    indices, weight_indices = to_indices(pairs[joint_column] + 1) - 1, to_indices(pairs[weight_column])
    if (indices >= len(joints)).any() or (weight_indices >= len(weights)).any():
        raise _bad_controller("a vertex's joint or weight is out of range")
    # Joint -1 means the bind shape. A vertex with no weight is also bound to the bind shape.
    indices[indices < 0] = len(joints)
    return Binding(joints, _bind_shape(skin), *influence_rows(counts, indices, weights[weight_indices], len(joints)))


def _read_joints(joints: Element, influences: Element, ids: Ids) -> list[Joint]:
    """Return the joints in the order in which <vertex_weights> numbers them."""
    names, _ = source_names(joints, "JOINT", ids)
    matrices = source_rows(joints, "INV_BIND_MATRIX", ids, 16)
    inverse_binds = dict(zip(names, map(affine, matrices), strict=False))
    numbered, is_id = source_names(influences, "JOINT", ids)
    if not inverse_binds.keys() >= set(numbered):
        raise _bad_controller("a skin has a joint without an inverse bind matrix")
    return [Joint(name, is_id, inverse_binds[name]) for name in numbered]


def _bind_shape(skin: Element) -> Floats:
    element = skin.find("bind_shape_matrix")
    if element is None or not len(matrix_values := values(element)):
        return IDENTITY
    if len(matrix_values) != 16:
        raise _bad_controller(f"a <bind_shape_matrix> has {len(matrix_values)} numbers, not 16")
    return affine(matrix_values)


def _rows_of(surface: Surface, rows: _Rows, owner: str) -> _Rows:
    """Select one surface's rows from an array that has a row for each position in the whole geometry."""
    last = surface.used.stop - 1 if isinstance(surface.used, slice) else surface.used[-1]
    if last >= len(rows):
        raise _bad_controller(f"a {owner} has fewer vertices than its mesh")
    return rows[surface.used]


def _child(element: Element, path: str) -> Element:
    child = element.find(path)
    if child is None:
        raise _bad_controller(f"a <{element.tag}> has no <{path}>")
    return child


def _bad_controller(cause: str) -> AssetError:
    remedy = 'export it again, or measure it as stored: model.pose = "bind", with no bones or clips'
    return AssetError(Code.UNREADABLE, f"{cause}; {remedy}")
