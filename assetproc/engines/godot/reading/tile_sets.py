"""Reads how the tile sets of Godot 3 and 4 cut their images."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from assetproc.engines.godot.reading.project import GodotProject, Item
from assetproc.engines.godot.reading.textures import changed, region_of, texture_references
from assetproc.engines.godot.text import numbers
from assetproc.engines.references import Reference, Size

Cells = tuple[int, int, int, int]  # This is a column, a row, and a width and height in cells.

_MAX_ANIMATION_FRAMES = 1024


class AtlasGrid(NamedTuple):
    """The grid of one of Godot 4's atlas sources."""

    tile: Size
    margin: Size
    spacing: Size

    def rect_of(self, cells: Cells) -> tuple[int, int, int, int]:
        """Return the pixels that the cells span, which include the spacing between them."""
        steps = [side + gap for side, gap in zip(self.tile, self.spacing, strict=True)]
        x, y = (self.margin[axis] + cells[axis] * steps[axis] for axis in (0, 1))
        width, height = (cells[axis + 2] * steps[axis] - self.spacing[axis] for axis in (0, 1))
        return x, y, width, height

    def cells_of(self, rect: tuple[int, int, int, int]) -> Cells:
        """Return the cells that a rectangle on the grid spans."""
        steps = [side + gap for side, gap in zip(self.tile, self.spacing, strict=True)]
        column, row = ((rect[axis] - self.margin[axis]) // steps[axis] for axis in (0, 1))
        width, height = ((rect[axis + 2] + self.spacing[axis]) // steps[axis] for axis in (0, 1))
        return column, row, width, height


def grid_of(source: Mapping[str, str]) -> AtlasGrid:
    """Return the grid of an atlas source, given its properties as text."""
    defaults = {"texture_region_size": "16, 16", "margins": "0, 0", "separation": "0, 0"}
    return AtlasGrid(*(_size(source.get(name, default)) for name, default in defaults.items()))


def tiles_of(source: Mapping[str, str]) -> dict[str, Cells]:
    """Return the cells of each tile that an atlas source defines, by the "X:Y" that its properties start with."""
    places = dict.fromkeys(found[0] for name in source if (found := re.match(r"\d{1,6}:\d{1,6}(?=/)", name)))
    return {
        place: (*_size(place.replace(":", ",")), *_size(source.get(f"{place}/size_in_atlas", "1, 1")))
        for place in places
    }


def atlas_source_references(project: GodotProject, sources: Iterable[Item]) -> Iterator[Reference]:
    """Yield the references of one file's atlas sources.

    The sources of one image usually share a grid, which then cuts the whole image. Where they do not, each grid means
    something only where it has tiles.
    """
    by_image: dict[str, list[tuple[Reference, AtlasGrid, list[Cells]]]] = defaultdict(list)
    for source in sources:
        texts = {name: value.text for name, value in source.properties.items()}
        tiles = [frame for place, cells in tiles_of(texts).items() for frame in _animation_frames(texts, place, cells)]
        for reference in texture_references(project, source.properties.get("texture")):
            editable = replace(changed(reference, purpose="tiles"), is_editable=True)
            by_image[reference.asset].append((editable, grid_of(texts), tiles))

    for found in by_image.values():
        has_one_grid = len({(reference.use.region, grid) for reference, grid, _ in found}) == 1
        for reference, grid, tiles in found:
            if has_one_grid or not tiles:
                large = tuple(sorted(cells for cells in tiles if cells[2:] != (1, 1) and all(cells[2:])))
                yield changed(reference, large_tiles=large, **grid._asdict())
            else:
                left, top, *_ = reference.use.region or (0, 0)
                rects = map(grid.rect_of, tiles)
                yield from (changed(reference, region=(left + x, top + y, w, h)) for x, y, w, h in rects if w and h)


def godot_3_references(project: GodotProject, tile_set: Item) -> Iterator[Reference]:
    """Yield a reference for each entry. An entry is one tile or, in the other modes, a region cut into tiles."""
    for name, value in tile_set.properties.items():
        if not re.fullmatch(r"\d+/texture", name):
            continue
        entry = name.removesuffix("texture")
        is_cut = tile_set.text(entry + "tile_mode", "0") != "0" or tile_set.text(entry + "is_autotile") == "true"
        tile = _size(tile_set.text(entry + "autotile/tile_size", "64, 64")) if is_cut else None
        spacing = max(0, int(numbers(tile_set.text(entry + "autotile/spacing", "0"), 1)[0]))
        for reference in texture_references(project, value, region_of(tile_set.text(entry + "region"))):
            yield replace(reference, use=replace(reference.use, purpose="tiles", tile=tile, spacing=(spacing, spacing)))


def _animation_frames(source: Mapping[str, str], place: str, cells: Cells) -> Iterator[Cells]:
    """Yield the cells of each frame of an animated tile. A still tile has one frame."""
    count = 1
    while count < _MAX_ANIMATION_FRAMES and f"{place}/animation_frame_{count}/duration" in source:
        count += 1
    columns = int(numbers(source.get(f"{place}/animation_columns", "0"), 1)[0]) or count
    gap_x, gap_y = _size(source.get(f"{place}/animation_separation", "0, 0"))
    x, y, width, height = cells
    for row, column in (divmod(index, columns) for index in range(count)):
        yield x + column * (width + gap_x), y + row * (height + gap_y), width, height


def _size(text: str) -> Size:
    x, y = numbers(text, 2)
    return max(0, round(x)), max(0, round(y))
