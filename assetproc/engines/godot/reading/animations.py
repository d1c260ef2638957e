"""Finds the textures, frames and regions that Godot's animation players give to the nodes that draw images."""

import posixpath
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from assetproc.engines.godot.reading.project import GodotProject, Item, Value
from assetproc.engines.godot.text import track_keys

_TRACK = re.compile(r'NodePath\("([^:]*):(texture|[hv]frames|region_rect|texture:region)"\)')

_Keys = list[tuple[float, Value]]  # These are times and values, in order of time.


def animated_nodes(project: GodotProject, path: str, nodes: dict[str, Item]) -> Iterator[tuple[Item, dict[str, Value]]]:
    """Yield each node whose texture, frames or region is animated, with the values that those have at one key."""
    unique = {"%" + posixpath.basename(at): at for at, node in nodes.items() if node.text("unique_name_in_owner")}

    def follow(start: str, node_path: str) -> str:
        first, slash, rest = node_path.partition("/")
        return posixpath.normpath(unique.get(first, f"{start}/{first}") + slash + rest).rstrip("/")

    for at, player in nodes.items():
        root = follow(at, player.text("root_node", 'NodePath("..")').removeprefix('NodePath("').removesuffix('")'))
        for animation in _animations(project, player):
            for target, tracks in _tracks(animation).items():
                node = project.node(path, follow(root, target))
                for time in sorted({time for keys in tracks.values() for time, _ in keys}):
                    yield node, {name: _value_at(keys, time) for name, keys in tracks.items()}


def _animations(project: GodotProject, player: Item) -> Iterator[Item]:
    """Return a player's animations. Godot 3 lists them in the player, and Godot 4 in the player's libraries."""
    for name, value in player.properties.items():
        if name.startswith("anims/"):
            yield from project.named(value)
        elif name.partition("/")[0] == "libraries":
            for library in project.named(value):
                yield from project.named(library.properties.get("_data"))


def _tracks(animation: Item) -> dict[str, dict[str, _Keys]]:
    """Return an animation's keys, by the path to their node and then by their property."""
    tracks: dict[str, dict[str, _Keys]] = defaultdict(dict)
    for name, value in animation.properties.items():
        track, prefix = _TRACK.fullmatch(value.text), name.removesuffix("path")
        if not track or not (keys := track_keys(text := animation.text(prefix + "keys"))):
            continue
        is_smooth = re.search(r'"update"\s*:\s*0', text) and animation.text(prefix + "interp") != "0"
        if "region" in track[2] and is_smooth and len({region for _, region in keys}) > 1:
            keys = [(0, "Rect2(0, 0, 0, 0)")]  # A region that scrolls shows the whole texture.
        tracks[track[1]][track[2]] = [(time, Value(key, value.file)) for time, key in keys]
    return tracks


def _value_at(keys: _Keys, time: float) -> Value:
    return keys[max(0, bisect_right(keys, time, key=lambda key: key[0]) - 1)][1]
