"""A sprite's picture, the viewer's data and the card's figures."""

from itertools import islice
from typing import Any

from msgspec.structs import replace
from PIL import Image

from assetproc.diagnostics import Code
from assetproc.files.sources import Sources
from assetproc.gallery.figures import Figures
from assetproc.gallery.sprite.advice import sprite_advice
from assetproc.gallery.sprite.arrangement import arrange, polygons_of
from assetproc.gallery.sprite.cutouts import cutouts
from assetproc.gallery.sprite.fit import Fits, measure_fits
from assetproc.gallery.sprite.picture import draw_picture
from assetproc.gallery.sprite.sheet import pack
from assetproc.gallery.sprite.viewer import MAX_FRAMES, reduction, viewer_data
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.process import measure_alone
from assetproc.kinds.sprite.frames import read_frames
from assetproc.settings.sprite import with_values
from assetproc.sidecar.sprites import Sprite

_MAX_THUMBNAILS = 1024  # more would be too small to judge
_MAX_NAMES = 8  # of shapes, on a card


def preview(sprite: Sprite, spec: AssetSpec, warnings: list[Code]) -> tuple[Image.Image, object, Figures]:
    sources, settings, frames = Sources(spec.path), spec.settings, sprite.frames
    image = read_frames(sources, spec)
    fits = measure_fits(sprite, image, settings)
    names = sorted({name for frame in frames for name in frame.shapes})
    columns = len({frame.rect[0] for frame in frames}) if image.layout.kind == "grid" else None
    sheet = pack(islice(cutouts(image, settings), MAX_FRAMES), reduction(frames[:MAX_FRAMES]))
    data = viewer_data(sprite, sheet, fits, names, columns)
    drawn = {index: frames[index] for index in _worth_drawing(fits)}
    arrangement = arrange(list(drawn.values()), columns if len(drawn) == len(frames) else None)
    if len(drawn) < len(frames) or arrangement.scale.denominator != sheet.factor:
        chosen = (cutout for index, cutout in enumerate(cutouts(image, settings)) if index in drawn)
        sheet = pack(chosen, arrangement.scale.denominator)
    picture = draw_picture(drawn, sheet, arrangement, names, image.layout.kind == "atlas")

    def trial(values: dict[str, Any]) -> float:
        tried = with_values(settings, {key.removeprefix("sprite."): value for key, value in values.items()})
        tried_spec = replace(spec, settings=tried)
        record = measure_alone(tried_spec).record
        if not isinstance(record, Sprite):
            return 0
        return measure_fits(record, read_frames(Sources(spec.path), tried_spec), tried).least or 0

    figures = Figures(
        summary=_summary(sprite, len(drawn), names),
        fit=fits.least,
        loosest=frames[fits.loosest].name if fits.loosest is not None and len(frames) > 1 else None,
        faint=fits.faint,
        pieces=max(len(polygons_of(frame)) for frame in frames),
        vertices=max(sum(map(len, polygons_of(frame))) for frame in frames),
        advice=sprite_advice(sprite, image, sources.name, fits, settings, warnings, trial),
    )
    return picture, data, figures


def _worth_drawing(fits: Fits) -> list[int]:
    """The loosest frames, in their own order. Empty ones count least."""
    of_frames = fits.of_frames
    return sorted(sorted(range(len(of_frames)), key=lambda n: (of_frames[n] is None, of_frames[n]))[:_MAX_THUMBNAILS])


def _summary(sprite: Sprite, drawn: int, names: list[str]) -> str:
    count = len(sprite.frames)
    frames = [f"{count:,} frames" + (f" (the loosest {drawn:,} drawn)" if drawn < count else "")] if count > 1 else []
    methods = dict.fromkeys(frame.method for frame in sprite.frames if frame.polygons)
    listed = names if len(names) <= _MAX_NAMES else [*names[:_MAX_NAMES], f"{len(names) - _MAX_NAMES:,} more"]
    shapes = ["shapes " + " + ".join(listed)] if names else []
    return ", ".join([f"{sprite.size[0]}\N{MULTIPLICATION SIGN}{sprite.size[1]}", *frames, *methods, *shapes])
