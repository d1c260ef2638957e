"""Adds and removes lines in the text of a scene or a resource."""

import codecs
from collections.abc import Mapping

from assetproc.engines.godot.text import parse_with_spans


class TextFile:
    """Collects edits, and applies them all at the end. A section is named by its index in `sections`."""

    def __init__(self, data: bytes) -> None:
        """Raise ValueError if the file is damaged."""
        self._bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        try:
            self._text = data.removeprefix(self._bom).decode()
        except UnicodeDecodeError:
            raise ValueError("it is not UTF-8 text") from None
        self.sections, self._spans = parse_with_spans(self._text)
        self._newline = "\r\n" if self._text.partition("\n")[0].endswith("\r") else "\n"
        self._edits: list[tuple[int, int, str]] = []  # Each is a start, an end, and the text that goes between them.

    def type_of(self, section: int) -> str:
        """Return the class of a resource. A .tres file states the class of its main resource in its first line."""
        tag = self.sections[section].tag
        if tag not in ("resource", "sub_resource"):
            return ""
        return self.sections[0 if tag == "resource" else section].attributes.get("type", "")

    def remove(self, section: int, name: str) -> None:
        start, end = self._spans[section][name]
        self._edits.append((self._end_of_line_before(start), end, ""))

    def add_after(self, section: int, name: str, properties: Mapping[str, str]) -> None:
        self._insert(self._spans[section][name].end, _lines(properties))

    def add_before(self, section: int, name: str, properties: Mapping[str, str]) -> None:
        self._insert(self._end_of_line_before(self._spans[section][name].start), _lines(properties))

    def add_resource(self, before: int, kind: str, properties: Mapping[str, str]) -> str:
        """Add a resource in front of the section that will use it. Return the reference to it."""
        taken = {section.attributes.get("id") for section in self.sections}
        number = len(self._edits)  # Every resource is an edit, so no two new ones get the same number.
        identifier = f"{kind}_assetproc{number}"
        while identifier in taken:
            identifier += "_"
        heading = f'[sub_resource type="{kind}" id="{identifier}"]'
        self._insert(self._end_of_line_before(self._spans[before][""].start), [heading, *_lines(properties), ""])
        return f'SubResource("{identifier}")'

    def edited(self) -> bytes:
        pieces, position = [], 0
        for start, end, text in sorted(self._edits, key=lambda edit: edit[:2]):
            pieces += [self._text[position:start], text]
            position = end
        return self._bom + "".join([*pieces, self._text[position:]]).encode()

    def _insert(self, position: int, lines: list[str]) -> None:
        self._edits.append((position, position, "".join(self._newline + line for line in lines)))

    def _end_of_line_before(self, start: int) -> int:
        return start - (2 if self._text.endswith("\r\n", 0, start) else 1)


def _lines(properties: Mapping[str, str]) -> list[str]:
    return [f"{name} = {value}" for name, value in properties.items()]
