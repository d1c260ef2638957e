"""The records of a map's sidecar. Coordinates are pixels from the level's top-left corner, with y down."""

from typing import ClassVar

from assetproc.sidecar.base import Point2, Record
from assetproc.sidecar.sprites import Shape


class MapShape(Shape, frozen=True, kw_only=True):
    """All of a layer's tiles that have one shape name and the same physics keys, or one of the layer's objects."""

    name: str | None  # This is None for the tiles' own shapes, and for an object that has no name.
    polyline: list[Point2] | None = None  # An open line has no area, so its shape has no polygons and no outlines.


class Layer(Record, frozen=True):
    name: str
    shapes: list[MapShape]


class Level(Record, frozen=True):
    name: str
    position: tuple[int, int]  # This is where the level's top-left corner lies in its world.
    size: tuple[int, int]
    layers: list[Layer]

    def layer(self, name: str) -> Layer:
        """Return the first layer of that name. Raise KeyError if there is none."""
        for layer in self.layers:
            if layer.name == name:
                return layer
        raise KeyError(f"the level {self.name!r} has no layer named {name!r}")


class Map(Record, frozen=True, kw_only=True, tag_field="kind", tag="map"):
    """The shapes of a Tiled map, which is one level, or of an LDtk project."""

    kind: ClassVar[str] = "map"
    assetproc: int
    source: str
    levels: list[Level]

    def level(self, name: str) -> Level:
        """Return the first level of that name. Raise KeyError if there is none."""
        for level in self.levels:
            if level.name == name:
                return level
        raise KeyError(f"{self.source} has no level named {name!r}")
