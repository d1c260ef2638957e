"""Reads the spritemap JSON of Adobe Animate. Each frame is one of the parts that Animation.json assembles."""

import json
from typing import Any

from assetproc.formats.atlases.cells import Cell, Page
from assetproc.formats.atlases.entries import JsonRect, member, read_cells, text_at, typed, upright_size
from assetproc.formats.atlases.texture_packer import image_and_size


class _Sprite(JsonRect):
    rotated: bool = False


def read_pages(data: bytes) -> list[Page]:
    tree = json.loads(data)
    listed = member(tree, "ATLAS", "SPRITES")
    if not isinstance(listed, list):
        return []
    sprites = (member(entry, "SPRITE") for entry in listed)
    cells, warnings = read_cells(((text_at(sprite, "name"), sprite) for sprite in sprites), _read_sprite)
    return [Page(*image_and_size(tree.get("meta")), cells, warnings=warnings)]


def _read_sprite(name: str, entry: Any) -> Cell:
    # A rotated part was turned clockwise. Its w and h are measured as it lies in the image.
    sprite = typed(entry, _Sprite)
    rect = sprite.rounded()
    return Cell(name, rect, upright_size(rect, sprite.rotated), turns=int(sprite.rotated))
