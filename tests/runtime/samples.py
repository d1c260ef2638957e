"""Records for the runtimes to read. Their numbers are exact in 32 bits, and no two fields are alike."""

from msgspec.structs import asdict, replace

from assetproc.sidecar.base import Physics
from assetproc.sidecar.maps import Layer, Level, Map, MapShape
from assetproc.sidecar.models import (
    Bone,
    Box3,
    BoxCollider,
    Capsule,
    CapsuleCollider,
    Clip,
    Geometry,
    Hull,
    HullCollider,
    MeshCollider,
    Model,
    OrientedBox,
    Sphere,
    SphereCollider,
)
from assetproc.sidecar.records import Bundle
from assetproc.sidecar.sprites import Box2, Capsule2, Circle, Frame, Outline, Shape, Sprite, Tag


def rectangle(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _hull(size):
    corners = [(0, 0, 0), (size, 0, 0), (0, size, 0), (0, 0, size)]
    return Hull(corners, [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)])


PLAIN_SHAPE = Shape(method="hull", box=None, circle=None, hull=[], polygons=[], area=0, centroid=None)
FULL_FRAME = Frame(
    name='héros "1"\\\t/\x01 🚀',
    rect=(200, 70000, 30, 40),
    rotated=True,
    flip_x=True,
    flip_y=True,
    offset=(3, -2),
    duration_ms=1250,
    size=(41, 31),
    origin=(20.5, 15.25),
    method="markers",
    box=Box2((-4.5, -3), (4, 3.5)),
    circle=Circle((0.25, -0.125), 5.5),
    hull=rectangle(-4.5, -3, 4, 3.5),
    polygons=[rectangle(-4.5, -3, 0, 3.5), [(0, -3), (4, 0.5), (0, 3.5)]],
    area=48.75,
    centroid=(2.0**-30, -(2.0**70)),
    outlines=[Outline(rectangle(-4, -3, 4, 3), [rectangle(-1, -2, 1, 2)[::-1]])],
    convex=False,
    primitive="capsule",
    capsule=Capsule2((0.5, -1), (0.75, 1), 2.25),
    physics=Physics(
        sensor=True, one_way=False, friction=0.25, restitution=0.5, density=3, category=2**31, collides_with=2**32 - 1
    ),
    shapes={"épée/1": replace(PLAIN_SHAPE, polygons=[rectangle(1, 2, 3, 4)], physics=Physics()), "": PLAIN_SHAPE},
    slices={"Hit Box": Box2((-200, -40000), (1, 2)), "": Box2((3, 4), (5, 6))},
)
EMPTY_FRAME = Frame(
    name="gap",
    rect=(0, 0, 8, 8),
    flip_y=True,
    size=(8, 8),
    origin=(4, 4),
    method="hull",
    box=None,
    circle=None,
    hull=[],
    polygons=[],
    area=0,
    centroid=None,
)
SPRITE = Sprite(
    assetproc=1,
    source="héros.png",
    size=(256, 128),
    tags=[Tag("run", 0, 1), Tag("idle", 1, 1, "pingpong")],
    frames=[FULL_FRAME, EMPTY_FRAME],
)

FULL_GEOMETRY = Geometry(
    node="Turret",
    path=["Tank", "", "Turret"],
    material="Steel " * 50,
    triangles=12,
    box=Box3((-1, 0.5, -2), (1.5, 2, 3)),
    sphere=Sphere((0.25, 1.25, 0.5), 2.875),
    min_sphere=Sphere((0.5, 1, 0.75), 2.5),
    obb=OrientedBox((1, 2, 3), (4, 5, 6), (0.125, 0.25, 0.5, 0.75)),
    capsule=Capsule((7, 8, 9), (10, 11, 12), 13),
    hull=_hull(1),
    parts=[_hull(2), _hull(3)],
    local_box=Box3((-7, -8, -9), (14, 15, 16)),
    transform=[number + 0.5 for number in range(16)],
)
PLAIN_GEOMETRY = Geometry(
    node="Body",
    path=["Body"],
    material=None,
    triangles=2,
    box=Box3((0, 0, 0), (2, 0, 4)),
    sphere=Sphere((1, 0, 2), 3),
)
_HULL, _MESH = _hull(5), _hull(6)
MODEL = Model(
    assetproc=1,
    source="tank.fbx",
    pose="bind",
    triangles=200_000_000,
    box=Box3((-1, 0, -2), (2, 2, 4)),
    sphere=Sphere((0.5, 1, 1), 3.5),
    min_sphere=Sphere((0.5, 1, 1.5), 3.25),
    obb=OrientedBox((3, 2, 1), (6, 5, 4), (0, 0, 0, 1)),
    capsule=Capsule((9, 8, 7), (12, 11, 10), 0),
    hull=_hull(4),
    geometries=[FULL_GEOMETRY, PLAIN_GEOMETRY],
    colliders=[
        BoxCollider("Crate", center=(1, 2, 4), half_extents=(3, 5, 7), rotation=(0.5, -0.5, 0.5, 0.5), authored=True),
        SphereCollider(None, center=(2, 1, 0), radius=1.5, physics=Physics(sensor=True, friction=0.25, category=5)),
        CapsuleCollider("", a=(0, 1, 0), b=(0, 2, 0.5), radius=0.75),
        HullCollider("Rock", vertices=_HULL.vertices, triangles=_HULL.triangles),
        MeshCollider("Floor", vertices=_MESH.vertices, triangles=_MESH.triangles[:2]),
    ],
    collider_gap=0.0625,
    collider_gap_at=(1, 2.5, -3),
    body="dynamic",
    root_transform=[number + 0.5 for number in range(16)],
    clips=[Clip("Run", 1.25, Box3((-3, 0, -4), (5, 6, 7)), Sphere((1, 3, 1.5), 7.5))],
    animated_box=Box3((-3, -1, -4), (5, 6, 8)),
    animated_sphere=Sphere((1, 2.5, 2), 8.25),
    bones=[
        Bone("Hips", None, [number + 0.25 for number in range(16)], Box3((-1, -2, -3), (3, 2, 1)), None),
        Bone("Arm", 0, list(range(16)), Box3((0, 0, 0), (1, 4, 1)), Capsule((0, 1, 0), (0, 3, 0), 1.125)),
    ],
)
EMPTY_MODEL = Model(assetproc=1, source="lamp.glb", pose="posed", triangles=0, box=None, sphere=None, geometries=[])

FULL_MAP_SHAPE = MapShape(
    **{key: getattr(FULL_FRAME, key) for key in Shape.__struct_fields__}, name="lave é", polyline=[(1, 2), (3.5, -4)]
)
PLAIN_MAP_SHAPE = MapShape(**asdict(PLAIN_SHAPE), name=None)
LAYERS = [Layer("Ground", [FULL_MAP_SHAPE, PLAIN_MAP_SHAPE]), Layer("Sky", []), Layer("Ground", [])]
MAP = Map(
    assetproc=1,
    source="world.ldtk",
    levels=[Level("Hall", (0, 0), (8, 8), []), Level("Cave", (-256, 64), (512, 128), LAYERS)],
)

BUNDLE = Bundle(
    assetproc=1, assets={"Art/héros.png": SPRITE, "tank.fbx": MODEL, "lamp.glb": EMPTY_MODEL, "world.ldtk": MAP}
)


def sprite_of(shape):
    """A sprite whose frame has these polygons, or this Shape as "hit".

    Its box and circle are left null: polygons may stand outside both, so no test may lean on them.
    """
    fields = {"shapes": {"hit": shape}} if isinstance(shape, Shape) else {"polygons": shape}
    return replace(SPRITE, frames=[replace(EMPTY_FRAME, **fields)])


def round_shape(a, b, radius):
    """A capsule, or a circle if its ends are one. Its polygon is its box."""
    (left, right), (top, bottom) = map(sorted, zip(a, b, strict=True))
    shape = replace(PLAIN_SHAPE, polygons=[rectangle(left - radius, top - radius, right + radius, bottom + radius)])
    if a == b:
        return replace(shape, primitive="circle", circle=Circle(a, radius))
    return replace(shape, primitive="capsule", capsule=Capsule2(a, b, radius), circle=Circle(a, 99))


def model_of(boxes):
    if not boxes:
        return EMPTY_MODEL
    low = tuple(min(box.min[axis] for box in boxes) for axis in range(3))
    high = tuple(max(box.max[axis] for box in boxes) for axis in range(3))
    return replace(EMPTY_MODEL, box=Box3(low, high), geometries=[replace(PLAIN_GEOMETRY, box=box) for box in boxes])


def colliding(*colliders):
    return replace(EMPTY_MODEL, colliders=list(colliders))
