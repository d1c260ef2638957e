"""The steps that take a job's images to their Sprite records. A job has several images only if they form a group."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from msgspec.structs import asdict, replace

from assetproc.diagnostics import AssetError
from assetproc.formats.atlases.cells import Cell
from assetproc.formats.shape_names import is_named_as_body
from assetproc.geometry.planar.lattice import round_point
from assetproc.geometry.planar.rings import Point
from assetproc.kinds.jobs import BatchStep, OpenJob, Result
from assetproc.kinds.sprite import stripping
from assetproc.kinds.sprite.art import cut_out
from assetproc.kinds.sprite.automatic_shapes import automatic_rules, misspelt_shapes, use_collision_as_own_shape
from assetproc.kinds.sprite.fitting.fitter import ShapeFitter, SharedShapes, fit_shared_shapes
from assetproc.kinds.sprite.fitting.frame_regions import RegionReader
from assetproc.kinds.sprite.fitting.overlay import combined_cell
from assetproc.kinds.sprite.fitting.queue import ShapeQueue, fit_queued
from assetproc.kinds.sprite.fitting.records import empty_shape, written_points
from assetproc.kinds.sprite.fitting.regions import origin_of
from assetproc.kinds.sprite.fitting.shape_sources import ShapeSources
from assetproc.kinds.sprite.fitting.warnings import Warnings, check_settings_took_effect
from assetproc.kinds.sprite.frames import Frames, cut_frames, open_sprite
from assetproc.kinds.sprite.layout import OpenedSprite
from assetproc.kinds.sprite.shape_rules import FrameShapes, Names, check_shape_limits, shapes_by_frame
from assetproc.kinds.sprite.sheet_warnings import layout_warning
from assetproc.settings.sprite import SpriteSettings
from assetproc.sidecar.base import FORMAT_VERSION
from assetproc.sidecar.sprites import Box2, Frame, Shape, Sprite

# Each shape is rounded to its own lattice. An origin that several shapes share is rounded to this coarser one, so that
# it lies on all of theirs.
_SHARED_ORIGIN_STEP = 2.0**-9


class _Cut(NamedTuple):
    """An image that has been cut into frames, with the settings of each frame's shapes."""

    image: OpenedSprite
    frames: Frames
    cells: list[Cell]
    shapes: list[FrameShapes]  # There is one for each cell.
    warnings: Warnings


class _Member(NamedTuple):
    """An image whose shapes have been queued. It no longer holds the image's pictures."""

    result: Result  # This has a Sprite with no frames yet.
    settings: SpriteSettings
    cells: list[Cell]  # These are the frames to write: the cut's own, or the one that `combine` makes of them.
    shapes: list[FrameShapes]
    fitter: ShapeFitter


class _Queued(NamedTuple):
    members: list[_Member]
    queue: ShapeQueue


def _read(opened: OpenJob) -> list[OpenedSprite]:
    images = []
    for spec, sources in zip(opened.job.members, opened.sources, strict=True):
        with _blaming(spec.path, len(opened.sources)):
            images.append(open_sprite(sources, spec))
    if len(images) == 1:
        images[0].pictures.preload()
    return images


def _cut(images: list[OpenedSprite]) -> list[_Cut] | list[OpenedSprite]:
    """Cut a single image. The images of a group wait for the next step, so that only one is decoded at a time."""
    return [_cut_one(images[0])] if len(images) == 1 else images


def _queue(images: list[_Cut] | list[OpenedSprite]) -> _Queued:
    """Read each frame's regions and queue its shapes. A queue that fills up is fitted at once."""
    shared: SharedShapes = {}
    members, queue, count = [], ShapeQueue(), len(images)
    images.reverse()
    while images:  # Taking each image out of the list frees its pixels.
        image = images.pop()
        with _blaming((image if isinstance(image, OpenedSprite) else image.image).spec.path, count):
            members.append(_queue_one(_cut_one(image) if isinstance(image, OpenedSprite) else image, shared, queue))
    fit_shared_shapes(shared)
    return _Queued(members, queue)


def _fit(jobs: list[_Queued]) -> list[list[_Member]]:
    """Fit and verify the shapes that remain in the queues of all these jobs."""
    fit_queued([job.queue for job in jobs])
    return [job.members for job in jobs]


def _record(members: list[_Member]) -> list[Result]:
    return [_record_one(member) for member in members]


STEPS = (_read, _cut, _queue, BatchStep(_fit), _record)


@contextmanager
def _blaming(path: str, members: int) -> Iterator[None]:
    """Name the member of a group that fails. Shapes made without it would be wrong, so the whole group fails."""
    try:
        yield
    except AssetError as error:
        if members == 1:
            raise
        raise AssetError(
            error.code, f"{error}. Until then, the {members} files of its group keep their sidecars", path
        ) from None


def _cut_one(image: OpenedSprite) -> _Cut:
    frames = cut_frames(image)
    warnings = Warnings(frames.warnings)
    cells = [cell for of_picture in frames.layout.cells for cell in of_picture]
    shapes = _shapes_of(frames, cells, image.settings, warnings)
    has_shapes = any(shape.method != "none" for each in shapes for shape in each.settings.values())
    if has_shapes and (found := layout_warning(image, frames.layout)):
        warnings.add(found.code, found.message, "grid")
    return _Cut(image, frames, cells, shapes, warnings)


def _queue_one(cut: _Cut, shared: SharedShapes, queue: ShapeQueue) -> _Member:
    image, frames, cells, shapes, warnings = cut
    sources, settings, tags = image.sources, image.settings, frames.layout.tags
    has_shared_origins = (
        settings.steady != "frame" or settings.method == "character" or not all(each.is_default for each in shapes)
    )

    def origin(cell: Cell) -> Point:
        exact = origin_of(cell, settings)
        return round_point(exact, _SHARED_ORIGIN_STEP) if has_shared_origins else exact

    written_cells = [combined_cell(cells, os.path.splitext(sources.name)[0], settings)] if settings.combine else cells
    places = [(cell.size, origin(cell)) for cell in written_cells]
    fitter = ShapeFitter(places, tags, settings, frames.is_tileset, warnings, shared, queue)
    shape_sources = ShapeSources(sources, frames.decoded, settings, warnings)
    reader = RegionReader(shape_sources, settings.strip_markers, warnings)

    stripped, index, has_clear_pixels = [], 0, False
    for art, of_picture in frames.by_picture():
        shape_sources.start_picture(art, of_picture)
        to_strip = []
        for cell in of_picture:
            regions, markers = reader.read(cell, origin(cell), shapes[index].settings)
            fitter.add(index, regions, shapes[index])
            to_strip += [(cell.rect, marked) for marked in markers]
            has_clear_pixels = has_clear_pixels or not cut_out(art.masks.solid, cell).all()
            if art.picture.duration_ms is not None:
                cells[index] = replace(cell, duration_ms=art.picture.duration_ms)
            index += 1
        if settings.strip_markers:
            stripped.append(stripping.strip(art.picture, art.key, to_strip))

    tags = None if settings.combine else tags
    sprite = Sprite(assetproc=FORMAT_VERSION, source=sources.name, size=frames.decoded.size, tags=tags, frames=[])
    png = stripping.to_png(stripped) if settings.strip_markers else None
    result = Result(sprite, warnings.found, png, frames.decisions, frames.is_tileset, has_clear_pixels)
    return _Member(result, settings, written_cells, shapes, fitter)


def _record_one(member: _Member) -> Result:
    result, settings, cells, shapes, fitter = member
    fitter.finish()
    use_collision_as_own_shape(fitter.shapes, shapes)
    frames = list(map(_frame, cells, fitter.origins, fitter.shapes))
    assert isinstance(result.record, Sprite)
    sprite = replace(result.record, frames=[replace(frames[0], offset=None)] if settings.combine else frames)
    check_settings_took_effect(sprite, shapes, settings, fitter.warnings)
    chosen = [
        index
        for index, (frame, of_frame) in enumerate(zip(frames, shapes, strict=False))
        if of_frame.settings[None].method != "auto" or frame.method in ("markers", "given") or frame.shapes
    ]
    return replace(result, record=sprite, chosen_frames=chosen)


def _shapes_of(image: Frames, cells: list[Cell], settings: SpriteSettings, warnings: Warnings) -> list[FrameShapes]:
    """Return each frame's shapes: those of Aseprite's named layers and slices, and then the config's."""
    aseprite = image.decoded.aseprite
    layers = aseprite.layer_names if aseprite else []
    slices = aseprite.slice_names if aseprite else list({name: 0 for cell in cells for name in cell.slices or ()})
    if not (layers or slices or settings.shapes) and settings.layer == settings.slice == "none":
        return [FrameShapes({None: settings}, {})] * len(cells)
    stated = settings.shapes or ()
    # In Aseprite's JSON the other slices stay slices, which exports turn into sensors.
    automatic, clashes = automatic_rules(layers, slices if aseprite else filter(is_named_as_body, slices))
    rules = [*automatic, *stated]
    check_shape_limits(rules, len(cells), math.prod(image.decoded.size) * image.decoded.picture_count)
    names = [cell.name for cell in cells]
    shapes, unmatched = shapes_by_frame(settings, rules, Names(names, image.layout.tags or [], layers, slices))
    warnings.found += clashes + misspelt_shapes(automatic, stated) + unmatched
    return shapes


def _frame(cell: Cell, origin: Point, shapes: dict[str | None, Shape]) -> Frame:
    slices = {
        name: Box2(*written_points([(x, y), (x + width, y + height)], origin))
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
        origin=written_points([origin], (0.0, 0.0))[0],
        slices=slices or None,
        shapes={name: shapes[name] for name in sorted(filter(None, shapes)) if shapes[name].polygons},
        **asdict(shapes.get(None) or empty_shape("none")),
    )
