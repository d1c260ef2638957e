"""Give each node its own settings, from the config's rules that have `nodes`."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, get_args

from msgspec.structs import replace

from assetproc.diagnostics import Code, Diagnostic, warning
from assetproc.engines.node_names import AuthoredShape
from assetproc.formats.meshes.globs import choices, last_match
from assetproc.kinds.model.colliders.nodes import Node
from assetproc.kinds.model.scene import Scene, selected
from assetproc.settings.model import ModelSettings


def with_settings(nodes: Sequence[Node], scene: Scene, settings: ModelSettings) -> list[Node]:
    """Apply the rules in order. A rule for a mesh also applies to the artist's colliders that stand for that mesh."""
    tree = [(node.name, node.parent) for node in scene.nodes]
    rules = [(rule, selected(tree, rule.nodes)) for rule in settings.node_rules]
    changed = cache(lambda values: replace(settings, **dict(values)))
    found = []
    for node in nodes:
        values: dict[str, Any] = {}
        for rule, is_selected in rules:
            follows_mesh = node.role.stands_for and last_match(node.name, rule.nodes) < 0
            if is_selected[node.scene_index] or (follows_mesh and is_selected[node.role.stands_for[0]]):
                values.update(rule.values)
        role, kind = node.role, values.get("collider")
        if role.shape and kind in get_args(AuthoredShape) and values.get("authored", settings.authored):
            # The artist's collider is still used, but takes the shape that the rule names.
            role, values["collider"] = role._replace(shape=values["collider"]), "static"
        found.append(node._replace(role=role, settings=changed(tuple(values.items())), has_collider_rule=bool(kind)))
    return found


def unmatched_glob_warnings(scene: Scene, settings: ModelSettings) -> Iterator[Diagnostic]:
    names = list(dict.fromkeys(node.name for node in scene.nodes))
    for glob in dict.fromkeys(glob for rule in settings.node_rules for glob in rule.nodes):
        if not glob.startswith("!") and all(last_match(name, [glob]) < 0 for name in names):
            yield warning(Code.BAD_SETTING, f"{choices('nodes', [glob], 'node', names)}, or narrow the rule's match")
