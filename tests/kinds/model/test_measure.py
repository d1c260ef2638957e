"""The record: its boxes and spheres, their rounding, and the check of them."""

import itertools

import numpy as np
import pytest

from assetproc.diagnostics import AssetError
from assetproc.files.sources import Sources
from assetproc.kinds.model.bounds import verify_bounds
from assetproc.kinds.model.measure import measure_model
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import Box3, Geometry, Model, Sphere
from tests.kinds.model.files import Gltf, gltf_triangle
from tests.kinds.model.measuring import boxes, measure, refusal, write


def test_the_whole_record(tmp_path):
    gltf = Gltf()
    gltf.add("materials", name="Wood")
    mesh = gltf.mesh(gltf.primitive([[-1, 0, -1], [1, 2, 1], [1, 0, 0]], material=0))
    gltf.node(name="Crate", children=[gltf.node(name="Lid", mesh=mesh)])
    bounds = {"box": Box3((-1, 0, -1), (1, 2, 1)), "sphere": Sphere((0, 1, 0), 1.7320516)}
    lid = Geometry(node="Lid", path=["Crate", "Lid"], material="Wood", triangles=1, **bounds)
    assert measure(tmp_path / "Crate.GLB", gltf.glb()) == Model(
        assetproc=1, source="Crate.GLB", pose="posed", triangles=1, geometries=[lid], **bounds
    )


def test_the_whole_box_joins_the_geometries(tmp_path):
    gltf = gltf_triangle()
    gltf.node(mesh=0, translation=[-5, 1, 0])
    model = measure(tmp_path / "two.glb", gltf.glb())
    assert (model.box, model.sphere.center, model.triangles) == (Box3((-5, 0, 0), (1, 3, 3)), (-2, 1.5, 1.5), 2)


def test_a_mesh_of_many_blocks_is_measured_to_its_last_vertex(tmp_path):
    vertices = np.zeros((30_000, 3))
    vertices[[0, 8191, 8192, -1]] = [[-1, 0, 0], [0, -2, 0], [0, 3, 0], [0, 0, 4]]
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(gltf.primitive(vertices)))
    assert boxes(measure(tmp_path / "large.glb", gltf.glb())) == [(-1, -2, 0, 0, 3, 4)]


def test_spheres_hold_their_corners_in_32_bit_arithmetic_and_are_no_larger_than_needed(tmp_path):
    random = np.random.default_rng(1)
    gltf = Gltf()
    for _ in range(300):
        size, distance = 10 ** random.uniform(-4, 6, 2)
        gltf.node(mesh=gltf.mesh(gltf.primitive(random.normal(size=3) * distance + random.normal(size=(3, 3)) * size)))
    for geometry in measure(tmp_path / "scattered.glb", gltf.glb()).geometries:
        corners = np.array(list(itertools.product(*zip(geometry.box.min, geometry.box.max, strict=True))), "f4")
        x, y, z = (corners - np.array(geometry.sphere.center, "f4")).T
        reach = np.sqrt(x * x + y * y + z * z).max()
        assert reach <= np.float32(geometry.sphere.radius) <= reach * (1 + 1e-6)


@pytest.mark.parametrize("size", [0, 1e-45, 3e-44, 1e-25, 1e30])
def test_extreme_sizes_are_measured(tmp_path, size):
    model = measure(tmp_path / "odd.obj", f"v 0 0 0\nv {size} 0 0\nv 0 {size} {size}\nf 1 2 3\n")
    assert model.box.max == (size, size, size)
    assert model.sphere.radius >= size * 0.866


@pytest.mark.parametrize(
    ("box", "radius"), [(Box3((0, 0, 0), (2, 2, 1.9999999)), 2), (Box3((0, 0, 0), (2, 2, 2)), 1.73205)]
)
def test_bounds_that_fall_short_fail_verification(box, radius):
    with pytest.raises(AssetError) as caught:
        verify_bounds([box], [Sphere((1, 1, 1), radius)], np.array([[[0, 0, 0], [2, 2, 2]]], "f4"))
    assert caught.value.code == "unverified"


@pytest.mark.parametrize("number", ["nan", "-inf", "1e39", "1.#QNAN0", "-1.#IND00", "-nan(ind)"])
def test_a_vertex_that_is_not_finite_is_refused_only_if_a_triangle_uses_it(tmp_path, number):
    vertices = f"o Wing\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 {number}\n"
    assert refusal(tmp_path / "a.obj", vertices + "f 1 2 4").startswith("non-finite: a vertex of node 'Wing' is NaN")
    assert boxes(measure(tmp_path / "a.obj", vertices + "f 1 2 3")) == [(0, 0, 0, 1, 1, 0)]


def test_a_transform_that_is_not_finite_is_refused(tmp_path):
    assert refusal(tmp_path / "a.glb", gltf_triangle(scale=[1, float("nan"), 1]).glb()).startswith("non-finite")


def test_a_model_of_no_triangles_is_a_warning(tmp_path):
    path = write(tmp_path / "wire.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n")
    model, (warning,) = measure_model(Sources(str(path)), ModelSettings(volumes=("obb",)))
    assert (model.box, model.sphere, model.obb, model.triangles, model.geometries) == (None, None, None, 0, [])
    assert (warning.severity, warning.code) == ("warning", "empty")
    assert warning.message.startswith("the model has no triangles")


def test_globs_that_match_nothing_are_named_in_the_warning(tmp_path):
    path = write(tmp_path / "tank.glb", gltf_triangle(name="Turret").glb())
    _, (warning,) = measure_model(Sources(str(path)), ModelSettings(nodes=("UCX_*",)))
    assert warning.code == "empty"
    assert warning.message == """model.nodes = ["UCX_*"] matches no node with triangles; choose among 'Turret'"""
