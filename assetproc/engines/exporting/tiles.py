"""Treats a sprite's frames as tiles, for Tiled and for Godot's TileSet. A tile is a frame's rectangle of the image."""

from itertools import pairwise

from msgspec.structs import replace

from assetproc.engines.exporting.fixtures import Fixture, fixtures_of, without_shape_slices
from assetproc.formats.atlases.cells import Grid, Rect, Size, sheet_grid
from assetproc.settings.sprite import SpriteSettings
from assetproc.sidecar.base import Point2
from assetproc.sidecar.sprites import Frame, Sprite


def tiles_of(sprite: Sprite, settings: SpriteSettings) -> tuple[dict[int, Frame], list[str]]:
    """Return the frames that a tile can show, by their indices, and messages about the frames that are left out."""
    frames = _frames(without_shape_slices(sprite, settings), settings)
    tiles, places, reasons = {}, set(), []
    for index, frame in enumerate(frames):
        if frame.rotated:
            reasons.append(f"a tile cannot be rotated, as frame '{frame.name}' is; pack the atlas without rotation")
        elif frame.flip_x or frame.flip_y:
            reasons.append(f"a tile cannot be mirrored, as frame '{frame.name}' is; flip the tile in the map instead")
        elif not all(frame.rect[2:]):
            reasons.append(f"frame '{frame.name}' has no pixels in the image; pack the atlas without trimming")
        elif frame.rect in places:
            reasons.append(
                f"frame '{frame.name}' has the same place in the image as an earlier one, and a tile shows only the "
                "first; lay the frames side by side"
            )
        else:
            tiles[index] = frame
            places.add(frame.rect)
    if reasons:
        return tiles, [f"{len(reasons)} of {len(frames)} frames got no tile: {reasons[0]}"]
    if settings.combine and len(frames) == 1 and frames[0].size != sprite.size:
        if is_trimmed(frames[0]):
            return {}, ["the combined shape fits no tile of a trimmed atlas; turn sprite.combine off"]
        return tiles, [
            "only the first frame's tile got the combined shape; set sprite.grid, or turn sprite.combine off"
        ]
    return tiles, []


def is_trimmed(frame: Frame) -> bool:
    return frame.rect[2:] != frame.size


def tile_fixtures(frame: Frame, start: Point2 = (0, 0)) -> list[Fixture]:
    """Return the frame's fixtures, measured from the point that lies `start` from the tile's top-left corner."""
    left, top = frame.offset or (0, 0)
    return fixtures_of(frame, (frame.origin[0] - left - start[0], frame.origin[1] - top - start[1]))


def grid_of(rects: list[Rect], size: Size) -> Grid | None:
    """Return the grid on which the rectangles lie, if one margin and one spacing can describe it."""
    if not rects:
        return None
    xs, ys = (sorted({rect[axis] for rect in rects}) for axis in (0, 1))
    margin, cell = xs[0], rects[0][2:]
    gaps = [b - a - side for starts, side in zip((xs, ys), cell, strict=True) for a, b in pairwise(starts)]
    spacing = min(gaps, default=0)
    if ys[0] != margin or spacing < 0 or any(rect[2:] != cell for rect in rects):
        return None
    if any(
        (start - margin) % (side + spacing) for starts, side in zip((xs, ys), cell, strict=True) for start in starts
    ):
        return None
    return sheet_grid(size, SpriteSettings(grid=cell, margin=margin, spacing=spacing))


def place_in(grid: Grid, rect: Rect) -> tuple[int, int]:
    """Return the column and the row of a rectangle of the grid."""
    column, row = ((rect[axis] - grid.margin) // (grid.cell[axis] + grid.spacing) for axis in (0, 1))
    return column, row


def _frames(sprite: Sprite, settings: SpriteSettings) -> list[Frame]:
    """Return the frames. If a sheet's frames were combined into one, each cell gets a copy of that one."""
    grid = sheet_grid(sprite.size, settings) if settings.combine and settings.atlas in ("auto", "none") else None
    return [replace(sprite.frames[0], rect=rect) for rect in grid.rects()] if grid else sprite.frames
