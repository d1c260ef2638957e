"""Makes a sprite's picture, its data for the viewer, and the figures on its card."""

from itertools import islice

from PIL import Image

from assetproc.diagnostics import Code
from assetproc.files.sources import Sources
from assetproc.gallery.figures import Figures, percent
from assetproc.gallery.sprite.advice import sprite_advice
from assetproc.gallery.sprite.art import cutouts, frame_art
from assetproc.gallery.sprite.fit import Fits, is_tileset, measure_fits
from assetproc.gallery.sprite.layout import lay_out
from assetproc.gallery.sprite.legend import named_shapes, sensor_note
from assetproc.gallery.sprite.picture import draw_picture
from assetproc.gallery.sprite.viewer import MAX_FRAMES, art_factor, viewer_data
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.sprite.frames import read_frames
from assetproc.sidecar.sprites import Sprite

_MAX_LEGEND = 8  # The card names this many shapes at most. The viewer lists them all.


def preview(sprite: Sprite, spec: AssetSpec, warnings: list[Code]) -> tuple[Image.Image, object, Figures]:
    image, settings, frames = read_frames(Sources(spec.path), spec), spec.settings, sprite.frames[:MAX_FRAMES]
    fits, factor = measure_fits(sprite, image, settings), art_factor(frames)
    arts = [frame_art(cutout, factor, settings) for cutout in islice(cutouts(image, settings), MAX_FRAMES)]
    layout, named = lay_out(frames, is_tileset(image, settings)), named_shapes(frames)
    polygons = [[p for shape in (frame, *frame.shapes.values()) for p in shape.polygons] for frame in sprite.frames]
    figures = Figures(
        summary=_summary(sprite, fits),
        fit=fits.least,
        rating=None if fits.least is None else ("fit", percent(fits.least)),
        counts={"pieces": max(map(len, polygons)), "vertices": max(sum(map(len, each)) for each in polygons)},
        faint=fits.faint,
        legend={", ".join(filter(None, (each.label, each.frames))): each.color for each in named[:_MAX_LEGEND]},
        advice=sprite_advice(sprite, spec, image, fits, warnings),
    )
    picture = draw_picture(frames, arts, factor, layout, {each.name: each.color for each in named})
    return picture, viewer_data(sprite, arts, factor, layout, fits, named), figures


def _summary(sprite: Sprite, fits: Fits) -> str:
    size, frames = f"{sprite.size[0]}\N{MULTIPLICATION SIGN}{sprite.size[1]}", sprite.frames
    methods = dict.fromkeys(frame.method + sensor_note([frame]) for frame in frames if frame.polygons)
    if len(frames) == 1:
        return ", ".join([size, *methods])
    loosest = "" if fits.loosest is None else f"; the fit is for frame {fits.loosest}, the loosest"
    return ", ".join([size, f"{len(frames):,} frames", *methods]) + loosest
