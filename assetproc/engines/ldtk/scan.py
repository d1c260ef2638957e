"""Finds the images that an LDtk project uses: its tilesets, and its levels' backgrounds."""

import json
import os
import re
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from assetproc.engines.references import Reference, Use, beside
from assetproc.formats.atlases.entries import MAX_COORDINATE, Pixels, typed

Summary = list[Reference]

# LDtk saves a backup into a folder that is named after the time. Its early versions named the file instead.
_BACKUP = re.compile(r"_\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d[^/]*/[^/]+\Z|(/backups/[^/]+|\.backup)\.(ldtk|json)\Z")

_Length = Annotated[int, Meta(ge=0, le=MAX_COORDINATE)]


class _Tileset(Struct, rename="camel"):
    tile_grid_size: Annotated[int, Meta(ge=1)]
    uid: int = 0
    px_wid: int = 0
    px_hei: int = 0
    rel_path: str | None = None  # The editor's own icons have no file.
    padding: _Length = 0
    spacing: _Length = 0


class _Layer(Struct, rename="camel"):
    tileset_def_uid: int | None = None
    auto_tileset_def_uid: int | None = None  # Older projects have this.


class _Rect(Struct, rename="camel"):
    tileset_uid: int
    x: Pixels
    y: Pixels
    w: Pixels
    h: Pixels


class _Entity(Struct, rename="camel"):
    tile_rect: _Rect | None = None


class _Definitions(Struct):
    tilesets: list[_Tileset]
    layers: list[_Layer] = []
    entities: list[_Entity] = []


class _Level(Struct, rename="camel"):
    bg_rel_path: str | None = None


class _World(Struct):
    levels: list[_Level] = []


class _Project(_World, kw_only=True):
    defs: _Definitions
    worlds: list[_World] = []


def summarize(data: bytes, extension: str) -> list[Reference]:
    project = typed(json.loads(data), _Project)
    found = []
    for tileset in project.defs.tilesets:
        if tileset.rel_path:
            whole = Use(image_size=(tileset.px_wid, tileset.px_hei))
            found += [Reference(tileset.rel_path, use) for use in _tileset(whole, tileset, project.defs)]
    for world in (project, *project.worlds):
        found += [Reference(level.bg_rel_path) for level in world.levels if level.bg_rel_path]
    return found


def references(path: str, summaries: dict[str, Summary]) -> list[Reference]:
    return beside(path, summaries[path]) if is_map(path, summaries[path]) else []


def is_map(path: str, summary: Summary) -> bool:
    return not _BACKUP.search(path.replace(os.sep, "/"))


def tileset_images(path: str, summaries: dict[str, Summary]) -> list[str]:
    return [each.asset for each in beside(path, summaries[path]) if each.use.purpose == "tiles"]


def _tileset(use: Use, tileset: _Tileset, defs: _Definitions) -> list[Use]:
    """Return the uses of a tileset's image.

    An entity's picture must come from a tileset too. If such pictures span several tiles and no layer uses the tileset,
    its grid means nothing.
    """
    tile, margin, spacing = ((n, n) for n in (tileset.tile_grid_size, tileset.padding, tileset.spacing))
    rects = (entity.tile_rect for entity in defs.entities)
    regions = [(rect.x, rect.y, rect.w, rect.h) for rect in rects if rect and rect.tileset_uid == tileset.uid]
    is_on_a_layer = any(tileset.uid in (layer.tileset_def_uid, layer.auto_tileset_def_uid) for layer in defs.layers)
    if regions and not is_on_a_layer and all(region[2:] != tile for region in regions):
        return [replace(use, region=region) for region in regions]
    return [replace(use, purpose="tiles", tile=tile, margin=margin, spacing=spacing, keeps_partial_tiles=True)]
