"""What a node's name says about collision, by the rules of Unreal's and Godot's importers. It needs no numpy."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

AuthoredShape = Literal["box", "sphere", "capsule", "hull", "mesh"]


class Role(NamedTuple):
    """What a node is for. The default is a node whose name says nothing."""

    shape: AuthoredShape | None = None  # the collider that an artist asks to be made of it
    is_art: bool = True  # whether the game draws it. Colliders are fitted only to art
    engine: Literal["Unreal", "Godot"] | None = None  # whose rule its name follows


_UNREAL_SHAPES: dict[str, AuthoredShape] = {
    "ucx": "hull",
    "mcdcx": "hull",
    "ubx": "box",
    "usp": "sphere",
    "ucp": "capsule",
}
_UNREAL_PREFIX = re.compile(rf"(?ai)(?:^|:)({'|'.join(_UNREAL_SHAPES)})_")  # Maya writes "namespace:" first

_NEVER = Role(None, False, "Godot")
_GODOT_REMOVES = ("noimp", "occonly")  # the node, and all below it
_GODOT_ROLES = {  # in the order that Godot tries them
    "colonly": Role("mesh", False, "Godot"),
    "convcolonly": Role("hull", False, "Godot"),
    "col": Role("mesh", True, "Godot"),
    "convcol": Role("hull", True, "Godot"),
}
# Godot passes over digits, spaces and underscores at a name's end, and has made underscores of some signs by then.
_GODOT_UNDERSCORES = str.maketrans('.:@/"%', "______")
_GODOT_TRAILING = "0123456789_" + "".join(map(chr, range(33)))


def role_of(path: Sequence[str]) -> Role:
    """The role of the node at the end of that path of names from the root."""
    name = path[-1]
    if _has_suffix(name, "navmesh") or any(_has_suffix(each, suffix) for each in path for suffix in _GODOT_REMOVES):
        return _NEVER
    if prefix := _UNREAL_PREFIX.search(name):
        return Role(_UNREAL_SHAPES[prefix[1].lower()], False, "Unreal")
    return next((role for suffix, role in _GODOT_ROLES.items() if _has_suffix(name, suffix)), Role())


def bare_name(name: str) -> str:
    """The name of the art that a node is for: its own, less the engines' marks. It may be empty."""
    for suffix in _GODOT_ROLES:
        if _has_suffix(name, suffix):
            name = re.sub(rf"(?i)\${suffix}|.{suffix}[\W\d_]*$", "", name, count=1)
            break
    if prefix := _UNREAL_PREFIX.search(name):
        name = re.sub(r"[_.]\d+$", "", name[prefix.end() :])
    return name


def _has_suffix(name: str, suffix: str) -> bool:
    """Godot takes "Wall-col", "Wall_COL.001" and "Wall$col anything" alike."""
    name = name.lower()
    if suffix not in name:
        return False
    name = name.translate(_GODOT_UNDERSCORES).rstrip(_GODOT_TRAILING)
    return f"${suffix}" in name or name.endswith((f"-{suffix}", f"_{suffix}"))
