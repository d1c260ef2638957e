"""Reads the triangles of a COLLADA <geometry>."""

from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from assetproc.formats.meshes.faces import fan_triangles, strip_triangles, used_vertices
from assetproc.formats.meshes.graph import Primitive
from assetproc.formats.meshes.limits import damaged
from assetproc.formats.meshes.readers.collada.document import Ids
from assetproc.formats.meshes.readers.collada.sources import find_input, input_column, source_rows
from assetproc.formats.meshes.readers.text import parse_numbers, to_indices
from assetproc.formats.meshes.triangulation import Triangulator, triangles_with_holes
from assetproc.geometry.arrays import Floats, Indices

_SURFACE_TAGS = ("triangles", "polylist", "polygons", "trifans", "tristrips")


class Surface(NamedTuple):
    primitive: Primitive  # its material is still a symbol, which each instance binds to a real material
    used: Indices | slice  # the indices of the primitive's vertices among the geometry's positions


def read_surfaces(geometry: Element, file_ids: Ids, triangulator: Triangulator) -> list[Surface]:
    """Return a Surface for each <triangles>, <polylist> or similar element that has at least one triangle."""
    ids = Ids(geometry, file_ids)
    positions = cache(lambda url: source_rows(ids.follow(url, "vertices"), "POSITION", ids, 3))
    surfaces = []
    for element in geometry.iterfind("mesh/*"):
        if element.tag in _SURFACE_TAGS and any(p.text and not p.text.isspace() for p in element.iter("p")):
            vertices = positions(find_input(element, "VERTEX").get("source", ""))
            if len(triangles := _triangles(element, vertices, triangulator)):
                used, triangles = used_vertices(triangles, len(vertices))
                surfaces.append(Surface(Primitive(element.get("material"), vertices[used], triangles), used))
    return surfaces


def _triangles(primitive: Element, vertices: Floats, triangulator: Triangulator) -> Indices:
    if primitive.tag == "tristrips":
        return strip_triangles(*_corners(primitive, primitive.findall("p")))
    if primitive.tag == "trifans":
        return fan_triangles(*_corners(primitive, primitive.findall("p")))
    triangles = [triangulator.triangles(vertices, *_corners(primitive, primitive.findall("p")))]
    for polygon in primitive.iterfind("ph[p]"):  # a polygon with holes
        corners, sizes = _corners(primitive, [*polygon.findall("p"), *polygon.findall("h")])
        outline, *holes = np.split(corners, np.cumsum(sizes[:-1]))
        triangles.append(triangles_with_holes(vertices, outline, holes))
    return np.concatenate(triangles)


def _corners(primitive: Element, lists: list[Element]) -> tuple[Indices, Indices]:
    """Parse <p> or <h> elements. Return every corner's vertex index, and the number of corners in each face."""
    texts = [each.text or "" for each in lists]
    indices, column = parse_numbers(" ".join(texts).encode()), input_column(primitive, "VERTEX")
    corners = to_indices(indices[column])  # only this input is checked, since -1 often marks a missing UV
    if primitive.tag == "triangles":
        sizes: Indices = np.full(len(corners) // 3, 3)
    elif primitive.tag == "polylist":
        sizes = to_indices(parse_numbers(primitive.findtext("vcount", "").encode()))
    else:
        sizes = np.array([len(text.split()) // column.step for text in texts], int)
    if int(sizes.sum(dtype=np.int64)) * column.step != len(indices):
        raise damaged(f"the indices of a <{primitive.tag}> do not match its inputs and counts")
    return corners, sizes
