"""Tiled: reads its maps and tilesets, exports new tilesets, and edits the user's own."""

from assetproc.engines.engine import Engine, Export, ProjectFile
from assetproc.formats.atlases.atlas_format import JSON_IMAGE, AtlasFormat, any_of, nowhere, xml_root

# Tiled sorts the keys of its JSON, so the first of these is there even if the file has lost its end.
_JSON_MAP = r'"compressionlevel"\s*:\s*-?\d|"type"\s*:\s*"tilelayer"'
_JSON_TILESET = r'"(firstgid|tiledversion)"\s*:|\A(?=[\s\S]*"tilecount")(?=[\s\S]*"tileheight")'

ENGINE = Engine(
    "tiled",
    "Tiled",
    project_files=(
        ProjectFile(".tmx", map_pattern=""),
        ProjectFile(".tmj", map_pattern=""),
        ProjectFile(".tx", r"<template[\s>]"),
        ProjectFile(".tj"),
        ProjectFile(".tsj"),
        ProjectFile(".tsx", r"<tileset\s|\A(\s*<\?xml|\Z)"),  # TypeScript uses this extension too.
        ProjectFile(".xml", r"<tileset(?=\s[^>]*tilewidth=)\s[^>]*tileheight=", is_common=True),
        ProjectFile(".json", any_of(_JSON_MAP, _JSON_TILESET), is_common=True, map_pattern=_JSON_MAP),
    ),
    atlas_formats=(
        AtlasFormat(
            reader="engines.tiled.tilesets",
            extensions=(".tsx", ".xml"),
            rank=3,
            patterns=(r"\A\s*<", xml_root("tileset") + r"[^<>]*\b(tilewidth|version|tiledversion)\s*="),
            # The images inside <tile> elements belong to a collection, which does not cut them.
            image_pattern=r'(?s)\A(?:(?!<tile\s).)*?<image\s[^<>]*?source="([^"]*)"',
            is_tileset=True,
        ),
        AtlasFormat(
            reader="engines.tiled.tilesets",
            extensions=(".tsj", ".json"),
            rank=3,
            patterns=(
                '"(tilewidth|tileheight|imageheight)"',
                any_of('"(tilecount|tiledversion|imagewidth)"', r'"type"\s*:\s*"tileset"'),
                nowhere(r'"(layers|tilesets)"\s*:'),
            ),
            image_pattern=r"\A[^\[]*?" + JSON_IMAGE,
            is_tileset=True,
        ),
    ),
    exports=(Export("tiled", "hero.png.tsx: a tileset with collision objects", ("sprite",), can_update=True),),
)
