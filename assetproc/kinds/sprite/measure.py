"""An image to its Sprite record."""

import math
import os
from collections.abc import Sequence

from msgspec.structs import asdict, replace

from assetproc.diagnostics import Diagnostic
from assetproc.files.sources import Sources
from assetproc.formats.atlases.cells import Cell
from assetproc.geometry.planar.lattice import round_point
from assetproc.geometry.planar.rings import Point
from assetproc.kinds.sprite import stripping
from assetproc.kinds.sprite.automatic_shapes import automatic_rules
from assetproc.kinds.sprite.fitting.fitter import ShapeFitter
from assetproc.kinds.sprite.fitting.frame_regions import RegionReader
from assetproc.kinds.sprite.fitting.methods import empty_shape, written
from assetproc.kinds.sprite.fitting.overlay import combined_cell
from assetproc.kinds.sprite.fitting.regions import origin_of
from assetproc.kinds.sprite.fitting.shape_sources import ShapeSources
from assetproc.kinds.sprite.fitting.warnings import Warnings, check_settings_took_effect
from assetproc.kinds.sprite.frames import Frames, read_frames
from assetproc.kinds.sprite.shape_rules import FrameShapes, Names, check_work, shapes_by_frame
from assetproc.kinds.sprite.sheet_warnings import layout_warning
from assetproc.settings.sprite import SpriteSettings
from assetproc.sidecar.base import FORMAT_VERSION
from assetproc.sidecar.sprites import Box2, Frame, Shape, Sprite
from assetproc.stages import Stages

# Each shape has a lattice of its own. Where shapes share an origin, it is rounded to one that is coarser than them all.
_SHARED_ORIGIN_STEP = 2.0**-9


def measure_sprite(
    sources: Sources, settings: SpriteSettings, atlases: Sequence[str]
) -> Stages[tuple[Sprite, list[Diagnostic], bytes | None]]:
    """The record, its warnings, and the stripped copy as a PNG if the settings ask for one."""
    image = read_frames(sources, settings, atlases)
    yield
    warnings = Warnings(image.warnings)
    cells, tags = [cell for of_picture in image.layout.cells for cell in of_picture], image.layout.tags
    shapes = _shapes_of(image, cells, settings, warnings)
    has_shapes = any(shape.method != "none" for each in shapes for shape in each.settings.values())
    has_shared_origins = settings.steady != "frame" or any(each.settings != {None: settings} for each in shapes)

    def origin(cell: Cell) -> Point:
        exact = origin_of(cell, settings)
        return round_point(exact, _SHARED_ORIGIN_STEP) if has_shared_origins else exact

    whole = combined_cell(cells, os.path.splitext(sources.name)[0], settings) if settings.combine else None
    fitter = ShapeFitter(
        [(cell.size, origin(cell)) for cell in ([whole] if whole else cells)], tags, settings, warnings
    )
    shape_sources = ShapeSources(sources, image.decoded, settings, warnings)
    reader = RegionReader(shape_sources, settings.strip_markers, warnings)
    stripped, index = [], 0
    for art, of_picture in image.by_picture():
        yield
        if has_shapes and (found := layout_warning(image.layout, art, sources.name, settings, index == 0)):
            warnings.add(found.code, found.message, "grid")
        yield
        shape_sources.turn_to(art, of_picture)
        to_strip = []
        for cell in of_picture:
            regions, markers = reader.read(cell, origin(cell), shapes[index].settings)
            yield from fitter.add(index, regions, shapes[index])
            to_strip += [(cell.rect, marked) for marked in markers]
            if art.picture.duration_ms is not None:
                cells[index] = replace(cell, duration_ms=art.picture.duration_ms)
            index += 1
        if settings.strip_markers:
            stripped.append(stripping.strip(art.picture, art.key, to_strip))
    yield from fitter.finish()
    yield

    if whole:
        frames, tags = [replace(_frame(whole, fitter.origins[0], fitter.shapes[0]), offset=None)], None
    else:
        frames = list(map(_frame, cells, fitter.origins, fitter.shapes))
    sprite = Sprite(assetproc=FORMAT_VERSION, source=sources.name, size=image.decoded.size, tags=tags, frames=frames)
    check_settings_took_effect(sprite, shapes, warnings)
    return sprite, warnings.found, stripping.to_png(stripped) if settings.strip_markers else None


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
