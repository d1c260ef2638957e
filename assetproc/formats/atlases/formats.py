"""The formats of description files, and how each is known by its name and its text."""

from typing import NamedTuple

from assetproc.files.sources import folded_name


class Format(NamedTuple):
    """The patterns search the text, so that they also serve for a file too damaged to parse."""

    reader: str  # a module whose read_pages(data) gives no pages for what is something else, and raises for damage
    endings: tuple[str, ...]
    rank: int  # where several files describe one image, the lowest wins
    keys: tuple[str, ...]  # a file of this format matches all of these, and a game's own data does not
    image: str | None  # finds the paths of its images


def _any(*patterns: str) -> str:
    return "|".join(patterns)


def _nowhere(pattern: str) -> str:
    return rf"\A(?!(?s:.*)(?:{pattern}))"


def _root(element: str) -> str:
    """The start of XML's first element, whatever comments or conflict markers come before it."""
    return rf"\A(?:[^<]++|<!--(?s:.*?)(?:-->|\Z)|<(?![A-Za-z]))*+<{element}\b"


TILESET_RANK = 3
_JSON_IMAGE = r'"image"\s*:\s*"([^"\n]*)"'
_PACKER_APP = r'"app"\s*:\s*"[^"]*(?i:texturepacker|aseprite)'

_TEXTURE_PACKER = Format(
    reader="formats.atlases.texture_packer",
    endings=(".json", ".atlas"),  # the second in LayaAir
    rank=0,
    keys=(
        _any('"frames"', '"spriteSourceSize"', _PACKER_APP),
        _any(
            r'"frame"\s*:\s*\{[^{}]{0,200}"(w|h|width|height)"',
            r'"sourceSize"\s*:\s*\{',
            _PACKER_APP,
            r'\A\s*\{\s*"frames"\s*:\s*[\[{]\s*[\]}]\s*,\s*"meta"',  # no frames at all
            r'\A\s*\{\s*"(frames|textures)"[^}]*\Z',  # cut short before the first rectangle ends
        ),
    ),
    image=_JSON_IMAGE,
)
_SPARROW = Format(
    reader="formats.atlases.sparrow",
    endings=(".xml",),
    rank=0,
    keys=(_any(_root("TextureAtlas"), r"<SubTexture\b"),),
    image=r"""imagePath\s*=\s*["']([^"\n]{0,500}?)["'][\s/>]""",
)
_LIBGDX = Format(
    reader="formats.atlases.libgdx",
    endings=(".atlas",),
    rank=0,
    # A binary archive may hold such text too, but only after a zero byte.
    keys=(r"(?m)\A[^\0]*?^[ \t]*(xy|bounds|size|filter|format)\s*:\s*(-?\d+\s*,|Nearest|Linear|MipMap|RGB)",),
    image=r"(?m)^([^\n:]+\.\w+)[ \t]*$(?!\s*(?:rotate|xy|bounds|index)\s*:)",  # a file's name, but no region's
)
_ANIMATE = Format(
    reader="formats.atlases.animate", endings=(".json",), rank=1, keys=('"ATLAS"', '"SPRITES"'), image=_JSON_IMAGE
)
_COCOS = Format(
    reader="formats.atlases.cocos",
    endings=(".plist",),
    rank=2,
    keys=(
        _any(r"\Abplist", "<plist", "<dict>"),
        "frames",  # which a list of animations has too, but with no rectangles
        _any("textureRect", "sourceSize", "<key>(width|offsetX)<", r"\{\s*\{\s*\d", _nowhere("</dict>")),
    ),
    image=r"extureFileName</key>\s*<string>([^<]*)<",
)
_TILED_XML = Format(
    reader="engines.tiled.tilesets",
    endings=(".tsx", ".xml"),
    rank=TILESET_RANK,
    # TypeScript shares the first ending.
    keys=(r"\A\s*<", _root("tileset") + r"[^<>]*\b(tilewidth|version|tiledversion)\s*="),
    image=r'(?s)\A(?:(?!<tile\s).)*?<image\s[^<>]*?source="([^"]*)"',  # not those of a collection's tiles
)
_TILED_JSON = Format(
    reader="engines.tiled.tilesets",
    endings=(".tsj", ".json"),
    rank=TILESET_RANK,
    keys=(
        '"(tilewidth|tileheight|imageheight)"',
        _any('"(tilecount|tiledversion|imagewidth)"', r'"type"\s*:\s*"tileset"'),
        _nowhere(r'"(layers|tilesets)"\s*:'),
    ),
    image=r"\A[^\[]*?" + _JSON_IMAGE,
)
_UNITY = Format(
    reader="engines.unity.sprites",
    endings=(".meta",),
    rank=4,
    # Multiple sprites, or cut short before it says. Most of a project's .meta files are neither, and so cost no YAML.
    keys=("TextureImporter:", _any(r"spriteMode: *2\b", _nowhere(r"spriteMode: *\d|textureType:"))),
    image=None,
)

FORMATS = (
    _TEXTURE_PACKER,
    _SPARROW,
    _ANIMATE,
    _COCOS,
    _TILED_XML,
    _TILED_JSON,
    _UNITY,
    _LIBGDX,
    _LIBGDX._replace(endings=(".pack", ".atlas.txt"), rank=1),
)
DESCRIPTION_ENDINGS = tuple(dict.fromkeys(ending for kind in FORMATS for ending in kind.endings))


def ending_of(name: str) -> str | None:
    return next((ending for ending in DESCRIPTION_ENDINGS if name.lower().endswith(ending)), None)


def stem_of(name: str) -> str:
    """Folded. That of hero.png.meta is hero.png."""
    ending = ending_of(name)
    return folded_name(name[: -len(ending)] if ending else name.rpartition(".")[0])


def image_name(path: str) -> str:
    """Without its folder, and folded."""
    return folded_name(path.replace("\\", "/").rpartition("/")[2])
