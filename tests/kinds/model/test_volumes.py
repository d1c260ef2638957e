import subprocess
import sys

import msgspec
import numpy as np
import pytest
import trimesh

import assetproc
from assetproc.diagnostics import AssetError, Code
from assetproc.kinds.model import verified, volumes
from assetproc.kinds.model.mesh import Mesh
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import Box3, Geometry, Model, Sphere
from tests.geometry.volumes import judges, solids

ALL = ("min_sphere", "obb", "capsule", "local_box", "hull", "parts")


def matrix(linear=None, offset=(0, 0, 0)):
    return np.vstack([np.column_stack([np.eye(3) if linear is None else linear, offset]), [0, 0, 0, 1]])


def node(solid, transform=None):
    return Mesh(("node",), None, *solid, matrix() if transform is None else transform)


def placed(mesh):
    return mesh.vertices @ mesh.transform[:3, :3].T + mesh.transform[:3, 3]


def measured(*meshes, wanted=ALL, **settings):
    bounds = {"triangles": 1, "box": Box3((0, 0, 0), (0, 0, 0)), "sphere": Sphere((0, 0, 0), 0)}
    geometries = [Geometry(node=str(index), path=[], material=None, **bounds) for index in range(len(meshes))]
    model = Model(assetproc=1, source="a.obj", pose="bind", geometries=geometries, **bounds)
    return volumes.add_volumes(model, meshes, ModelSettings(volumes=wanted, **settings))[0]


def fields(record):
    return msgspec.structs.astuple(record)


def assert_holds(record, points):
    assert judges.in_sphere(*fields(record.min_sphere), points).all()
    assert judges.in_box(*fields(record.obb), points).all()
    assert judges.in_capsule(*fields(record.capsule), points).all()
    assert judges.in_hull(*fields(record.hull), points).all()
    judges.assert_convex_solid(*fields(record.hull))


def assert_all_hold(model, meshes):
    for geometry, mesh in zip(model.geometries, meshes, strict=True):
        assert_holds(geometry, placed(mesh))
        assert judges.in_parts(map(fields, geometry.parts), judges.on_surface(placed(mesh), mesh.triangles)).all()
        for part in geometry.parts:
            judges.assert_convex_solid(*fields(part))
    assert_holds(model, np.concatenate([placed(mesh) for mesh in meshes]))


def write_obj(game, name, solid):
    game.write(name, trimesh.Trimesh(*solid, process=False).export(file_type="obj"))


def test_the_command_writes_every_volume_of_a_crate(game):
    write_obj(game, "crate.obj", solids.box((-1, 0, -1), (1, 2, 1)))
    game.run("build", "crate.obj", "--volumes", ",".join(ALL))
    model = game.sidecar("crate.obj")
    [crate] = model["geometries"]
    assert crate["min_sphere"] == {"center": [0, 1, 0], "radius": 1.7320516}
    assert crate["obb"] == {"center": [0, 1, 0], "half_extents": [1, 1, 1], "rotation": [0, 0, 0, 1]}
    (ax, ay, az), (bx, by, bz), radius = crate["capsule"].values()
    assert [ax, az, bx, bz] == [0, 0, 0, 0]
    assert [ay + by, radius] == pytest.approx([2, np.hypot(2**0.5, ay)], rel=1e-5)
    assert crate["hull"]["vertices"] == [[x, y, z] for x in (-1, 1) for y in (0, 2) for z in (-1, 1)]
    assert crate["parts"] == [crate["hull"]]
    assert crate["local_box"] == crate["box"]
    assert crate["transform"] == np.eye(4).ravel().tolist()
    assert {name: model.get(name) for name in ALL} == {
        name: None if name in ("local_box", "parts") else crate[name] for name in ALL
    }


def test_another_run_gives_the_same_bytes_and_both_forms_load_alike(game):
    write_obj(game, "ring.obj", solids.turned(solids.torus(16, 6), 0))
    options = "--volumes", ",".join(ALL), "--format", "json", "--format", "msgpack", "--no-cache"
    game.run("build", "ring.obj", "--out", "first", *options)
    game.run("build", "ring.obj", "--out", "second", *options)
    assert game.files("first") == game.files("second")
    model = assetproc.load(game / "first/ring.obj.bounds.json")
    assert model == assetproc.load(game / "first/ring.obj.bounds.msgpack")
    assert len(model.geometries[0].parts) == 8


@pytest.mark.parametrize("name", ALL)
def test_only_what_is_asked_for_is_added(name):
    model = measured(node(solids.ell()), node(solids.box()), wanted=(name,))
    assert [other for other in ALL if getattr(model.geometries[1], other)] == [name]
    assert [other for other in ALL if getattr(model, other, None)] == [name] * (name not in ("local_box", "parts"))


def test_a_model_with_no_triangles_gets_none():
    assert measured() == measured(wanted=())


def test_the_limits_are_kept():
    model = measured(node(solids.torus(16, 6)), node(solids.ball(2)), max_hull_vertices=10, max_parts=3)
    ring = model.geometries[0]
    assert len(ring.parts) == 3
    assert max(len(hull.vertices) for hull in (model.hull, ring.hull, *ring.parts)) == 10


def test_a_stack_of_many_meshes_gets_one_upright_capsule():
    limbs = [node(solids.ball(2), matrix(np.eye(3) * 0.25, (0, height, 0))) for height in np.linspace(0.25, 1.5, 6)]
    capsule = measured(*limbs, wanted=("capsule",)).capsule
    assert [*capsule.a, *capsule.b, capsule.radius] == pytest.approx([0, 0.25, 0, 0, 1.5, 0, 0.25], abs=1e-3)


def test_the_local_box_is_in_the_nodes_space_with_the_translation_last():
    door = node(solids.box((0, 0, 0), (1, 2, 0.25)), matrix([[0, 0, 2], [0, 2, 0], [-2, 0, 0]], (5, 6, 7)))
    [geometry] = measured(door, wanted=("local_box",)).geometries
    assert geometry.local_box == Box3((0, 0, 0), (1, 2, 0.25))
    assert geometry.transform == [0, 0, -2, 0, 0, 2, 0, 0, 2, 0, 0, 0, 5, 6, 7, 1]


TRANSFORMS = {
    "turned": matrix(solids.turn(1), (1, 2, 3)),
    "mirrored": matrix(solids.turn(2) * [-2, 2, 2]),
    "stretched": matrix(solids.turn(3) * [5, 1, 0.1]),
    "sheared": matrix([[1, 0.7, 0], [0, 1, 0.4], [0.2, 0, 1]]),
    "flattened": matrix(solids.turn(4) * [1, 0, 1]),
    "scaled to nothing": matrix(np.zeros((3, 3)), (1, 2, 3)),
    "far away": matrix(solids.turn(5), (1e6, -3e5, 7.7)),
}


def test_nodes_that_share_a_mesh_get_volumes_that_hold_it_however_they_place_it():
    meshes = [node(solids.ell(), transform) for transform in TRANSFORMS.values()]
    assert_all_hold(measured(*meshes), meshes)


@pytest.mark.parametrize("name", ["turned", "mirrored", "stretched", "sheared"])
def test_a_shared_mesh_fits_as_tightly_as_one_that_was_moved_beforehand(name):
    solid = solids.scattered(solids.random_points(2))
    shared = node(solid, TRANSFORMS[name])
    _, ours, baked = measured(node(solid), shared, node((placed(shared), solid[1]))).geometries
    assert np.prod(ours.obb.half_extents) == pytest.approx(np.prod(baked.obb.half_extents), rel=1e-4)
    assert ours.capsule.radius == pytest.approx(baked.capsule.radius, rel=0.1)
    assert judges.hull_volume(*fields(ours.hull)) == pytest.approx(judges.hull_volume(*fields(baked.hull)), rel=0.01)


def test_every_node_that_draws_a_mesh_gets_its_parts():
    meshes = [node(solids.ell(), matrix(solids.turn(seed) * [1, 2, seed + 1], (seed, 0, 0))) for seed in range(20)]
    assert [len(geometry.parts) for geometry in measured(*meshes, wanted=("parts",)).geometries] == [2] * 20


def test_a_doorway_stays_open_in_a_cube_that_its_node_stretches_into_a_wall():
    blocks = ((0, 0, 0), (0.5, 1, 1)), ((0.52, 0, 0), (1, 1, 1)), ((0.5, 0.7, 0), (0.52, 1, 1))
    wall = node(solids.together(*(solids.box(*block) for block in blocks)), matrix(np.diag([50, 3, 0.25])))
    [geometry] = measured(wall, wanted=("parts",)).geometries
    assert len(geometry.parts) == 3
    assert not judges.in_parts(map(fields, geometry.parts), [(25.5, 1, 0.1)]).any()


@pytest.mark.parametrize(("tolerance", "count"), [(9, 2), (11, 1)])
def test_the_tolerance_of_parts_is_in_the_sidecars_units_and_holds_for_the_largest_node(tolerance, count):
    meshes = [node(solids.ell(), matrix(np.eye(3) * scale)) for scale in (1, 10)]  # one hull has a gap of 1, or 10
    model = measured(*meshes, wanted=("parts",), tolerance=tolerance)
    assert [len(geometry.parts) for geometry in model.geometries] == [count] * 2


def test_a_scene_too_large_to_keep_in_memory_gets_its_volumes():
    vertices, triangles = solids.box()
    dense = np.vstack([vertices, np.zeros((15_000, 3))]), triangles
    model = measured(*(node(dense, matrix(offset=(x, 0, 0))) for x in range(300)), wanted=("obb",))
    assert fields(model.obb) == ((149.5, 0, 0), (150.5, 1, 1), (0, 0, 0, 1))


AWKWARD = {
    "flat": solids.flat_ell(),
    "flat and turned": solids.turned(solids.flat_ell(), 0),
    "one triangle": solids.scattered([[0, 0, 0], [1, 0, 0.3], [0, 1, 0.7]]),
    "collinear": solids.scattered([[0, 0, 0], [1, 1, 1], [3, 3, 3]]),
    "a point": solids.scattered([[1, 2, 3]] * 3),
    "a point at the origin": solids.scattered([[0, 0, 0]] * 3),
    "a sliver": solids.scattered([[0, 0, 0], [1, 1e-6, 0], [2, 0, 1e-6], [3, 0, 0]]),
    "a needle of one triangle": solids.scattered(np.array([[0, 0, 0], [1, 0, 0], [0.3, 1e-7, 0]]) @ solids.turn(2)),
    "tiny": (solids.ell()[0] @ solids.turn(0) * 1e-9, solids.ell()[1]),
    "huge": (solids.ell()[0] @ solids.turn(0) * 1e9, solids.ell()[1]),
    "far": (solids.ball(1)[0] + [1e5, 2e5, -3e5], solids.ball(1)[1]),
    "so far that it rounds to a point": (solids.ell()[0] / 100 + 1e7 + 0.3, solids.ell()[1]),
    "flat and far": (solids.flat_ell()[0] @ solids.turn(1) + 1e4, solids.flat_ell()[1]),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_mesh_gets_volumes_that_hold_it_closely(name):
    mesh = node(AWKWARD[name])
    model = measured(mesh)
    assert_all_hold(model, [mesh])
    size, grain = np.ptp(mesh.vertices, axis=0).max(), np.spacing(np.float32(np.abs(mesh.vertices).max()))
    assert np.ptp(model.hull.vertices, axis=0).max() <= (1.02 * size + 100 * grain if size else 1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_every_volume_holds_a_random_scene(seed):
    rng = np.random.default_rng(seed)
    meshes = []
    for _ in range(2):
        solid = solids.blocks(np.append(rng.random(11) < 0.6, True).reshape(3, 2, 2))
        linear = rng.normal(size=(3, 3)) * rng.choice([1, 1, 1, 1e-3, 0], 3)
        meshes.append(node(solid, matrix(linear, rng.normal(size=3) * rng.choice([0, 10, 1e4]))))
    assert_all_hold(measured(*meshes, max_hull_vertices=int(rng.choice([8, 16, 64]))), meshes)


def test_a_hull_that_does_not_hold_the_mesh_is_never_written():
    vertices, _ = solids.box()
    with pytest.raises(AssetError, match="a hull does not hold") as caught:
        verified.hull(vertices * 0.999, 64, [vertices])
    assert caught.value.code == Code.UNVERIFIED


@pytest.mark.parametrize("name", ["min_sphere", "capsule"])
def test_a_volume_beyond_32_bits_is_refused(name):
    with pytest.raises(AssetError, match="does not hold"), np.errstate(invalid="ignore"):
        measured(node(solids.box(), matrix(np.eye(3) * 3e38)), wanted=(name,))


def test_a_transform_beyond_32_bits_is_refused():
    vertices, triangles = solids.box()
    with pytest.raises(AssetError, match="a local box"):
        measured(node((vertices * 1e-40, triangles), matrix(np.eye(3) * 1e40)), wanted=("local_box",))


IMPORTED = """
import sys
from assetproc.kinds.model.measure import measure_model
from assetproc.settings.model import ModelSettings
from assetproc.files.sources import Sources
for volumes in ((), ("min_sphere", "capsule", "local_box"), ("hull",)):
    measure_model(Sources("ell.obj"), ModelSettings(volumes=volumes))
    print([name for name in ("scipy", "trimesh") if name in sys.modules])
"""


def test_a_build_imports_scipy_and_trimesh_only_if_it_needs_them(game):
    write_obj(game, "ell.obj", solids.ell())
    done = subprocess.run([sys.executable, "-c", IMPORTED], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["[]", "[]", "['scipy']"]
