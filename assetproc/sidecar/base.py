"""What the records of all kinds share. docs/sidecars.md gives the meaning of each field.

A field that has a default is left out of the file when it holds that value.
"""

from typing import Annotated

from msgspec import Meta, Struct

FORMAT_VERSION = 1

# The bounds are a 32-bit float's. They also refuse the NaN and infinity that damaged msgpack can hold.
Real = Annotated[float, Meta(ge=-3.4028235e38, le=3.4028235e38)]
Length = Annotated[float, Meta(ge=0, le=3.4028235e38)]
Point2 = tuple[Real, Real]
Point3 = tuple[Real, Real, Real]
Ring = list[Point2]
Matrix = Annotated[list[Real], Meta(min_length=16, max_length=16)]


class Record(Struct, frozen=True, omit_defaults=True, repr_omit_defaults=True, gc=False):
    """The base class of everything in a sidecar."""


class Physics(Record, frozen=True, kw_only=True):
    """The settings of a shape that are meant for the game's physics engine. A key that was not set is None."""

    sensor: bool | None = None
    one_way: bool | None = None
    friction: Length | None = None
    restitution: Length | None = None
    density: Length | None = None
    category: int | None = None
    collides_with: int | None = None
