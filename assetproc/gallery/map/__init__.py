"""Makes a map's picture, its data for the viewer, and the figures on its card."""

from PIL import Image

from assetproc.diagnostics import Code
from assetproc.gallery.figures import Figures
from assetproc.gallery.map.art import draw_levels
from assetproc.gallery.map.picture import draw_picture
from assetproc.gallery.map.viewer import count_vertices, shape_colors, viewer_data
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.wording import counted
from assetproc.sidecar.maps import Map


def preview(record: Map, spec: AssetSpec, warnings: list[Code]) -> tuple[Image.Image, object, Figures]:
    if not record.levels:
        return Image.new("RGBA", (1, 1)), {"notes": ["The map has no levels."]}, Figures(summary="no levels")

    levels, colors = draw_levels(record, spec), shape_colors(record)
    shown = next((each for each in levels if any(layer.shapes for layer in each.layers)), levels[0])
    shapes = [shape for level in record.levels for layer in level.layers for shape in layer.shapes]
    (width, height), layers = shown.level.size, counted(len(shown.level.layers), "layer")
    summary = f"{width}\N{MULTIPLICATION SIGN}{height}, {layers}"
    if len(levels) > 1:
        summary = f"{len(levels):,} levels; the picture is of {shown.level.name}, {summary}"
    counts = {"pieces": sum(len(shape.polygons) for shape in shapes), "vertices": sum(map(count_vertices, shapes))}
    data = viewer_data(levels, levels.index(shown), colors)
    return draw_picture(shown, colors), data, Figures(summary=summary, counts=counts)
