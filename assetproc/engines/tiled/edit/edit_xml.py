"""Changes the objects of an XML tileset's tiles, and no other byte. ElementTree would reformat the file."""

import heapq
import math
import re
from dataclasses import dataclass, field
from typing import Any, NoReturn
from xml.etree.ElementTree import tostring
from xml.parsers import expat

from assetproc.engines.tiled.edit.marks import MARK
from assetproc.engines.tiled.objects import Object, object_element

_TAG = re.compile(rb"""<(?:[^>"']|"[^"]*"|'[^']*')*+>""")
_INDENTATION = re.compile(rb"(\r?\n)([ \t]*)\Z")


@dataclass(eq=False)
class _Node:
    """An element, with the bytes that spell it."""

    tag: str
    attributes: dict[str, str]
    before: bytes  # This is the text and the comments since the previous tag.
    opening: bytes
    children: list["_Node"] = field(default_factory=list)
    tail: bytes = b""  # This is the text and the comments after the last child.
    closing: bytes = b""

    def all(self, tag: str) -> list["_Node"]:
        return [child for child in self.children if child.tag == tag]

    def attributes_of(self, tag: str) -> dict[str, str]:
        return next((child.attributes for child in self.all(tag)), {})

    def __bytes__(self) -> bytes:
        return b"".join([self.before, self.opening, *map(bytes, self.children), self.tail, self.closing])


class XmlTileset:
    def __init__(self, data: bytes) -> None:
        """Parse the file. Raise ValueError if it is damaged."""
        # A blank line before the XML declaration is not valid XML, but it is a common slip and does no harm here.
        text = data.lstrip()
        self._document = _parse(text)
        self._document.before = data[: len(data) - len(text)]
        self._root = self._document.children[0]
        self._tiles = {int(tile.attributes.get("id", "")): tile for tile in self._root.all("tile")}
        first = _INDENTATION.search(self._root.children[0].before) if self._root.children else None
        self._newline, self._indent = first.groups() if first else (b"", b"")

    def fields(self) -> dict[str, Any]:
        """Return the attributes that say where the tiles lie, under the keys that Tiled's JSON uses."""

        def with_image(node: _Node) -> dict[str, Any]:
            return node.attributes | {"image": node.attributes_of("image").get("source", "")}

        tiles = [with_image(tile) for tile in self._root.all("tile")]
        return with_image(self._root) | {"grid": self._root.attributes_of("grid"), "tiles": tiles}

    def objects_on(self, tile_id: int) -> list[Object]:
        groups = self._tiles[tile_id].all("objectgroup") if tile_id in self._tiles else []
        return [_as_json(item) for group in groups for item in group.all("object")]

    def own_property(self) -> str | None:
        """Return the value of the tileset's property "assetproc"."""
        found = (each for group in self._root.all("properties") for each in _own_properties(group))
        return next((each.attributes.get("value", "") for each in found), None)

    def set_own_property(self, value: str | None) -> None:
        if not self._root.all("properties"):
            place = sum(len(self._root.all(tag)) for tag in ("editorsettings", "tileoffset", "grid", "transformations"))
            self._root.children.insert(place, _Node("properties", {}, self._line(1), b"<properties/>"))
        group = self._root.all("properties")[0]
        old = _own_properties(group)
        if value is not None:
            opening = f'<property name="{MARK}" value="{value}"/>'.encode()
            group.children.append(_Node("property", {}, self._line(2), opening))
            self._open(group, 1)
        _remove(group, old)
        _remove(self._root, {group} if _is_bare(group) else set())

    def with_objects(self, objects: dict[int, list[Object]]) -> bytes:
        """Return the file's bytes, with the objects of the tiles that have those ids replaced."""
        emptied = [self._tiles[tile_id] for tile_id, items in objects.items() if not items]
        for tile in emptied:
            _clear(tile)
        _remove(self._root, {tile for tile in emptied if _is_bare(tile, "id")})
        self._add_tiles(sorted(objects.keys() - self._tiles.keys()))
        for tile_id, items in objects.items():
            if items:
                self._fill(self._tiles[tile_id], items)
        return bytes(self._document)

    def _add_tiles(self, ids: list[int]) -> None:
        """Add empty tiles where Tiled would put them: in the order of their ids, and before the Wang sets."""
        new = {each: _Node("tile", {"id": str(each)}, self._line(1), b'<tile id="%d"/>' % each) for each in ids}
        self._tiles |= new

        def place(node: _Node) -> float:
            return int(node.attributes["id"]) if node.tag == "tile" else math.inf if node.tag == "wangsets" else -1

        self._root.children = list(heapq.merge(self._root.children, new.values(), key=place))

    def _fill(self, tile: _Node, items: list[Object]) -> None:
        if not tile.all("objectgroup"):
            group = _Node("objectgroup", {}, self._line(2), b'<objectgroup draworder="index"/>')
            tile.children.insert(len(tile.children) - len(tile.all("animation")), group)
            self._open(tile, 1)
        group = tile.all("objectgroup")[0]
        old = set(group.all("object"))
        for item in items:
            # ASCII is right under whichever encoding the file declares.
            (node,) = _parse(tostring(object_element(item), "us-ascii").replace(b" />", b"/>")).children
            group.children.append(self._indented(node, 3))
        _remove(group, old)
        self._open(group, 2)

    def _indented(self, node: _Node, depth: int) -> _Node:
        node.before, node.tail = self._line(depth), self._line(depth) if node.children else b""
        for child in node.children:
            self._indented(child, depth + 1)
        return node

    def _open(self, node: _Node, depth: int) -> None:
        """Turn <tag/> into <tag></tag>, for the children that it has gained."""
        if not node.closing:
            node.opening, node.closing = node.opening[:-2] + b">", b"</%b>" % node.tag.encode()
            node.tail = self._line(depth)

    def _line(self, depth: int) -> bytes:
        return self._newline + self._indent * depth


def _as_json(item: _Node) -> Object:
    """Return an <object> as Tiled's JSON has it, except that its numbers are still text."""
    points = (point.partition(",") for point in item.attributes_of("polygon").get("points", "").split())
    properties = [each.attributes for group in item.all("properties") for each in group.all("property")]
    return item.attributes | {"polygon": [{"x": x, "y": y} for x, _, y in points], "properties": properties}


def _own_properties(group: _Node) -> set[_Node]:
    return {each for each in group.all("property") if each.attributes.get("name") == MARK}


def _clear(tile: _Node) -> None:
    """Remove a tile's objects, and their group if it holds nothing else."""
    for group in tile.all("objectgroup"):
        _remove(group, set(group.all("object")))
    _remove(tile, {group for group in tile.all("objectgroup") if _is_bare(group, "id", "draworder")})


def _is_bare(node: _Node, *attributes: str) -> bool:
    return not node.children and not node.tail and node.attributes.keys() <= set(attributes)


def _remove(parent: _Node, unwanted: set[_Node]) -> None:
    """Remove some children, and leave the comments where they were. A parent that is left empty becomes <tag/>."""
    if not unwanted:
        return
    kept, comments = [], b""
    for child in parent.children:
        if child in unwanted:
            comments += child.before.rstrip()
        else:
            child.before, comments = comments + child.before, b""
            kept.append(child)
    parent.children, parent.tail = kept, comments + parent.tail
    if not kept and not parent.tail.strip():
        parent.opening, parent.tail, parent.closing = parent.opening[:-1] + b"/>", b"", b""


def _parse(data: bytes) -> _Node:
    """Parse a document into a node that has no tags of its own, and whose one child is the root element."""
    if b"\0" in data:
        raise ValueError("it is not in UTF-8")
    parser, stack, position = expat.ParserCreate(), [_Node("", {}, b"", b"")], 0

    def text_and_tag() -> tuple[bytes, bytes]:
        nonlocal position
        tag = _TAG.match(data, parser.CurrentByteIndex)
        assert tag
        text, position = data[position : tag.start()], tag.end()
        return text, tag[0]

    def start(tag: str, attributes: dict[str, str]) -> None:
        stack[-1].children.append(_Node(tag, attributes, *text_and_tag()))
        stack.append(stack[-1].children[-1])

    def end(_: str) -> None:
        node = stack.pop()
        if not node.opening.endswith(b"/>"):
            node.tail, node.closing = text_and_tag()

    def refuse_entity(*_: object) -> NoReturn:  # The elements in an entity have no place of their own among the bytes.
        raise ValueError("it declares entities")

    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = start, end, refuse_entity
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise ValueError(error) from None
    stack[0].tail = data[position:]
    return stack[0]
