"""Makes a tile's collision objects in the form of Tiled's JSON, and converts them to its XML."""

import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import shapely
from msgspec.structs import asdict

from assetproc.engines.exporting.fixtures import Fixture, rectangle_of
from assetproc.engines.exporting.text import number
from assetproc.engines.exporting.tiles import tile_fixtures
from assetproc.sidecar.base import Ring
from assetproc.sidecar.sprites import Frame

Object = dict[str, Any]

# XML cannot hold these characters, even as references.
NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_TYPES = {bool: "bool", int: "int", float: "float"}


def objects_of(frame: Frame) -> list[Object]:
    """Return the objects for all of a frame's shapes. Those of the frame's own shape have no name."""
    objects: list[Object] = []
    for fixture in tile_fixtures(frame):
        values = sorted(asdict(fixture.physics).items())
        properties = [property_of(key, value) for key, value in values if value is not None]
        name = NOT_XML.sub("\ufffd", fixture.name or "")
        for form in _forms(fixture):
            common = {"id": len(objects) + 1, "name": name, "type": "", "rotation": 0, "visible": True}
            objects.append({**common, "x": 0, "y": 0, "width": 0, "height": 0, **form, "properties": properties})
    return objects


def _forms(fixture: Fixture) -> list[Object]:
    """Return the keys that give the geometry of each of a fixture's objects: an ellipse, rectangles or polygons."""
    if circle := fixture.circle:
        x, y = (round(value - circle.radius, 6) for value in circle.center)
        return [{"ellipse": True, "x": x, "y": y, "width": 2 * circle.radius, "height": 2 * circle.radius}]
    forms: list[Object] = []
    for ring in _fewest_rings(fixture):
        if box := rectangle_of(ring):
            (left, top), (right, bottom) = box.min, box.max
            forms.append({"x": left, "y": top, "width": round(right - left, 6), "height": round(bottom - top, 6)})
        else:
            forms.append({"polygon": [{"x": x, "y": y} for x, y in ring]})
    return forms


def _fewest_rings(fixture: Fixture) -> list[Ring]:
    """Return one ring for each island. Tiled takes concave polygons, so only an island with holes stays in pieces."""
    whole = [outline.outer for outline in fixture.outlines if not outline.holes]
    if not whole:
        return fixture.polygons
    covered = shapely.MultiPolygon([shapely.Polygon(ring) for ring in whole])
    return whole + [ring for ring in fixture.polygons if not covered.intersects(shapely.Polygon(ring).centroid)]


def object_element(item: Object) -> Element:
    element = Element("object", id=str(item["id"]))
    if item["name"]:
        element.set("name", item["name"])
    for key in ("x", "y") if "polygon" in item else ("x", "y", "width", "height"):
        element.set(key, number(item[key]))
    if item["properties"]:
        properties = SubElement(element, "properties")
        for each in item["properties"]:
            SubElement(properties, "property", each, value=number(each["value"]).lower())
    if "ellipse" in item:
        SubElement(element, "ellipse")
    elif "polygon" in item:
        SubElement(element, "polygon", points=" ".join(f"{number(p['x'])},{number(p['y'])}" for p in item["polygon"]))
    return element


def property_of(name: str, value: float) -> Object:
    if isinstance(value, int) and value >= 2**31:  # Tiled's integers are signed, and only the bits of a mask matter.
        value -= 2**32
    return {"name": name, "type": _TYPES[type(value)], "value": value}
