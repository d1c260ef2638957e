"""Builds a map's record, layer by layer."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from assetproc.diagnostics import Code, Diagnostic, warning
from assetproc.engines.levels import Figure, SourceLayer, Tile, TileObject
from assetproc.files.sources import portable_name
from assetproc.formats.shape_names import letters_of
from assetproc.kinds.jobs import OpenJob, Result
from assetproc.kinds.map import MapJobSettings
from assetproc.kinds.map.reading import MapFolder, is_chosen, open_levels
from assetproc.kinds.map.shapes import Placement, merged_shapes, object_shapes
from assetproc.kinds.map.tile_figures import TileFigures, with_physics
from assetproc.sidecar.base import FORMAT_VERSION, Physics
from assetproc.sidecar.maps import Layer, Level, Map, MapShape

_MAX_NAMED = 3  # A message names at most this many things, and counts the rest.
# Some engines, such as Arcade, fit a shape to each tile that has none drawn. Their maps would lose the ground silently.
_SOLID_LAYER = re.compile(r"(platform|wall|collision|collider|solid|obstacle)s?(layer)?")


def _measure(opened: OpenJob) -> list[Result]:
    (spec,), (sources,) = opened.job.members, opened.sources
    settings: MapJobSettings = spec.settings
    files = MapFolder(sources)
    builder = _LayerBuilder(TileFigures(files, opened.job.dependencies, settings), settings.sprite.pixels_per_meter)
    chosen: dict[str, bool] = {}

    def is_wanted(name: str) -> bool:
        return chosen.setdefault(name, is_chosen(name, settings.map.layers))

    with open_levels(sources, files, is_wanted) as found:
        stem = os.path.splitext(sources.name)[0]
        levels = [
            Level(each.name or stem, each.position, each.size, list(map(builder.build, each.layers))) for each in found
        ]

    warnings = list(builder.warnings())
    if settings.map.layers and chosen and not any(chosen.values()):
        message = f"map.layers matches none of its layers, which are {_listed(map(repr, chosen))}; correct the names"
        warnings.append(warning(Code.BAD_SETTING, message))
    return [Result(Map(assetproc=FORMAT_VERSION, source=sources.name, levels=levels), warnings)]


STEPS = (_measure,)


class _LayerBuilder:
    def __init__(self, tiles: TileFigures, pixels_per_meter: float) -> None:
        self._tiles, self._pixels_per_meter = tiles, pixels_per_meter
        # These are used as ordered sets: the things that could not be found, and the layers that needed them.
        self._missing: dict[str, None] = {}
        self._incomplete: dict[str, None] = {}
        self._mostly_walkable: dict[str, None] = {}  # These layers are named as if they were solid.

    def build(self, layer: SourceLayer) -> Layer:
        if _SOLID_LAYER.fullmatch(letters_of(layer.name)):
            walkable = sum(len(each.positions) for each in layer.tiles if self._tiles.is_walkable(each.tile))
            if 2 * walkable > sum(len(each.positions) for each in layer.tiles):
                self._mostly_walkable[layer.name] = None
        return Layer(portable_name(layer.name), [*self._merged(layer), *self._objects(layer)])

    def warnings(self) -> Iterator[Diagnostic]:
        if self._missing:
            found = f"cannot find {_listed(self._missing)}, so shapes are missing in {_the_layers(self._incomplete)}"
            yield warning(Code.MISSING_REFERENCE, portable_name(f"{found}; restore what is missing, or edit the map"))
        if self._mostly_walkable:
            message = (
                f"most tiles of {_the_layers(self._mostly_walkable)} get no shape, because their tileset has collision"
                " only on other tiles; give them a true property 'collides', or set map.authored = false"
            )
            yield warning(Code.EMPTY, portable_name(message))

    def _merged(self, layer: SourceLayer) -> Iterator[MapShape]:
        groups: dict[tuple[str | None, Physics], list[Placement]] = defaultdict(list)
        for tile, matrix, positions, _ in layer.tiles:
            figures = (with_physics(each, layer.physics, each.physics) for each in self._figures_of(tile, layer))
            for key, alike in _grouped(figure.moved(matrix) for figure in figures).items():
                groups[key].append(Placement(alike, positions))
        for name, physics in sorted(groups, key=lambda key: (key[0] or "", key[1] != Physics(), repr(key[1]))):
            yield from merged_shapes(groups[name, physics], layer.cell, layer.offset, self._pixels_per_meter)

    def _objects(self, layer: SourceLayer) -> Iterator[MapShape]:
        for item in layer.objects:
            if isinstance(item, TileObject):
                figures = [
                    with_physics(each, layer.physics, each.physics, item.physics)._replace(name=item.name or each.name)
                    for each in (figure.moved(item.matrix) for figure in self._figures_of(item.tile, layer))
                ]
            else:
                figures = [with_physics(item, layer.physics, item.physics)]
            for alike in _grouped(figures).values():
                method = "merged" if alike[0].form == "fitted" else "given"
                yield from object_shapes(alike, method, self._pixels_per_meter)

    def _figures_of(self, tile: Tile, layer: SourceLayer) -> list[Figure]:
        if missing := self._tiles.missing_part(tile):
            self._missing[missing] = self._incomplete[layer.name] = None
        return self._tiles.figures_of(tile, layer.is_orthogonal)


def _grouped(figures: Iterable[Figure]) -> dict[tuple[str | None, Physics], list[Figure]]:
    groups = defaultdict(list)
    for figure in figures:
        groups[figure.name, figure.physics].append(figure)
    return groups


def _the_layers(names: Collection[str]) -> str:
    return f"the layer{'s' * (len(names) > 1)} {_listed(map(repr, names))}"


def _listed(names: Iterable[str]) -> str:
    names = list(names)
    rest = len(names) - _MAX_NAMED
    return ", ".join(names[:_MAX_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")
