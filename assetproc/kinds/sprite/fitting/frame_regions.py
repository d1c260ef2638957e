"""Finds the region for each of a frame's shapes, from stated points, a slice, a ring of markers or solid pixels."""

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.atlases.cells import Cell
from assetproc.formats.images.image import MAX_SIDE, check_frames
from assetproc.geometry.arrays import Mask
from assetproc.geometry.planar.rings import Point, Ring
from assetproc.kinds.sprite.art import cut_masks, cut_out
from assetproc.kinds.sprite.fitting import markers
from assetproc.kinds.sprite.fitting.regions import NO_PIXELS, Region
from assetproc.kinds.sprite.fitting.shape_sources import ShapeSources
from assetproc.kinds.sprite.fitting.warnings import Warnings, check_faint_pixels
from assetproc.kinds.sprite.shape_rules import key_of
from assetproc.settings.sprite import ShapeSettings


class RegionReader:
    def __init__(self, sources: ShapeSources, strips_markers: bool, warnings: Warnings) -> None:
        self._sources, self._strips_markers, self._warnings = sources, strips_markers, warnings
        self._slice_pixels = 0

    def read(
        self, cell: Cell, origin: Point, shapes: dict[str | None, ShapeSettings]
    ) -> tuple[dict[str | None, Region], list[Mask]]:
        """Return the region of each shape by its name, which is None for the frame's own shape.

        Also return a mask of the whole picture for each shape whose ring was drawn as markers in the art.
        """
        rings: dict[str | None, Ring | None] = {}
        markers_in_art = []
        for name, shape in shapes.items():
            rings[name] = self._own_ring(cell, shape) if name is None else self._named_ring(cell, name, shape)
            marked = self._sources.masks(shape).marked if rings[name] and _is_from_art(shape) else None
            if marked is not None:
                markers_in_art.append(marked)
        if not markers.uses_markers(shapes[None]):
            rings[None] = None

        regions = {}
        for name, shape in shapes.items():
            if shape.method == "none":
                continue
            solid, offset, ring = NO_PIXELS, cell.offset, rings[name]
            if shape.shape != "none":
                ring = markers.given_ring(shape.shape, cell)
            elif shape.slice != "none":
                solid, offset = self._slice(cell, shape.slice)
            elif ring and shape.core:  # `core` counts the frames in which a pixel is solid, so it needs pixels.
                (solid, offset), ring = markers.pixels_in(ring), None
            elif not ring and (name is None or shape.marker_color == "none"):
                solid = self._pixels(cell, name, shape, markers_in_art if len(shapes) > 1 else [])
            regions[name] = Region(cell.size, origin, solid, offset, ring)
        return regions, markers_in_art

    def _pixels(self, cell: Cell, name: str | None, shape: ShapeSettings, markers_in_art: list[Mask]) -> Mask:
        solid, faint, _ = cut_masks(self._sources.masks(shape), cell)
        if faint is not None:
            check_faint_pixels(cell, name, solid, faint, self._warnings)
        for marked in markers_in_art if _is_from_art(shape) else ():  # One shape's markers are not art for another.
            solid = markers.without_markers(solid, cut_out(marked, cell))
        return solid

    def _slice(self, cell: Cell, name: str) -> tuple[Mask, tuple[int, int]]:
        x, y, width, height = rect = (cell.slices or {}).get(name, (0, 0, 0, 0))
        if max(map(abs, rect)) > MAX_SIDE:
            raise AssetError(Code.TOO_LARGE, f"the slice '{name}' reaches over {MAX_SIDE} pixels; make it smaller")
        if min(width, height) <= 0:
            return NO_PIXELS, (0, 0)
        self._slice_pixels += width * height
        check_frames(0, self._slice_pixels)
        return np.ones((height, width), bool), (x, y)

    def _own_ring(self, cell: Cell, shape: ShapeSettings) -> Ring | None:
        """Return the frame's ring of markers, if it has one and the ring is needed for the shape or for stripping."""
        is_used = markers.uses_markers(shape)
        is_required = is_used and shape.method == "markers"
        if not is_used and not self._strips_markers:
            return None
        masks = self._sources.masks(shape)
        if masks.marked is None and not is_required:
            return None
        solid, _, marked = cut_masks(masks, cell)
        problem = f"the {shape.marker_color} pixels of frame '{cell.name}'"
        try:
            if marked is None or not marked.any():
                if is_required and solid.any():
                    raise markers.StrayMarkers("there are none")
                return None
            ring, art = markers.marker_ring(marked, cell), solid & ~marked
            if not is_required:
                markers.check_covers_art(ring, art, cell)
        except markers.StrayMarkers as reason:
            problem += f" make no hitbox: {reason}"
            if is_required:
                remedy = 'draw one at each corner, or set sprite.method = "auto"'
                raise AssetError(Code.STRAY_MARKERS, f"{problem}; {remedy}") from None
            remedy = 'redraw them, or set sprite.method to "hull" if they are art or "markers" if they are meant'
            self._warnings.add(Code.STRAY_MARKERS, f"{problem}, so they count as art; {remedy}")
            return None
        if is_used and markers.is_zigzag(ring, art, cell):
            remedy = 'give each shape its own colour, as in sprite.shapes.feet.marker_color = "#00fefe"'
            message = f"{problem} make one ring, which zigzags and does not follow the art; {remedy}"
            self._warnings.add(Code.STRAY_MARKERS, message, "zigzag")
        return ring

    def _named_ring(self, cell: Cell, name: str, shape: ShapeSettings) -> Ring | None:
        """Return a named shape's ring of markers. The shape may be missing from a frame, and need not cover the art."""
        if shape.shape != "none" or shape.slice != "none":
            return None
        if shape.marker_color == "none":
            if shape.method == "markers":
                key = key_of(name, "marker_color")
                raise AssetError(Code.BAD_SETTING, f"the shape '{name}' has no marker colour; set {key}")
            return None
        marked = cut_masks(self._sources.masks(shape), cell).marked
        try:
            return markers.marker_ring(marked, cell) if marked is not None and marked.any() else None
        except markers.StrayMarkers as reason:
            raise AssetError(
                Code.STRAY_MARKERS,
                f"the {shape.marker_color} pixels of frame '{cell.name}' make no shape '{name}': {reason}; "
                f"draw one at each corner, or give {key_of(name, 'marker_color')} a colour that the art does not use",
            ) from None


def _is_from_art(shape: ShapeSettings) -> bool:
    return shape.layer == shape.mask == "none"
