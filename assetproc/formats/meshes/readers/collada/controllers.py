"""COLLADA's controllers: a skin, a morph, or a skin over a morph, around a base mesh."""

from typing import NamedTuple, TypeVar
from xml.etree.ElementTree import Element

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.meshes.graph import Morph, Skin, Target
from assetproc.formats.meshes.limits import damaged
from assetproc.formats.meshes.posing import influence_rows
from assetproc.formats.meshes.readers.collada.document import Ids, values
from assetproc.formats.meshes.readers.collada.geometry import Surface
from assetproc.formats.meshes.readers.collada.placement import affine
from assetproc.formats.meshes.readers.collada.sources import input_column, source_names, source_rows
from assetproc.formats.meshes.readers.text import numbers, whole
from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.transforms import IDENTITY, product

_Rows = TypeVar("_Rows", Floats, Indices)


class Joint(NamedTuple):
    name: str
    is_id: bool  # rather than a sid
    inverse_bind: Floats  # (4, 4) from the bind shape's space


class Binding(NamedTuple):
    """A <skin>, whose joints are still only names. One more joint, after those, is the bind shape, which stays put."""

    joints: list[Joint]
    bind_shape: Floats  # (4, 4)
    indices: Indices  # (positions, k)
    weights: Floats  # (positions, k), each row summing to 1


class Deformed(NamedTuple):
    """What a geometry or a controller draws."""

    surfaces: list[Surface]
    morph_weights: list[float]
    binding: Binding | None


def unwrapped(element: Element | None, ids: Ids) -> tuple[Element | None, list[Element]]:
    """The geometry that a controller leads to, and the <skin> and <morph> elements on the way, outermost first."""
    deformers: dict[Element, None] = {}
    while element is not None and element.tag == "controller":
        deformer = next((child for child in element if child.tag in ("skin", "morph")), None)
        if deformer is None or deformer in deformers:
            raise damaged(f"the controller {element.get('id')!r} leads to no geometry")
        deformers[deformer] = None
        element = ids.find_local(deformer.get("source", ""), "geometry", "controller")
    return element, list(deformers)


def deformed(surfaces: list[Surface], deformers: list[Element], ids: Ids, *, every_morph: bool) -> Deformed:
    """Morphs that have no weight at rest are left out, unless `every_morph`."""
    by_tag = {deformer.tag: deformer for deformer in deformers}
    if [deformer.tag for deformer in deformers] not in ([], ["skin"], ["morph"], ["skin", "morph"]):
        raise _unposable("a controller is wrapped in another, and they are not a skin over a morph")
    weights: list[float] = []
    if "morph" in by_tag:
        weights, targets = _read_morph(by_tag["morph"], ids, every_morph)
        is_relative = by_tag["morph"].get("method", "").upper() == "RELATIVE"
        surfaces = [_with_morphs(surface, targets, is_relative) for surface in surfaces]
    return Deformed(surfaces, weights, _read_skin(by_tag["skin"], ids) if "skin" in by_tag else None)


def skin_of(surface: Surface, binding: Binding, nodes: list[int | None], origin: int) -> Skin:
    """`nodes` has the node of each joint. One that the scene lacks cannot move, so it stands at the node `origin`."""
    pairs = zip(nodes, binding.joints, strict=True)
    inverse_binds = [IDENTITY if node is None else joint.inverse_bind for node, joint in pairs]
    return Skin(
        [origin if node is None else node for node in (*nodes, None)],
        product(np.array([*inverse_binds, IDENTITY]), binding.bind_shape),
        _rows_of(surface, binding.indices, "skin"),
        _rows_of(surface, binding.weights, "skin"),
    )


def _read_morph(morph: Element, everywhere: Ids, every_morph: bool) -> tuple[list[float], list[Floats]]:
    """The weights, and each target's positions."""
    ids, inputs = Ids(morph, everywhere), _child(morph, "targets")
    names, _ = source_names(inputs, "MORPH_TARGET", ids)
    weights = source_rows(inputs, "MORPH_WEIGHT", ids, 1)[:, 0].tolist()
    if len(weights) != len(names):
        raise _unposable(f"a morph has {len(names):,} targets and {len(weights):,} weights")
    kept = [index for index, weight in enumerate(weights) if weight or every_morph]
    geometries = [ids.follow(names[index], "geometry") for index in kept]
    targets = [source_rows(_child(each, "mesh/vertices"), "POSITION", Ids(each, everywhere), 3) for each in geometries]
    return [weights[index] for index in kept], targets


def _with_morphs(surface: Surface, targets: list[Floats], is_relative: bool) -> Surface:
    base = 0 if is_relative else surface.primitive.vertices
    morphs: list[Morph] = [[Target(1, slice(None), _rows_of(surface, each, "morph target") - base)] for each in targets]
    return surface._replace(primitive=surface.primitive._replace(morphs=morphs))


def _read_skin(skin: Element, everywhere: Ids) -> Binding:
    ids, influences = Ids(skin, everywhere), _child(skin, "vertex_weights")
    joints = _read_joints(_child(skin, "joints"), influences, ids)
    counts = whole(numbers(influences.findtext("vcount", "").encode()))
    listed = numbers(influences.findtext("v", "").encode())
    joint_column, weight_column = input_column(influences, "JOINT"), input_column(influences, "WEIGHT")
    if int(counts.sum(dtype=np.int64)) * joint_column.step != len(listed):
        raise _unposable("the indices of a <vertex_weights> do not match its inputs and counts")
    shares = source_rows(influences, "WEIGHT", ids, 1)[:, 0]
    indices, places = whole(listed[joint_column] + 1) - 1, whole(listed[weight_column])
    if (indices >= len(joints)).any() or (places >= len(shares)).any():
        raise _unposable("a vertex's joint or weight is out of range")
    # Joint -1 is the bind shape. A vertex with no weight stays there too.
    indices[indices < 0] = len(joints)
    return Binding(joints, _bind_shape(skin), *influence_rows(counts, indices, shares[places], len(joints)))


def _read_joints(joints: Element, influences: Element, ids: Ids) -> list[Joint]:
    """In the order in which the influences count them."""
    names, _ = source_names(joints, "JOINT", ids)
    matrices = source_rows(joints, "INV_BIND_MATRIX", ids, 16)
    inverse_binds = dict(zip(names, map(affine, matrices), strict=False))
    counted, is_id = source_names(influences, "JOINT", ids)
    if not inverse_binds.keys() >= set(counted):
        raise _unposable("a skin has a joint without an inverse bind matrix")
    return [Joint(name, is_id, inverse_binds[name]) for name in counted]


def _bind_shape(skin: Element) -> Floats:
    element = skin.find("bind_shape_matrix")
    if element is None or not len(given := values(element)):
        return IDENTITY
    if len(given) != 16:
        raise _unposable(f"a <bind_shape_matrix> has {len(given)} numbers, not 16")
    return affine(given)


def _rows_of(surface: Surface, rows: _Rows, owner: str) -> _Rows:
    """From a row for each of the geometry's positions, those of one surface."""
    last = surface.used.stop - 1 if isinstance(surface.used, slice) else surface.used[-1]
    if last >= len(rows):
        raise _unposable(f"a {owner} has fewer vertices than its mesh")
    return rows[surface.used]


def _child(element: Element, path: str) -> Element:
    child = element.find(path)
    if child is None:
        raise _unposable(f"a <{element.tag}> has no <{path}>")
    return child


def _unposable(cause: str) -> AssetError:
    remedy = 'export it again, or measure it as stored: model.pose = "bind", with no bones or clips'
    return AssetError(Code.UNREADABLE, f"{cause}; {remedy}")
