"""Describes a map's record for `show` and for the log."""

from collections.abc import Iterator

from assetproc.kinds.kind import Report
from assetproc.kinds.sprite.report import shape_row
from assetproc.kinds.wording import counted, exact_point, extent, short_point
from assetproc.sidecar.maps import Map, MapShape


def summary(record: Map) -> str:
    layers = [layer for level in record.levels for layer in level.layers]
    polygons = sum(len(shape.polygons) for layer in layers for shape in layer.shapes)
    return ", ".join(
        [counted(len(record.levels), "level"), counted(len(layers), "layer"), counted(polygons, "polygon")]
    )


def log_lines(record: Map) -> Iterator[str]:
    """Yield a line for each shape. A level has too many vertices to list, so they are counted."""
    for level in record.levels:
        for layer in level.layers:
            for shape in layer.shapes:
                assert shape.box
                name = "Shape" if shape.name is None else f"Shape {shape.name}"
                box = f"{exact_point(shape.box.min)} to {exact_point(shape.box.max)}"
                counts = f"rings = {_count_rings(shape)}, polygons = {len(shape.polygons)}"
                yield f"{name} of layer {layer.name} of level {level.name}: {counts}, box = {box}"


def tables(record: Map) -> Report:
    yield f"{record.source}: map, {summary(record)}"
    for level in record.levels:
        yield ""
        yield f"Level {level.name}: {extent(level.size)} at {short_point(level.position)}"
        rows = []
        for layer in level.layers:
            rows += [
                {"Layer": layer.name, "Shape": shape.name or "", "Rings": str(_count_rings(shape))} | shape_row(shape)
                for shape in layer.shapes
            ] or [{"Layer": layer.name, "Box": "empty"}]
        if rows:
            yield rows


def _count_rings(shape: MapShape) -> int:
    return sum(1 + len(outline.holes) for outline in shape.outlines or ())
