"""Converts the frames and meshes of a .x file into a Graph. A "frame" is this format's word for a node.

The format is left-handed, so Z is mirrored, as it is by XNA's importer.
"""

from functools import cache

import numpy as np

from assetproc.files.sources import Sources
from assetproc.formats.meshes.faces import by_first_use, compacted, triangle_counts
from assetproc.formats.meshes.graph import Graph, Node, Primitive
from assetproc.formats.meshes.hierarchy import gather
from assetproc.formats.meshes.limits import damaged
from assetproc.formats.meshes.readers.binary_records import Field, read_records
from assetproc.formats.meshes.readers.directx.objects import DataObject, parse
from assetproc.formats.meshes.readers.text import decode_name, to_indices
from assetproc.formats.meshes.triangulation import Triangulator
from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.transforms import IDENTITY, product, scaling
from assetproc.settings.model import ModelSettings

_MIRROR = scaling((1, 1, -1))
_PRECEDENCE = {b"frametransformmatrix": 1, b"frame": 2, b"mesh": 3}
_FACE = [Field("corners", "=d", "=d")]


def read(sources: Sources, settings: ModelSettings) -> Graph:
    top_level, objects = parse(sources.read())
    # A reference holds only a name, which a frame, its mesh and its material often share. The mesh takes precedence.
    ranked = sorted(objects, key=lambda each: _PRECEDENCE.get(each.template, 0))
    named = {each.name: each for each in ranked if each.name and each.template}

    def resolve(reference: DataObject) -> DataObject:
        if reference.name not in named:
            raise damaged(f"a frame refers to '{decode_name(reference.name)}', which the file does not hold")
        return named[reference.name]

    triangulator = Triangulator(settings)
    primitives = cache(lambda mesh: _primitives(mesh, triangulator))

    def read_node(item: DataObject) -> tuple[Node, list[DataObject]]:
        if item.template == b"mesh":  # a mesh outside any frame becomes a node of its own
            return Node(decode_name(item.name), IDENTITY, primitives=primitives(item)), []
        children = [child if child.template else resolve(child) for child in item.children]
        frames = [child for child in children if child.template == b"frame"]
        drawn = [primitive for child in children if child.template == b"mesh" for primitive in primitives(child)]
        return Node(decode_name(item.name), _transform(item, children), primitives=drawn), frames

    frames = [each for each in objects if each.template == b"frame"]
    instanced = {resolve(child) for frame in frames for child in frame.children if not child.template}
    # A top-level mesh is drawn by the frames that refer to it. If no frame does, the mesh is a root.
    roots = [
        each for each in top_level if each.template == b"frame" or (each.template == b"mesh" and each not in instanced)
    ]
    graph, _ = gather(roots, read_node)
    templates = {each.template for each in objects}
    return graph._replace(
        poses=["bind"],
        is_posable=False,
        has_unread_animation=b"animationkey" in templates,
        has_unread_skin=b"skinweights" in templates,
        crossed_faces=triangulator.crossed_faces,
    )


def _transform(frame: DataObject, children: list[DataObject]) -> Floats:
    """Return the frame's (4, 4) transform, converted to right-handed coordinates."""
    for child in reversed(children):  # if there are several matrices, the last one wins
        if child.template == b"frametransformmatrix":
            values = child.numbers()
            if len(values) != 16:
                raise damaged(f"the matrix of frame '{decode_name(frame.name)}' has {len(values)} numbers, not 16")
            matrix = np.eye(4)
            matrix[:3] = values.reshape(4, 4).T[:3]
            return product(_MIRROR, matrix, _MIRROR)
    return IDENTITY


def _primitives(mesh: DataObject, triangulator: Triangulator) -> list[Primitive]:
    """Return one primitive for each material of a mesh.

    The mesh's numbers are a vertex count, the vertices, a face count and the faces. Each face starts with its size.
    """
    values = mesh.numbers()
    mismatch = damaged(f"the counts in mesh '{decode_name(mesh.name)}' do not match its data")
    faces_at = 1 + 3 * int(to_indices(values[:1]).sum())
    if faces_at >= len(values):
        raise mismatch
    face_count = int(to_indices(values[faces_at : faces_at + 1])[0])
    columns, end = read_records(values.data.cast("B"), (faces_at + 1) * values.itemsize, face_count, _FACE, ["corners"])
    if end != values.nbytes:
        raise mismatch
    if not face_count:
        return []
    corners, sizes = columns["corners"]
    vertices = values[1:faces_at].reshape(-1, 3) * (1, 1, -1)
    triangles = triangulator.triangles(vertices, to_indices(corners), sizes)[:, ::-1]  # mirroring reverses the winding
    names, slots = _materials(mesh, face_count)
    return [
        Primitive(names[slot] if slot < len(names) else None, *compacted(vertices, own_triangles))
        for slot, own_triangles in by_first_use(triangles, np.repeat(slots, triangle_counts(sizes)))
    ]


def _materials(mesh: DataObject, face_count: int) -> tuple[list[str], Indices]:
    """Return the names of the mesh's materials, and the (faces,) index of each face's material."""
    for child in mesh.children:
        if child.template == b"meshmateriallist":
            slots = to_indices(child.numbers())[2:][:face_count]  # skip the counts of materials and of faces
            names = [decode_name(each.name) for each in child.children if each.template in (b"material", b"")]
            # If the list is too short, its last entry applies to the remaining faces.
            return names, np.pad(slots, (0, face_count - len(slots)), "edge" if len(slots) else "constant")
    return [], np.zeros(face_count, int)
