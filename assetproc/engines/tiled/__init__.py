"""Tiled: reads its tilesets and maps, exports new tilesets, and edits the user's own."""

from assetproc.engines.engine import Engine, Export, ProjectFile
from assetproc.formats.atlases.atlas_format import JSON_IMAGE, AtlasFormat, any_of, nowhere, xml_root

ENGINE = Engine(
    "tiled",
    "Tiled",
    project_files=(
        ProjectFile(".tmx"),
        ProjectFile(".tmj"),
        ProjectFile(".tsj"),
        ProjectFile(".tsx", r"<tileset\s|\A(\s*<\?xml|\Z)"),  # TypeScript uses this extension too.
        ProjectFile(".xml", r"<tileset(?=\s[^>]*tilewidth=)\s[^>]*tileheight=", is_common=True),
        ProjectFile(
            ".json", r'(?s)"(firstgid|tiledversion)"\s*:|\A(?=.*"tilecount")(?=.*"tileheight")', is_common=True
        ),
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
    exports=(Export("tiled", "hero.png.tsx: a tileset with collision objects", can_update=True),),
)
