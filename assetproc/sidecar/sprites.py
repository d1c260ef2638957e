"""The records of a sprite's sidecar."""

from typing import ClassVar, Literal

from msgspec import field

from assetproc.sidecar.base import Length, Physics, Point2, Real, Record, Ring


class Box2(Record, frozen=True):
    """An axis-aligned rectangle."""

    min: Point2
    max: Point2


class Circle(Record, frozen=True):
    center: Point2
    radius: Length


class Outline(Record, frozen=True):
    """One island: a clockwise ring, and the anticlockwise rings of its holes."""

    outer: Ring
    holes: list[Ring]


class Capsule2(Record, frozen=True):
    """All the points that lie within `radius` of the segment from `a` to `b`."""

    a: Point2
    b: Point2
    radius: Length


class Shape(Record, frozen=True, kw_only=True):
    """A 2D shape, in pixels from its frame's `origin`, x right and y down."""

    method: str  # Later versions may add methods, so any word is accepted.
    box: Box2 | None
    circle: Circle | None
    hull: Ring
    polygons: list[Ring]
    area: Real
    centroid: Point2 | None
    outlines: list[Outline] | None = None
    convex: bool | None = None
    primitive: Literal["circle", "capsule"] | None = None
    capsule: Capsule2 | None = None
    physics: Physics | None = None


class Frame(Shape, frozen=True, kw_only=True):
    """One picture of a sprite. It is a shape itself, and may also have named shapes."""

    name: str
    rect: tuple[int, int, int, int]
    rotated: bool = False
    flip_x: bool = False
    flip_y: bool = False
    offset: tuple[int, int] | None = None
    duration_ms: int | None = None
    size: tuple[int, int]
    origin: Point2
    slices: dict[str, Box2] | None = None
    shapes: dict[str, Shape] = field(default_factory=dict)


class Tag(Record, frozen=True, rename={"first": "from", "last": "to"}):
    """A named run of frames, both ends included."""

    name: str
    first: int
    last: int
    direction: Literal["forward", "reverse", "pingpong", "pingpong_reverse"] = "forward"


class Sprite(Record, frozen=True, kw_only=True, tag_field="kind", tag="sprite"):
    """The shapes of an image."""

    kind: ClassVar[str] = "sprite"
    assetproc: int
    source: str
    size: tuple[int, int]
    tags: list[Tag] | None = None
    frames: list[Frame]

    def frame(self, name: str) -> Frame:
        """Return the first frame of that name. Raise KeyError if there is none."""
        for frame in self.frames:
            if frame.name == name:
                return frame
        raise KeyError(f"{self.source} has no frame named {name!r}")
