"""The settings in the config's [sprite] table."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from assetproc.settings.value_types import (
    Bits,
    Color,
    Count,
    Flag,
    Fraction,
    Natural,
    Number,
    Position,
    Quantity,
    Share,
    Switch,
    takes,
)

_OneColor = Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}\Z")]

Method = Literal["auto", "markers", "hull", "outline", "box", "circle", "capsule", "character", "tile", "none"]


class ShapeSettings(Struct, frozen=True, cache_hash=True):
    """The settings of one shape of a frame, which is the frame's own shape or a named one."""

    # These say what the shape is made from.
    shape: Annotated[
        # msgspec crashes on a bounded number in a union with a tuple, so __post_init__ checks a rectangle's numbers.
        tuple[float | tuple[Number, Number], ...] | Literal["none"],
        takes('[x, y, w, h], a list of 3 to 256 points [x, y], or "none"'),
    ] = "none"
    layer: Annotated[str, Meta(min_length=1), takes('the name of an Aseprite layer or group, or "none"')] = "none"
    slice: Annotated[str, Meta(min_length=1), takes('the name of an Aseprite slice, or "none"')] = "none"
    mask: Annotated[
        str, Meta(pattern=r"^[^\x00-\x1f]+\Z"), takes('the path of an image, such as "{stem}.mask.png", or "none"')
    ] = "none"
    color: Annotated[
        Color | Annotated[tuple[_OneColor, ...], Meta(min_length=1, max_length=256)],
        takes('a colour such as "#ff0000", a list of colours, or "none"'),
    ] = "none"
    marker_color: Color = "none"
    alpha_threshold: Annotated[int, Meta(ge=0, le=254), takes("a whole number from 0 to 254")] = 0
    # These change the solid area before a shape is fitted to it.
    steady: Annotated[Literal["frame", "tag", "all"], takes('"frame", "tag" or "all"')] = "frame"
    core: Annotated[Share, takes("a number from 0 to 1")] = 0.0
    grow: Annotated[int, Meta(ge=-1024, le=1024), takes("a whole number of pixels from -1024 to 1024")] = 0
    crop: Annotated[
        tuple[Share, Share, Share, Share] | Literal["none"],
        takes('[left, top, right, bottom] as fractions of the box, such as [0, 0.9, 1, 1], or "none"'),
    ] = "none"
    snap: Annotated[int, Meta(ge=0, le=1024), takes("a whole number of pixels from 0 to 1024")] = 0
    # These say how the shape is fitted.
    method: Annotated[
        Method, takes('"auto", "markers", "hull", "outline", "box", "circle", "capsule", "character", "tile" or "none"')
    ] = "auto"
    max_vertices: Annotated[int, Meta(ge=0, le=2**40), takes("a whole number, 4 or more, or 0 for no limit")] = 8
    tolerance: Annotated[
        Annotated[float, Meta(ge=0, le=1e6)] | Literal["auto"], takes('a number of pixels, 0 or more, or "auto"')
    ] = "auto"
    polygon_budget: Count = 0
    # These are passed on to the game's physics engine.
    sensor: Flag = None
    one_way: Flag = None
    friction: Quantity = None
    restitution: Quantity = None
    density: Quantity = None
    category: Bits = None
    collides_with: Bits = None

    def __post_init__(self) -> None:
        if 0 < self.max_vertices < 4:
            raise ValueError("a polygon that stays inside the box needs four vertices")
        if self.crop != "none" and (self.crop[0] >= self.crop[2] or self.crop[1] >= self.crop[3]):
            raise ValueError("it keeps nothing")
        if self.shape != "none":
            numbers = [item for item in self.shape if not isinstance(item, tuple)]
            is_rectangle = len(self.shape) == len(numbers) == 4 and min(numbers[2:]) > 0
            if not all(abs(number) <= 1e6 for number in numbers):
                raise ValueError("out of range")
            if not is_rectangle and (numbers or not 3 <= len(self.shape) <= 256):
                raise ValueError("neither a rectangle nor a ring")


class ShapeRule(Struct, frozen=True):
    """Keys that one table of the config gives to one shape. They are merged once the image's frames are known."""

    name: str | None  # This is None for the frame's own shape.
    values: tuple[tuple[str, Any], ...]
    frames: tuple[str, ...] = ()  # These are as the config has them. An empty tuple stands for all frames.


class SpriteSettings(ShapeSettings, frozen=True, cache_hash=True):
    """The settings of a sprite. The keys that it inherits from ShapeSettings describe each frame's own shape."""

    marker_color: Color = "#fe00fe"
    color_key: Annotated[
        str, Meta(pattern=r"^(auto|none|#[0-9a-fA-F]{6})\Z"), takes('a colour such as "#ff00ff", "auto" or "none"')
    ] = "auto"
    strip_markers: Switch = False
    pixels_per_meter: Annotated[float, Meta(ge=0.1, le=10_000), takes("a number from 0.1 to 10000")] = 32.0
    origin: Annotated[
        Literal["auto", "center", "top-left", "bottom-center"] | tuple[Fraction, Fraction],
        takes('"auto", "center", "top-left", "bottom-center", or fractions of the frame such as [0.5, 1]'),
    ] = "auto"
    grid: Annotated[
        tuple[Natural, Natural] | Literal["square", "auto", "islands", "slices", "none"] | None,
        takes('a cell size such as [32, 32], "square", "auto", "islands", "slices" or "none"'),
    ] = None
    margin: Count = 0
    spacing: Count = 0
    cells: Annotated[tuple[Natural, Natural] | Literal["none"], takes('[columns, rows] or "none"')] = "none"
    island_gap: Annotated[int, Meta(ge=1, le=1024), takes("a whole number of pixels from 1 to 1024")] = 2
    rects: Annotated[
        Annotated[tuple[tuple[Position, Position, Natural, Natural], ...], Meta(min_length=1)] | Literal["none"],
        takes('a list of frames [x, y, w, h], or "none"'),
    ] = "none"
    atlas: Annotated[str, Meta(min_length=1), takes('the path of an atlas file, "auto" or "none"')] = "auto"
    # A misspelt {folder} must not pass as a plain name, which would make one character of all the rule's files.
    group: Annotated[
        str, Meta(pattern=r"^([^{}]|\{folder\})+$"), takes('a name such as "hero" or "{folder}", or "none"')
    ] = "none"
    combine: Switch = False
    shapes: Annotated[tuple[ShapeRule, ...] | None, takes('tables, such as body = { method = "box" }')] = None

    def values_of(self, key: str) -> list[Any]:
        """Return every value that a shape's key has, for the frame's own shape, a named one, or only some frames."""
        return [
            getattr(self, key),
            *(value for rule in self.shapes or () for name, value in rule.values if name == key),
        ]

    @property
    def shares_shapes(self) -> bool:
        """Return whether any shape is worked out from several frames."""
        return "character" in self.values_of("method") or any(each != "frame" for each in self.values_of("steady"))

    @property
    def states_cut(self) -> bool:
        """Return whether these settings say where the frames lie. If so, an atlas file beside the image is unused."""
        return self.grid not in (None, "none", "auto", "slices") or self.cells != "none" or self.rects != "none"


# The keys of one group are ways to say one thing. A table may hold only one of them, and a later one unsets the rest.
SOURCE_KEYS = ("shape", "layer", "slice", "mask")
RIVAL_KEYS = (SOURCE_KEYS, ("grid", "cells", "rects"))

_Table = TypeVar("_Table", bound=Struct)


def with_values(settings: _Table, values: Mapping[str, Any]) -> _Table:
    stated = {key for key, value in values.items() if value != "none"}
    unset = {key: "none" for rivals in RIVAL_KEYS if stated.intersection(rivals) for key in rivals}
    return replace(settings, **{**unset, **values})
