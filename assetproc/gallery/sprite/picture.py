"""A sprite's picture: its frames upright and untrimmed, as the game shows them, with their shapes."""

from itertools import cycle

from PIL import Image

from assetproc.gallery.sprite.arrangement import Arrangement
from assetproc.gallery.sprite.lettering import label, with_key
from assetproc.gallery.sprite.palette import BACKGROUND, NAMED, indexed
from assetproc.gallery.sprite.sheet import Sheet
from assetproc.gallery.sprite.thumbnails import draw_thumbnail
from assetproc.sidecar.sprites import Frame


def draw_picture(
    frames: dict[int, Frame], sheet: Sheet, arrangement: Arrangement, shape_names: list[str], is_atlas: bool
) -> Image.Image:
    """`frames` are those to draw, by their numbers. The sheet and the arrangement have just those."""
    art, palette = indexed(sheet)
    colors = dict(zip(shape_names, cycle(NAMED)))
    picture = Image.new("L", arrangement.size, BACKGROUND)
    for (index, frame), packed, thumbnail in zip(frames.items(), sheet.frames, arrangement.thumbnails, strict=True):
        picture.paste(draw_thumbnail(frame, art, packed, thumbnail, arrangement.scale, colors), thumbnail.corner)
        if len(frames) > 1:
            label(picture, thumbnail, index, frame.name.removesuffix(".png") if is_atlas else "")
    picture = with_key(picture, colors)
    picture.putpalette(palette)
    return picture
