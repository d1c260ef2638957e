import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from assetproc.geometry.volumes.boxes import enclosing_box
from assetproc.geometry.volumes.orientation import box_axes
from assetproc.geometry.volumes.polytope import hull_vertices
from tests.geometry.volumes import solids
from tests.geometry.volumes.judges import in_box

MARGIN = 1 + 1e-4  # ours leaves room for 32-bit arithmetic, and the boxes that it is compared with do not


def obb(points):
    return enclosing_box(box_axes(hull_vertices(points)), [points])


def volume(points):
    return 8 * obb(points).half_extents.prod()


@pytest.mark.parametrize("noise", [0, 1e-16, 1e-12])
def test_a_cube_gets_the_plain_box(noise):
    points = solids.box((1, 2, 3), (3, 4, 5))[0] * (1 + noise * np.random.default_rng(0).normal(size=(8, 3)))
    assert [field.tolist() for field in obb(points)] == [[2, 3, 4], [1, 1, 1], [0, 0, 0, 1]]


def test_a_turned_box_is_found_again_by_the_least_rotation():
    turn = Rotation.from_euler("y", 110, degrees=True)
    center, half_extents, rotation = obb(turn.apply(solids.box((-1, -2, -3), (1, 2, 3))[0]) + np.array([5, 0, 0]))
    assert center.tolist() == [5, 0, 0]
    assert half_extents == pytest.approx([3, 2, 1], rel=1e-5)
    assert rotation == pytest.approx(Rotation.from_euler("y", 20, degrees=True).as_quat(), abs=1e-7)


@pytest.mark.parametrize("seed", range(4))
def test_a_regular_tetrahedron_gets_the_cube_that_lies_on_none_of_its_faces(seed):
    points = np.array([[0, 0, 0], [1, 1, 0], [1, 0, 1], [0, 1, 1]]) @ solids.turn(seed)
    assert volume(points) == pytest.approx(1, rel=2e-5)


def test_a_turned_floor_gets_its_own_rectangle_and_no_height():
    points = Rotation.from_euler("y", 30, degrees=True).apply([[0, 0, 0], [4, 0, 0], [4, 0, 2], [0, 0, 2]])
    half_extents = obb(points).half_extents
    assert half_extents == pytest.approx([2, 0, 1], rel=1e-5)


@pytest.mark.parametrize("seed", range(40))
def test_it_holds_its_points_and_is_no_larger_than_any_other_box(seed):
    points = solids.random_points(seed)
    assert in_box(*obb(points), points).all()
    turns = Rotation.from_quat(np.random.default_rng(seed).normal(size=(500, 4))).as_matrix()
    assert volume(points) <= np.ptp(turns @ points.T, axis=2).prod(axis=1).min()
    assert volume(points) <= trimesh.bounds.oriented_bounds(points)[1].prod() * MARGIN
    assert volume(points) <= np.ptp(points, axis=0).prod() * (1 + 1e-6)


@pytest.mark.parametrize("solid", [solids.ball(4), solids.cylinder(sections=400)], ids=["ball", "cylinder"])
def test_a_dense_round_hull_is_no_larger_than_trimeshs(solid):
    points = solid[0] @ solids.turn(3)
    assert volume(points) <= trimesh.bounds.oriented_bounds(points)[1].prod() * MARGIN
