"""Atlas files, which say where the frames lie in an image.

This is the registry of the texture packers' formats. A format that belongs to one engine is listed by that engine.
"""

from assetproc.formats.atlases.atlas_format import JSON_IMAGE, AtlasFormat, any_of, nowhere, xml_root

_PACKER_APP = r'"app"\s*:\s*"[^"]*(?i:texturepacker|aseprite)'

_LIBGDX = AtlasFormat(
    reader="formats.atlases.libgdx",
    extensions=(".atlas",),
    rank=0,
    # A binary archive may hold such text too, but only after a zero byte.
    patterns=(r"(?m)\A[^\0]*?^[ \t]*(xy|bounds|size|filter|format)\s*:\s*(-?\d+\s*,|Nearest|Linear|MipMap|RGB)",),
    # A line that looks like a file name is an image, unless the fields of a region follow it.
    image_pattern=r"(?m)^([^\n:]+\.\w+)[ \t]*$(?!\s*(?:rotate|xy|bounds|index)\s*:)",
)

PACKER_FORMATS = (
    AtlasFormat(
        reader="formats.atlases.texture_packer",
        extensions=(".json", ".atlas"),  # LayaAir uses the second.
        rank=0,
        patterns=(
            any_of('"frames"', '"spriteSourceSize"', _PACKER_APP),
            any_of(
                r'"frame"\s*:\s*\{[^{}]{0,200}"(w|h|width|height)"',
                r'"sourceSize"\s*:\s*\{',
                _PACKER_APP,
                r'\A\s*\{\s*"frames"\s*:\s*[\[{]\s*[\]}]\s*,\s*"meta"',  # The atlas has no frames.
                r'\A\s*\{\s*"(frames|textures)"[^}]*\Z',  # The file is cut off before its first rectangle ends.
            ),
        ),
        # MonoGame.Extended's variant has the image under "filename", before its frames.
        image_pattern=r'"(?:image|filename(?="\s*:\s*"[^"\n]*"(?:[^{}]|\{[^{}]*\})*?"frames"))"\s*:\s*"([^"\n]*)"',
    ),
    AtlasFormat(
        reader="formats.atlases.sparrow",
        extensions=(".xml",),
        rank=0,
        patterns=(any_of(xml_root("TextureAtlas"), r"<SubTexture\b"),),
        image_pattern=r"""imagePath\s*=\s*["']([^"\n]{0,500}?)["'][\s/>]""",
    ),
    AtlasFormat("formats.atlases.animate", (".json",), 1, ('"ATLAS"', '"SPRITES"'), JSON_IMAGE),
    AtlasFormat(
        reader="formats.atlases.cocos",
        extensions=(".plist",),
        rank=2,
        patterns=(
            any_of(r"\Abplist", "<plist", "<dict>"),
            "frames",  # A list of animations has this key too, but it has no rectangles.
            any_of("textureRect", "sourceSize", "<key>(width|offsetX)<", r"\{\s*\{\s*\d", nowhere("</dict>")),
        ),
        image_pattern=r"extureFileName</key>\s*<string>([^<]*)<",
    ),
    _LIBGDX,
    _LIBGDX._replace(extensions=(".pack", ".atlas.txt"), rank=1),
)
