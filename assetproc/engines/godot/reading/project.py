"""The files of one Godot project, and how they refer to one another."""

import os
from collections import defaultdict
from typing import NamedTuple

from assetproc.engines.godot.reading.imports import IMPORT_HASH, Import
from assetproc.engines.godot.text import Section, references
from assetproc.engines.references import resolve
from assetproc.files.sources import folded_name

_MAX_DEPTH = 16  # Scenes are nested at most this deep. In a damaged project, a scene may instance itself.


class Value(NamedTuple):
    """A property as written, and the file whose ids it uses."""

    text: str
    file: str


class Item(NamedTuple):
    """A node or a resource. One that is a file of another kind, such as an image, has only its path."""

    type: str
    properties: dict[str, Value]
    path: str = ""

    def text(self, name: str, default: str = "") -> str:
        """Return a property as it is written, or the default, which Godot leaves out of the file."""
        return self.properties[name].text if name in self.properties else default


class _File(NamedTuple):
    external: dict[str, dict[str, str]]  # The keys are ids.
    resources: dict[str, Item]  # The keys are ids, and a .tres file's own resource is under "".
    # The keys are paths from the root, which is "". Each node comes with the scene that it instances.
    nodes: dict[str, tuple[Item, str]]


class GodotProject:
    def __init__(self, root: str) -> None:
        self.root = root
        self._files: dict[str, _File] = {}
        self._paths_by_uid: dict[str, list[str]] = defaultdict(list)  # A copy of a file may have the same uid.
        self._paths_by_hash: dict[str, str] = {}
        self._imports: dict[str, str] = {}
        self.visited: set[str] = set()  # `named` adds each file that it relies on.

    def add(self, path: str, sections: list[Section]) -> None:
        file = self._files[folded_name(path)] = _File({}, {}, {})
        for tag, attributes, properties in sections:
            item = Item(attributes.get("type", ""), {name: Value(text, path) for name, text in properties.items()})
            if tag == "ext_resource":
                file.external[attributes.get("id", "")] = attributes
            elif tag == "sub_resource":
                file.resources[attributes.get("id", "")] = item
            elif tag == "resource":
                file.resources[""] = item._replace(type=sections[0].attributes.get("type", ""))
            elif tag == "node":
                parent = attributes.get("parent")
                at = "" if parent is None else f"/{parent}/{attributes.get('name')}".removeprefix("/.")
                file.nodes[at] = item, attributes.get("instance", "")
        if uid := sections[0].attributes.get("uid"):
            self._paths_by_uid[uid].append(path)

    def add_import(self, path: str, imported: Import) -> None:
        """Note the uid and the imported copy by which scenes may name the asset beside an .import file."""
        asset = os.path.splitext(path)[0]
        self._imports[asset] = path
        if imported.uid:
            self._paths_by_uid[imported.uid].append(asset)
        if imported.hash:
            self._paths_by_hash[imported.hash] = asset

    def resources(self, path: str) -> list[Item]:
        return list(self._files[folded_name(path)].resources.values())

    def nodes(self, path: str) -> dict[str, Item]:
        """Return a scene's nodes by their paths from its root, with what they inherit from instanced scenes."""
        nodes = self._files[folded_name(path)].nodes
        return {at: self.node(path, at) for at, (node, instanced) in nodes.items() if node.properties or instanced}

    def node(self, path: str, at: str, depth: int = 0) -> Item:
        file = self._files.get(folded_name(path))
        nodes = file.nodes if file and depth < _MAX_DEPTH else {}
        node = nodes[at][0] if at in nodes else Item("", {})
        owner = at
        while owner and not (owner in nodes and nodes[owner][1]):
            owner = owner.rpartition("/")[0]
        if node.type or owner not in nodes or not (scenes := self.named(Value(nodes[owner][1], path))):
            return node
        base = self.node(scenes[0].path, at[len(owner) :], depth + 1)
        return Item(base.type, base.properties | node.properties)

    def named(self, value: Value | None) -> list[Item]:
        """Return the resources that a value refers to."""
        if value is None:
            return []
        file = self._files[folded_name(value.file)]
        self.visited.add(value.file)
        found = []
        for kind, id in references(value.text):
            if kind == "Sub" and id in file.resources:
                item = file.resources[id]
                # This is all that is left of an image that was "made unique".
                copy = IMPORT_HASH.search(item.text("load_path"))
                found.append(item._replace(path=self._paths_by_hash.get(copy[1], "")) if copy else item)
            elif kind == "Ext" and id in file.external:
                path = self.path_of(file.external[id], value.file)
                other = self._files.get(folded_name(path))
                found.append(other.resources[""] if other and "" in other.resources else Item("", {}, path))
        return found

    def path_of(self, external: dict[str, str], file: str) -> str:
        """Return the file that an ext_resource names. As in Godot the uid wins, since the path may be out of date."""
        written = external.get("path", "")
        is_from_root = written.startswith("res://")
        path = os.path.normpath(os.path.join(self.root, written[6:])) if is_from_root else resolve(file, written)
        known = self._paths_by_uid.get(external.get("uid", written), [])
        if not known or path in known:
            return path
        self.visited.add(self._imports.get(known[0], known[0]))
        return known[0]
