"""Converts the visual scene of a COLLADA file into a Graph, in metres with Y up."""

from collections.abc import Callable
from functools import cache
from xml.etree.ElementTree import Element

from assetproc.files.sources import Sources
from assetproc.formats.meshes.graph import Graph, Node, Pose, Primitive, Skin, needs_deformers
from assetproc.formats.meshes.hierarchy import check_size, gather, walk
from assetproc.formats.meshes.readers.collada.controllers import Deformed, read_deformers, skin_of, unwrap_controller
from assetproc.formats.meshes.readers.collada.document import Ids, parse
from assetproc.formats.meshes.readers.collada.geometry import Surface, read_surfaces
from assetproc.formats.meshes.readers.collada.skeletons import Skeletons
from assetproc.formats.meshes.readers.collada.transforms import local_transform, to_metres_y_up
from assetproc.formats.meshes.triangulation import Triangulator
from assetproc.geometry.transforms import IDENTITY
from assetproc.settings.model import ModelSettings

# Maps each kind of instance element to the tags that it may refer to, in order of preference.
_INSTANCE_TARGETS = {"instance_geometry": ("geometry", "controller"), "instance_controller": ("controller", "geometry")}

_Drawn = list[tuple[Element, Deformed]]  # a node's instance elements, each with what it draws


def read(sources: Sources, settings: ModelSettings) -> Graph:
    root = parse(sources.read())
    ids, poses = Ids(root), _poses(root)
    scene = _default_scene(root, ids)
    if scene is None:
        return Graph([], [], poses=poses)
    with_deformers = "posed" in poses and needs_deformers(settings, poses[0])
    children, triangulator = _children_finder(scene, ids), Triangulator(settings)

    @cache
    def surfaces(geometry: Element) -> list[Surface]:
        return read_surfaces(geometry, ids, triangulator)

    @cache
    def contents(target: Element | None) -> Deformed:
        geometry, deformers = unwrap_controller(target, ids)
        if geometry is None:
            return Deformed([], [], None)
        return read_deformers(surfaces(geometry), deformers if with_deformers else [], ids, every_morph=settings.bones)

    def drawn(node: Element) -> _Drawn:
        instances = [each for each in node if each.tag in _INSTANCE_TARGETS]
        return [
            (each, contents(ids.find_local(each.get("url", ""), *_INSTANCE_TARGETS[each.tag]))) for each in instances
        ]

    graph, indices = gather(children(scene), lambda node: (_node(node, drawn(node), ids), children(node)))
    if with_deformers:
        graph = _with_skins(graph, list(indices), [drawn(node) for node in indices])
    return graph._replace(
        conversion=to_metres_y_up(root),
        poses=poses,
        has_unread_animation=root.find("library_animations//channel") is not None,
        crossed_faces=triangulator.crossed_faces,
    )


def _poses(root: Element) -> list[Pose]:
    """Return the poses that the file supports, with the default first.

    A skinned file defaults to "posed", because its mesh is often stored lying on its side until the skin is applied.
    """
    deformers = {each.tag for each in root.iterfind("library_controllers/controller/*")}
    return ["posed", "bind"] if "skin" in deformers else ["bind", "posed"] if "morph" in deformers else ["bind"]


def _default_scene(root: Element, ids: Ids) -> Element | None:
    instance = root.find("scene/instance_visual_scene")
    if instance is None:
        return root.find("library_visual_scenes/visual_scene")
    return ids.follow(instance.get("url", ""), "visual_scene")


def _children_finder(scene: Element, ids: Ids) -> Callable[[Element], list[Element]]:
    """Return a function that lists a node's children, with each <instance_node> replaced by the node it refers to."""
    by_name = {node.get("name"): node for node in reversed(scene.findall(".//node"))}

    def instanced(instance: Element) -> Element | None:
        url = instance.get("url", "")
        node = ids.find_local(url, "node", "visual_scene")
        return by_name.get(url.removeprefix("#")) if node is None else node  # some exporters refer to a node by name

    def children(parent: Element) -> list[Element]:
        found = [instanced(child) if child.tag == "instance_node" else child for child in parent]
        return [child for child in found if child is not None and child.tag in ("node", "visual_scene")]

    return children


def _node(element: Element, drawn: _Drawn, ids: Ids) -> Node:
    """Build a Node from its element.

    The node has one list of morph weights for all its instances. So each primitive's list of morphs is padded with
    empty entries for the morphs of the other instances.
    """
    weights = [weight for _, contents in drawn for weight in contents.morph_weights]
    primitives: list[Primitive] = []
    before = 0  # the number of morphs in the node's earlier instances
    for instance, contents in drawn:
        after = len(weights) - before - len(contents.morph_weights)
        targets = {each.get("symbol"): each.get("target") for each in instance.iter("instance_material")}
        for primitive, _ in contents.surfaces:
            material = ids.find(targets.get(primitive.material) or primitive.material or "", "material")
            name = None if material is None else material.get("name", "")
            morphs = [*[()] * before, *primitive.morphs, *[()] * after]
            primitives.append(primitive._replace(material=name, morphs=morphs))
        before += len(contents.morph_weights)
    node = Node(element.get("name", ""), local_transform(element), primitives=primitives, morph_weights=weights)
    geometry = ids.find_local(drawn[0][0].get("url", ""), "geometry") if len(drawn) == 1 else None
    return node if geometry is None else node._replace(mesh_id=geometry, mesh_name=geometry.get("name", ""))


def _with_skins(graph: Graph, elements: list[Element], drawn: list[_Drawn]) -> Graph:
    """Return the graph with its skins attached.

    Every instance of a node becomes a separate node, because each copy of a character follows its own joints.
    """
    instances = walk(graph.nodes, graph.roots)
    check_size(graph.nodes, instances)
    skeletons, origin = Skeletons(elements, instances), len(instances)
    children: dict[int | None, list[int]] = {None: []}
    nodes = []
    for position, (index, parent, _) in enumerate(instances):
        children[parent].append(position)
        children[position] = []
        skins: list[Skin | None] = []
        for instance, (surfaces, _, binding) in drawn[index]:
            joints = skeletons.joints(binding.joints, instance, position) if binding else []
            skins += [binding and skin_of(surface, binding, joints, origin) for surface in surfaces]
        node = graph.nodes[index]
        primitives = [each._replace(skin=skin) for each, skin in zip(node.primitives, skins, strict=True)]
        nodes.append(node._replace(children=children[position], primitives=primitives))
    return Graph([*nodes, Node("", IDENTITY)], children[None], hidden_roots=[origin])
