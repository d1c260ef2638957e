"""A tile's collision objects: as Tiled's JSON has them, and from those as its XML does."""

import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from msgspec.structs import asdict

from assetproc.engines.exporting.text import number
from assetproc.engines.exporting.tiles import tile_fixtures
from assetproc.sidecar.sprites import Frame

Object = dict[str, Any]

NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # not even as character references

_TYPES = {bool: "bool", int: "int", float: "float"}


def objects_of(frame: Frame) -> list[Object]:
    """An ellipse for a circle, and otherwise an object for each polygon. The frame's own shape has no name."""
    objects: list[Object] = []
    for fixture in tile_fixtures(frame):
        if circle := fixture.circle:
            x, y = (round(value - circle.radius, 6) for value in circle.center)
            forms: list[Object] = [
                {"ellipse": True, "x": x, "y": y, "width": 2 * circle.radius, "height": 2 * circle.radius}
            ]
        else:
            forms = [{"polygon": [{"x": x, "y": y} for x, y in ring]} for ring in fixture.polygons]
        values = sorted(asdict(fixture.physics).items())
        properties = [property_of(key, value) for key, value in values if value is not None]
        name = NOT_XML.sub("\ufffd", fixture.name or "")
        for form in forms:
            common = {"id": len(objects) + 1, "name": name, "type": "", "rotation": 0, "visible": True}
            objects.append({**common, "x": 0, "y": 0, "width": 0, "height": 0, **form, "properties": properties})
    return objects


def object_element(item: Object) -> Element:
    element = Element("object", id=str(item["id"]))
    if item["name"]:
        element.set("name", item["name"])
    for key in ("x", "y", "width", "height") if "ellipse" in item else ("x", "y"):
        element.set(key, number(item[key]))
    if item["properties"]:
        properties = SubElement(element, "properties")
        for each in item["properties"]:
            SubElement(properties, "property", each, value=number(each["value"]).lower())
    if "ellipse" in item:
        SubElement(element, "ellipse")
    else:
        SubElement(element, "polygon", points=" ".join(f"{number(p['x'])},{number(p['y'])}" for p in item["polygon"]))
    return element


def property_of(name: str, value: float) -> Object:
    if isinstance(value, int) and value >= 2**31:  # Tiled's integers are signed, and a mask needs only its bits
        value -= 2**32
    return {"name": name, "type": _TYPES[type(value)], "value": value}
