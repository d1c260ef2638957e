"""Interpret collision hints in node names, such as `UCX_Crate` or `Wall-col`, as Unreal and Godot do."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Literal, NamedTuple

from assetproc.sidecar.models import Geometry

AuthoredShape = Literal["box", "sphere", "capsule", "hull", "mesh"]


class MeshNode(NamedTuple):
    """A node that draws a mesh."""

    path: tuple[str, ...]  # the node names from the root down to it
    sides: Sequence[float]  # the three sides of its bounding box
    mesh: Hashable = None  # Nodes that draw the same mesh have equal values here. None means that this is not known.
    mesh_name: str = ""


class Role(NamedTuple):
    """What a node is for. The defaults describe a node whose name has no hint."""

    shape: AuthoredShape | None = None  # the kind of collider that the name asks for
    is_art: bool = True  # This is true if the game draws the node. Colliders are fitted only to art.
    convention: Literal["Unreal", "Godot", "glTF"] | None = None
    stands_for: tuple[int, ...] = ()  # the nodes whose art this collider replaces, where the file says so
    is_doubtful: bool = False  # the name may look like a hint by accident, as USP_Slide and Temple_Col_01 do


_UNREAL_SHAPES: dict[str, AuthoredShape] = {
    "ucx": "hull",
    "mcdcx": "hull",
    "ubx": "box",
    "usp": "sphere",
    "ucp": "capsule",
}
_UNREAL_PREFIX = re.compile(rf"(?ai)(?:^|:)({'|'.join(_UNREAL_SHAPES)})_")  # Maya writes "namespace:" first

_IGNORED = Role(None, False, "Godot")
_GODOT_COLLIDERS = {
    "colonly": Role("mesh", False, "Godot"),
    "convcolonly": Role("hull", False, "Godot"),
    "rigid": Role("hull", True, "Godot"),
    "col": Role("mesh", True, "Godot"),
    "convcol": Role("hull", True, "Godot"),
}
# These are in the order that Godot tries them.
_GODOT_ROLES = {"occ": Role(), "navmesh": _IGNORED, **_GODOT_COLLIDERS, "vehicle": Role(), "wheel": Role()}
# Godot replaces some punctuation with underscores, and then ignores trailing digits, whitespace and underscores.
_GODOT_UNDERSCORES = str.maketrans('.:@/"%', "______")
_GODOT_TRAILING = "0123456789_" + "".join(map(chr, range(33)))


def roles_of(nodes: Mapping[int, MeshNode]) -> dict[int, Role]:
    """Return the role of each of a model's mesh nodes, which must be in the file's order."""
    roles = _godot_roles(nodes)
    return roles | _unreal_roles(nodes, roles)


def geometry_roles(geometries: Sequence[Geometry]) -> list[Role]:
    """Return each geometry's role, as far as a sidecar shows it. A sidecar does not hold the names of meshes."""
    nodes = (
        MeshNode(tuple(each.path), [high - low for low, high in zip(each.box.min, each.box.max, strict=True)])
        for each in geometries
    )
    return list(roles_of(dict(enumerate(nodes))).values())


def asks_for_collider(name: str) -> bool:
    return bool(_UNREAL_PREFIX.search(name) or _suffix_of(name, _GODOT_COLLIDERS))


def is_not_imported(path: Sequence[str]) -> bool:
    return any(_suffix_of(name, ["noimp"]) for name in path)


def bare_name(name: str) -> str:
    """Strip the collision prefix and suffix from a node's name, leaving the art's name. The result may be empty."""
    name = _without_suffix(name)
    if prefix := _UNREAL_PREFIX.search(name):
        name = re.sub(r"[_.]\d+$", "", name[prefix.end() :])
    return name


def _godot_roles(nodes: Mapping[int, MeshNode]) -> dict[int, Role]:
    occluders = {node.path for node in nodes.values() if _suffix_of(node.path[-1], ["occonly"])}
    # Godot makes one shape for a mesh, and gives it to each later node that draws the mesh, whatever that node's name.
    by_mesh: dict[Hashable, Role] = {}
    roles = {}
    for key, (path, _, mesh, mesh_name) in nodes.items():
        suffix = _suffix_of(path[-1], _GODOT_ROLES)
        if is_not_imported(path) or any(path[: len(occluder)] == occluder for occluder in occluders):
            role = _IGNORED
        elif suffix:
            role = _godot_role(path[-1], suffix)
            if role.shape and mesh in by_mesh:
                role = role._replace(shape=by_mesh[mesh].shape)
        elif mesh in by_mesh:
            role = by_mesh[mesh]._replace(is_art=True)
        elif suffix := _suffix_of(mesh_name, ["col", "convcol"]):
            role = _godot_role(mesh_name, suffix)
        else:
            role = Role()
        if role.shape and mesh is not None and suffix != "rigid":
            by_mesh.setdefault(mesh, role)
        roles[key] = role
    return roles


def _godot_role(name: str, suffix: str) -> Role:
    """Return the role for a suffix. After an underscore, "col" and "rigid" may be ordinary words in an art's name."""
    is_doubtful = suffix in ("col", "rigid") and not re.search(f"(?i)[-$]{suffix}", name)
    return _GODOT_ROLES[suffix]._replace(is_doubtful=is_doubtful)


def _unreal_roles(nodes: Mapping[int, MeshNode], godot: Mapping[int, Role]) -> dict[int, Role]:
    """Return the roles of the nodes that have an Unreal prefix."""
    kept = {key: node for key, node in nodes.items() if godot[key] != _IGNORED}
    prefixes = {key: found for key, node in kept.items() if (found := _UNREAL_PREFIX.search(node.path[-1]))}
    if not prefixes:
        return {}
    art = {key: node for key, node in kept.items() if godot[key].is_art}
    by_name = _by_name(art, {node.path for node in nodes.values()})
    plain = tuple(key for key in art if key not in prefixes)
    has_several = len({_mesh_key(art[key].path[-1]) for key in plain}) > 1
    roles = {}
    for key, prefix in prefixes.items():
        shape, sides = _UNREAL_SHAPES[prefix[1].lower()], nodes[key].sides
        names = _named_meshes(_without_suffix(prefix.string[prefix.end() :]))
        named = tuple(other for other in next(filter(None, map(by_name.get, names)), ()) if other != key)
        # USP is also a pistol, and the parts of a pistol are not round.
        is_plausible = not has_several and (shape != "sphere" or 2 * min(sides) >= max(sides))
        if named or is_plausible:
            roles[key] = Role(shape, False, "Unreal", named or plain)
        elif godot[key].shape:
            roles[key] = godot[key]._replace(shape=shape)
        else:
            roles[key] = Role(None, True, "Unreal", is_doubtful=True)
    return roles


def _by_name(art: Mapping[int, MeshNode], mesh_paths: Collection[tuple[str, ...]]) -> dict[str, list[int]]:
    """Map each name to its nodes. The name of an empty node, such as an OBJ object, covers the meshes below it."""
    found = defaultdict(list)
    for key, node in art.items():
        groups = [node.path[depth - 1] for depth in range(1, len(node.path)) if node.path[:depth] not in mesh_paths]
        for name in {*map(_mesh_key, [*groups, node.path[-1], node.mesh_name])} - {""}:
            found[name].append(key)
    return found


def _named_meshes(rest: str) -> list[str]:
    """Return the mesh names that may follow a prefix, the likeliest first. Blender numbers a copy, as in "_00.001"."""
    uncopied = re.sub(r"\.\d+$", "", rest)
    return [_mesh_key(name) for each in (rest, uncopied) for name in (each, re.sub(r"_\d+(\.\d+)?$", r"\1", each))]


def _mesh_key(name: str) -> str:
    """Return a text that is equal for the names of one mesh, whatever their namespace, case or level of detail."""
    return re.sub(r"_lod\d+$", "", _without_suffix(name.rpartition(":")[2]).lower())


def _without_suffix(name: str) -> str:
    suffix = _suffix_of(name, _GODOT_COLLIDERS)
    return re.sub(rf"(?i)\${suffix}|.{suffix}[\W\d_]*$", "", name, count=1) if suffix else name


def _suffix_of(name: str, suffixes: Collection[str]) -> str | None:
    """Return the first of the suffixes that a name has. "Wall-col", "Wall_COL.001" and "Wall$col 2x" all have "col"."""
    name = name.lower()
    for suffix in suffixes:
        if suffix in name:
            bare = name.translate(_GODOT_UNDERSCORES).rstrip(_GODOT_TRAILING)
            if f"${suffix}" in bare or bare.endswith((f"-{suffix}", f"_{suffix}")):
                return suffix
    return None
