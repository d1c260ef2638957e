"""One small image, and its description in every format."""

import json
import plistlib

from tests.images import measure, png

# One frame of 8x6, whose 3x2 pixels lie at (4, 1). It is stored upright, turned clockwise and turned anticlockwise.
IMAGE = png("###.##.#. #....#.#. .....#.##")
HULL = [(4, 1), (7, 1), (7, 2), (5, 3), (4, 3)]


def packed(x, rotated, **more):
    trim = {"spriteSourceSize": {"x": 4, "y": 1, "w": 3, "h": 2}, "sourceSize": {"w": 8, "h": 6}}
    return {"frame": {"x": x, "y": 0, "w": 3, "h": 2}, "rotated": rotated, **trim, **more}


FRAMES = {"flat é": packed(0, False), "turned": packed(4, True)}
ARRAY = [{"filename": name, **frame} for name, frame in FRAMES.items()]
TRIM = 'frameX="-4" frameY="-1" frameWidth="8" frameHeight="6"'
ATLASES = {
    "hash.json": json.dumps({"frames": FRAMES, "meta": {"image": "a.png"}}, indent=2, ensure_ascii=False),
    "array.json": json.dumps({"frames": ARRAY, "meta": {"image": "art/A.PNG"}}),
    "phaser.json": json.dumps(
        {"textures": [{"image": "b.png", "frames": ARRAY[:1]}, {"image": "a.png", "frames": ARRAY}]}
    ),
    "sparrow.xml": f"""<TextureAtlas imagePath="a.png">
        <SubTexture name="flat é" x="0" y="0" width="3" height="2" {TRIM}/>
        <SubTexture name="turned" x="4" y="0" width="2" height="3" rotated="true" {TRIM}/></TextureAtlas>""",
    "old.atlas": "\nb.png\nsize: 1,1\nother\n  xy: 0, 0\n  size: 1, 1\n\na.png\nsize: 9,3\nformat: RGBA8888\n"
    "flat é\n  rotate: false\n  xy: 0, 0\n  size: 3, 2\n  orig: 8, 6\n  offset: 4, 3\n  index: -1\n"
    "turned\n  rotate: true\n  xy: 7, 0\n  size: 3, 2\n  orig: 8, 6\n  offset: 4, 3\n  index: -1\n",
    "new.atlas": "a.png\nsize:9,3\nflat é\nbounds:0,0,3,2\noffsets:4,3,8,6\n"
    "turned\nbounds:4,0,3,2\noffsets:4,3,8,6\nrotate:270\n",
}


def plist(frames, layout=plistlib.FMT_XML, **metadata):
    tree = {"frames": frames, "metadata": {"textureFileName": "a.png", **metadata}}
    data = plistlib.dumps(tree, fmt=layout, sort_keys=False)
    return data.decode() if layout == plistlib.FMT_XML else data


def cocos(x, rotated, keys="frame rotated offset sourceSize"):
    return dict(zip(keys.split(), (f"{{{{{x},0}},{{3,2}}}}", rotated, "{1.5,1}", "{8,6}"), strict=True))


def unity(*sprites, mode=2):
    """Each sprite is a name, a rectangle from the bottom-left, and any further lines."""
    text = "fileFormatVersion: 2\nTextureImporter:\n  mipmaps:\n    enableMipMap: 0\n"
    text += f"  spriteMode: {mode}\n  spriteSheet:\n    sprites:{'' if sprites else ' []'}\n"
    for name, rect, *lines in sprites:
        sides = [f"  {key}: {value}" for key, value in zip(("x", "y", "width", "height"), rect, strict=True)]
        text += f"    - name: {name}\n" + "".join(f"      {line}\n" for line in ("rect:", *sides, *lines))
    return text + "  userData: \n"


def tsx(image="a.png", grid='tilewidth="3" tileheight="3"', more=""):
    return f'<?xml version="1.0"?>\n<tileset version="1.10" {grid}>\n <image source="{image}" {more}/>\n</tileset>\n'


def tsj(**more):
    tileset = {"image": "a.png", "imageheight": 3, "imagewidth": 9, "tileheight": 3, "tilewidth": 3, "type": "tileset"}
    return json.dumps(tileset | more, indent=1)


def spritemap(*sprites):
    listed = [{"SPRITE": dict(zip(("name", "x", "y", "w", "h", "rotated"), sprite, strict=True))} for sprite in sprites]
    return json.dumps({"ATLAS": {"SPRITES": listed}, "meta": {"image": "a.png"}}, indent=1)


def monogame(frames, filename="a.png"):
    """Return TexturePacker's JSON for MonoGame.Extended."""
    texture = {"filename": filename, "format": "RGBA8888", "size": {"w": 9, "h": 3}, "frames": frames}
    return json.dumps({"textures": [texture], "meta": {"dataformat": "monogame-extended", "version": "1.2"}}, indent=2)


MONOGAME_TRIM = {"size": {"w": 8, "h": 6}, "offset": {"x": 4, "y": 1}}
MONOGAME_FRAMES = {
    "flat é": {"frame": {"x": 0, "y": 0, "w": 3, "h": 2}, **MONOGAME_TRIM},
    "turned": {"frame": {"x": 4, "y": 0, "w": 2, "h": 3}, "rotated": 90, **MONOGAME_TRIM},
}
COCOS_FRAMES = {"flat é": cocos(0, False), "turned": cocos(4, True)}
FORMAT_3 = "textureRect textureRotated spriteOffset spriteSourceSize"
ATLASES |= {
    "laya.atlas": ATLASES["hash.json"],
    "gdx.pack": ATLASES["old.atlas"],
    "spine.atlas.txt": ATLASES["new.atlas"],
    "two.plist": plist(COCOS_FRAMES, format=2),
    "three.plist": plist({"flat é": cocos(0, False, FORMAT_3), "turned": cocos(4, True, FORMAT_3)}, format=3),
}
# With those that cannot trim or turn a frame.
DESCRIPTIONS = ATLASES | {
    "a.png.meta": unity(("low", (0, 1, 3, 2)), ("high", (4, 0, 2, 3))),
    "tiles.tsx": tsx(),
    "tiles.tsj": tsj(),
    "spritemap1.json": spritemap(("0000", 0, 0, 3, 2, False), ("0001", 4, 0, 2, 3, True)),
}
ONE_FRAME = json.dumps({"frames": ARRAY[:1], "meta": {"image": "a.png"}})


def with_atlas(folder, name, text, **settings):
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return measure(folder, IMAGE, atlases=(name,), **settings)


def names(result):
    return [frame.name for frame in result.record.frames]


def rects(result):
    return [frame.rect for frame in result.record.frames]


def frame_names(game, image):
    return [frame["name"] for frame in game.sidecar(image)["frames"]]
