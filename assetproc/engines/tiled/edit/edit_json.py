"""Changes the objects of a JSON tileset's tiles, and no other byte. Decoding and encoding would reformat the file."""

import heapq
import json
import re
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from assetproc.engines.tiled.edit.marks import MARK
from assetproc.engines.tiled.objects import Object

_GROUP = {"draworder": "index", "name": "", "opacity": 1, "type": "objectgroup", "visible": True, "x": 0, "y": 0}
_BEFORE_VALUE = {"{": re.compile(r'(\s*)("(?:[^"\\]|\\.)*")\s*:\s*'), "[": re.compile(r"(\s*)()")}
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder()


class _Group(Struct):
    objects: list[Object] = []


class _Tile(Struct):
    id: int
    objectgroup: _Group = msgspec.field(default_factory=_Group)


class _Entry(NamedTuple):
    """A member of an object or an element of an array, as the file spells it."""

    key: str | None
    space: str
    label: str  # This is the key with its colon.
    value: str
    after: str = ""


class JsonTileset:
    def __init__(self, data: bytes) -> None:
        """Parse the file. Raise ValueError if it is damaged."""
        self._text = data.decode()
        self._fields: dict[str, Any] = json.loads(self._text.removeprefix("\ufeff"))
        tiles = msgspec.convert(self._fields.get("tiles", []), list[_Tile], strict=False)
        self._objects = {tile.id: tile.objectgroup.objects for tile in tiles}

    def fields(self) -> dict[str, Any]:
        return self._fields

    def objects_on(self, tile_id: int) -> list[Object]:
        return self._objects.get(tile_id, [])

    def own_property(self) -> str | None:
        """Return the value of the tileset's property "assetproc"."""
        properties = msgspec.convert(self._fields.get("properties", []), list[dict[str, Any]])
        return next((str(each.get("value", "")) for each in properties if each.get("name") == MARK), None)

    def set_own_property(self, value: str | None) -> None:
        start, end = self._text.index("{"), self._text.rindex("}") + 1
        root = self._text[start:end]
        array = _member(root, "properties") or "[]"
        entries = [entry for entry in _entries(array) if json.loads(entry.value).get("name") != MARK]
        if value is not None:
            text = json.dumps({"name": MARK, "type": "string", "value": value})
            entries.append(_Entry(None, entries[-1].space if entries else "", "", text))
        root = _with_member(root, "properties", _joined(array, entries) if entries else None)
        self._text = self._text[:start] + root + self._text[end:]

    def with_objects(self, objects: dict[int, list[Object]]) -> bytes:
        """Return the file's bytes, with the objects of the tiles that have those ids replaced."""
        start, end = self._text.index("{"), self._text.rindex("}") + 1
        root = self._text[start:end]
        array = _member(root, "tiles") or "[]"
        entries = _entries(array)
        # New tiles and objects each get a line, unless the file is all on one.
        line = next((entry.space + "  " for entry in _entries(root) if "\n" in entry.space), "")
        new_ids = sorted(objects.keys() - self._objects.keys())
        new = [(tile_id, _Entry(None, line, "", json.dumps({"id": tile_id}))) for tile_id in new_ids]

        tiles = []
        for tile_id, entry in heapq.merge(zip(self._objects, entries, strict=True), new, key=itemgetter(0)):
            text = _with_objects(entry.value, objects[tile_id], line) if tile_id in objects else entry.value
            if text == entry.value or len(_entries(text)) > 1:  # A tile that has nothing left but its id is dropped.
                tiles.append(entry._replace(value=text))
        if tiles != entries:
            root = _with_member(root, "tiles", _joined(array, tiles) if tiles else None)
        return (self._text[:start] + root + self._text[end:]).encode()


def _with_objects(tile: str, objects: list[Object], line: str) -> str:
    group = _member(tile, "objectgroup") or json.dumps(_GROUP)
    fields = {key: value for key, value in json.loads(group).items() if key not in ("id", "objects")}
    if not objects and fields.items() <= _GROUP.items():  # The group was there only to hold our objects.
        return _with_member(tile, "objectgroup", None)
    array = _joined("[]", [_Entry(None, line and line + "  ", "", json.dumps(item)) for item in objects])
    return _with_member(tile, "objectgroup", _with_member(group, "objects", array))


def _member(text: str, key: str) -> str | None:
    return next((entry.value for entry in _entries(text) if entry.key == key), None)


def _with_member(text: str, key: str, value: str | None) -> str:
    """Return a JSON object's text with one member replaced or added. A value of None removes the member."""
    entries = _entries(text)
    if value is None:
        return _joined(text, [entry for entry in entries if entry.key != key])
    if all(entry.key != key for entry in entries):
        entries.append(_Entry(key, (entries[-1].space if entries else "") or " ", f'"{key}": ', value))
    return _joined(text, [entry._replace(value=value) if entry.key == key else entry for entry in entries])


def _entries(text: str) -> list[_Entry]:
    """Split the text of a valid JSON object or array into its entries."""
    inside, position, entries = text[1:-1].rstrip(), 0, []
    while position < len(inside):
        before = _BEFORE_VALUE[text[0]].match(inside, position)
        assert before
        end = _DECODER.raw_decode(inside, before.end())[1]
        after = _SPACE.match(inside, end)
        assert after
        key, label = json.loads(before[2] or "null"), inside[before.end(1) : before.end()]
        entries.append(_Entry(key, before[1], label, inside[before.end() : end], after[0]))
        position = after.end() + 1
    return entries


def _joined(old: str, entries: list[_Entry]) -> str:
    """Return the entries, joined and put between the brackets of the old text."""
    closing = old[len(old[:-1].rstrip()) :]
    return old[0] + ",".join(entry.space + entry.label + entry.value + entry.after for entry in entries) + closing
