"""Interpret collision hints in node names, such as `UCX_Crate` or `Wall-col`, as Unreal and Godot do."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

AuthoredShape = Literal["box", "sphere", "capsule", "hull", "mesh"]


class Role(NamedTuple):
    """What a node is for. The defaults describe a node whose name has no hint."""

    shape: AuthoredShape | None = None  # the kind of collider that the name asks for
    is_art: bool = True  # whether the game draws it. Colliders are fitted only to art
    engine: Literal["Unreal", "Godot"] | None = None  # the engine whose convention the name follows


_UNREAL_SHAPES: dict[str, AuthoredShape] = {
    "ucx": "hull",
    "mcdcx": "hull",
    "ubx": "box",
    "usp": "sphere",
    "ucp": "capsule",
}
_UNREAL_PREFIX = re.compile(rf"(?ai)(?:^|:)({'|'.join(_UNREAL_SHAPES)})_")  # Maya writes "namespace:" first

_IGNORED = Role(None, False, "Godot")
_GODOT_REMOVES = ("noimp", "occonly")  # Godot removes such a node and its descendants
_GODOT_ROLES = {  # in the order that Godot tries them
    "colonly": Role("mesh", False, "Godot"),
    "convcolonly": Role("hull", False, "Godot"),
    "col": Role("mesh", True, "Godot"),
    "convcol": Role("hull", True, "Godot"),
}
# Godot replaces some punctuation with underscores, and then ignores trailing digits, whitespace and underscores.
_GODOT_UNDERSCORES = str.maketrans('.:@/"%', "______")
_GODOT_TRAILING = "0123456789_" + "".join(map(chr, range(33)))


def role_of(path: Sequence[str]) -> Role:
    """Return a node's role, given the node names from the root down to it."""
    name = path[-1]
    if _has_suffix(name, "navmesh") or any(_has_suffix(each, suffix) for each in path for suffix in _GODOT_REMOVES):
        return _IGNORED
    if prefix := _UNREAL_PREFIX.search(name):
        return Role(_UNREAL_SHAPES[prefix[1].lower()], False, "Unreal")
    return next((role for suffix, role in _GODOT_ROLES.items() if _has_suffix(name, suffix)), Role())


def bare_name(name: str) -> str:
    """Strip the collision prefix and suffix from a node's name, leaving the art's name. The result may be empty."""
    for suffix in _GODOT_ROLES:
        if _has_suffix(name, suffix):
            name = re.sub(rf"(?i)\${suffix}|.{suffix}[\W\d_]*$", "", name, count=1)
            break
    if prefix := _UNREAL_PREFIX.search(name):
        name = re.sub(r"[_.]\d+$", "", name[prefix.end() :])
    return name


def _has_suffix(name: str, suffix: str) -> bool:
    """Match a suffix as Godot does: "Wall-col", "Wall_COL.001" and "Wall$col anything" all have "col"."""
    name = name.lower()
    if suffix not in name:
        return False
    name = name.translate(_GODOT_UNDERSCORES).rstrip(_GODOT_TRAILING)
    return f"${suffix}" in name or name.endswith((f"-{suffix}", f"_{suffix}"))
