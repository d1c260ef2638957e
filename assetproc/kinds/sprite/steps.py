"""The steps that take an image to its Sprite record."""

import math
import os
from typing import NamedTuple

from msgspec.structs import asdict, replace

from assetproc.files.sources import Sources
from assetproc.formats.atlases.cells import Cell
from assetproc.formats.images.animations import Picture
from assetproc.geometry.planar.lattice import round_point
from assetproc.geometry.planar.rings import Point
from assetproc.kinds.jobs import OpenJob, Result
from assetproc.kinds.sprite import stripping
from assetproc.kinds.sprite.automatic_shapes import automatic_rules
from assetproc.kinds.sprite.fitting.fitter import ShapeFitter
from assetproc.kinds.sprite.fitting.frame_regions import RegionReader
from assetproc.kinds.sprite.fitting.methods import empty_shape, written
from assetproc.kinds.sprite.fitting.overlay import combined_cell
from assetproc.kinds.sprite.fitting.regions import origin_of
from assetproc.kinds.sprite.fitting.shape_sources import ShapeSources
from assetproc.kinds.sprite.fitting.warnings import Warnings, check_settings_took_effect
from assetproc.kinds.sprite.frames import Frames, cut_frames, open_sprite
from assetproc.kinds.sprite.layout import Uncut
from assetproc.kinds.sprite.shape_rules import FrameShapes, Names, check_work, shapes_by_frame
from assetproc.kinds.sprite.sheet_warnings import layout_warning
from assetproc.settings.sprite import SpriteSettings
from assetproc.sidecar.base import FORMAT_VERSION
from assetproc.sidecar.sprites import Box2, Frame, Shape, Sprite

# Each shape has a lattice of its own. Where shapes share an origin, it is rounded to one that is coarser than them all.
_SHARED_ORIGIN_STEP = 2.0**-9


class _Cut(NamedTuple):
    """An image that has been cut into frames."""

    sources: Sources
    settings: SpriteSettings
    image: Frames
    cells: list[Cell]
    shapes: list[FrameShapes]  # There is one for each cell.
    warnings: Warnings


class _Fitted(NamedTuple):
    cut: _Cut
    cells: list[Cell]  # These are the frames to write: the cut's own, or the one that `combine` makes of them.
    fitter: ShapeFitter
    stripped: list[Picture]


def _read(opened: OpenJob) -> Uncut:
    (spec,), (sources,) = opened.job.members, opened.sources
    image = open_sprite(sources, spec)
    image.pictures.preload()
    return image


def _cut(uncut: Uncut) -> _Cut:
    image, settings = cut_frames(uncut), uncut.settings
    warnings = Warnings(image.warnings)
    cells = [cell for of_picture in image.layout.cells for cell in of_picture]
    shapes = _shapes_of(image, cells, settings, warnings)
    has_shapes = any(shape.method != "none" for each in shapes for shape in each.settings.values())
    if has_shapes and (found := layout_warning(uncut, image.layout)):
        warnings.add(found.code, found.message, "grid")
    return _Cut(uncut.sources, settings, image, cells, shapes, warnings)


def _fit(cut: _Cut) -> _Fitted:
    sources, settings, image, cells, shapes, warnings = cut
    has_shared_origins = settings.steady != "frame" or any(each.settings != {None: settings} for each in shapes)

    def origin(cell: Cell) -> Point:
        exact = origin_of(cell, settings)
        return round_point(exact, _SHARED_ORIGIN_STEP) if has_shared_origins else exact

    frames = [combined_cell(cells, os.path.splitext(sources.name)[0], settings)] if settings.combine else cells
    fitter = ShapeFitter([(cell.size, origin(cell)) for cell in frames], image.layout.tags, settings, warnings)
    shape_sources = ShapeSources(sources, image.decoded, settings, warnings)
    reader = RegionReader(shape_sources, settings.strip_markers, warnings)

    stripped, index = [], 0
    for art, of_picture in image.by_picture():
        shape_sources.turn_to(art, of_picture)
        to_strip = []
        for cell in of_picture:
            regions, markers = reader.read(cell, origin(cell), shapes[index].settings)
            fitter.add(index, regions, shapes[index])
            to_strip += [(cell.rect, marked) for marked in markers]
            if art.picture.duration_ms is not None:
                cells[index] = replace(cell, duration_ms=art.picture.duration_ms)
            index += 1
        if settings.strip_markers:
            stripped.append(stripping.strip(art.picture, art.key, to_strip))
    fitter.finish()
    return _Fitted(cut, frames, fitter, stripped)


def _verify(fitted: _Fitted) -> _Fitted:
    fitted.fitter.verify()
    return fitted


def _record(fitted: _Fitted) -> list[Result]:
    (sources, settings, image, _, shapes, warnings), cells, fitter, stripped = fitted
    frames, tags = list(map(_frame, cells, fitter.origins, fitter.shapes)), image.layout.tags
    if settings.combine:
        frames, tags = [replace(frames[0], offset=None)], None
    sprite = Sprite(assetproc=FORMAT_VERSION, source=sources.name, size=image.decoded.size, tags=tags, frames=frames)
    check_settings_took_effect(sprite, shapes, warnings)
    return [
        Result(sprite, warnings.found, stripping.to_png(stripped) if settings.strip_markers else None, image.decisions)
    ]


STEPS = (_read, _cut, _fit, _verify, _record)


def _shapes_of(image: Frames, cells: list[Cell], settings: SpriteSettings, warnings: Warnings) -> list[FrameShapes]:
    """Each frame's shapes: those that an Aseprite file has by their names, and then the config's."""
    aseprite = image.decoded.aseprite
    if not aseprite and not settings.shapes and settings.layer == settings.slice == "none":
        return [FrameShapes({None: settings}, {})] * len(cells)
    layers = aseprite.layer_names if aseprite else []
    slices = aseprite.slice_names if aseprite else list({name: 0 for cell in cells for name in cell.slices or ()})
    stated = settings.shapes or ()
    automatic, misnamed = automatic_rules(layers, slices, stated) if aseprite else ([], [])
    rules = [*automatic, *stated]
    check_work(rules, len(cells), math.prod(image.decoded.size) * image.decoded.picture_count)
    names = [cell.name for cell in cells]
    shapes, unmatched = shapes_by_frame(settings, rules, Names(names, image.layout.tags or [], layers, slices))
    warnings.found += misnamed + unmatched
    return shapes


def _frame(cell: Cell, origin: Point, shapes: dict[str | None, Shape]) -> Frame:
    slices = {
        name: Box2(*written([(x, y), (x + width, y + height)], origin))
        for name, (x, y, width, height) in (cell.slices or {}).items()
    }
    width, height = cell.rect[2:]
    is_trimmed = cell.offset != (0, 0) or cell.size != ((height, width) if cell.turns % 2 else (width, height))
    return Frame(
        name=cell.name,
        rect=cell.rect,
        rotated=cell.turns != 0,
        flip_x=cell.flip_x,
        flip_y=cell.flip_y,
        offset=cell.offset if is_trimmed else None,
        duration_ms=cell.duration_ms,
        size=cell.size,
        origin=written([origin], (0.0, 0.0))[0],
        slices=slices or None,
        shapes={name: shapes[name] for name in sorted(filter(None, shapes)) if shapes[name].polygons},
        **asdict(shapes.get(None) or empty_shape("none")),
    )
