import numpy as np
import pytest
from scipy.spatial import ConvexHull

from assetproc.geometry.volumes.hulls import enclosing_hull, outer_vertices
from assetproc.geometry.volumes.polytope import ExactHull
from tests.geometry.volumes import solids
from tests.geometry.volumes.judges import assert_convex_solid, hull_volume, in_hull


def hull(points, limit=64):
    found = enclosing_hull(outer_vertices(ExactHull(points), limit), limit)
    assert len(found.vertices) <= limit
    assert_convex_solid(*found)
    assert in_hull(*found, points).all()
    return found


def test_a_plain_box_is_its_own_hull():
    vertices, triangles = hull(solids.subdivided(solids.box((0, 0, 0), (1, 2, 3)), 2)[0])
    assert vertices.tolist() == [[x, y, z] for x in (0, 1) for y in (0, 2) for z in (0, 3)]
    assert len(triangles) == 12


@pytest.mark.parametrize("seed", range(4))
def test_rounding_in_the_faces_of_a_turned_box_adds_no_vertices(seed):
    found = hull(solids.turned(solids.subdivided(solids.box(), 4), seed)[0])
    assert len(found.vertices) == 8
    assert hull_volume(*found) == pytest.approx(8, rel=1e-4)


@pytest.mark.parametrize("limit", [8, 9, 20, 64])
@pytest.mark.parametrize("seed", range(12))
def test_it_is_a_convex_solid_around_its_points_and_exact_where_the_limit_allows(seed, limit):
    points = solids.random_points(seed)
    exact = ConvexHull(points)
    growth = hull_volume(*hull(points, limit)) / exact.volume
    assert growth < (1.001 if len(exact.vertices) <= limit else 2)


@pytest.mark.parametrize(("limit", "growth"), [(8, 1.92), (24, 1.35), (64, 1.1), (1000, 1.001)])
def test_a_ball_costs_less_volume_the_more_vertices_it_may_have(limit, growth):
    points = solids.ball()[0]
    assert hull_volume(*hull(points, limit)) < growth * ConvexHull(points).volume


def test_a_barrel_keeps_standing_on_its_base():
    heights = hull(solids.cylinder(sections=200)[0], 32).vertices[:, 2]
    assert np.abs(heights).max() == pytest.approx(1, abs=1e-4)


def test_a_flat_mesh_gets_a_thousandth_of_its_length_as_thickness():
    vertices, _ = hull(np.array([[0.0, 0, 0], [4, 0, 0], [4, 0, 2], [0, 0, 2]]))
    assert vertices == pytest.approx(np.array([[x, y, z] for x in (0, 4) for y in (-0.002, 0.002) for z in (0, 2)]))


@pytest.mark.parametrize(("limit", "growth"), [(16, 1.35), (32, 1.1)])
@pytest.mark.parametrize("height", [0, 0.02])
@pytest.mark.parametrize("seed", range(6))
def test_a_tilted_coin_stays_thin(seed, height, limit, growth):
    found = hull(solids.turned(solids.cylinder(height=height), seed)[0], limit)
    assert hull_volume(*found) < growth * np.pi * (height or 0.002)


@pytest.mark.parametrize("seed", range(8))
def test_a_thin_hull_is_convex_to_the_last_bit(seed):
    assert len(hull(solids.random_points(4 * seed) * [1e-6, 1e3, 1e-3]).vertices) == 8


def test_a_needle_is_not_made_longer_to_be_safe():
    points = solids.random_points(4) * [1, 1.5e-5, 1.5e-5] @ solids.turn(0)
    assert np.ptp(hull(points).vertices, axis=0) == pytest.approx(np.ptp(points, axis=0), abs=0.02)
