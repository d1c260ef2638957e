import numpy as np
import pytest
import trimesh

from assetproc.geometry.volumes.capsules import capsule_segment, enclosing_capsule
from assetproc.geometry.volumes.spheres import min_sphere
from tests.geometry.volumes import solids
from tests.geometry.volumes.judges import in_capsule


def capsule(points):
    return enclosing_capsule(capsule_segment([points]), [points])


def volume(radius, length=0):
    return np.pi * radius**2 * (length + 4 / 3 * radius)


@pytest.mark.parametrize("seed", range(6))
def test_a_turned_capsule_is_found_again(seed):
    points = trimesh.creation.capsule(height=4, radius=0.5).vertices @ solids.turn(seed)
    a, b, radius = capsule(points)
    assert volume(radius, np.linalg.norm(b - a)) == pytest.approx(volume(0.5, 4), rel=0.02)


def test_a_figure_that_leans_a_little_gets_an_upright_capsule():
    points = solids.box((-0.3, 0, -0.2), (0.3, 2, 0.2))[0]
    points[:, 0] += points[:, 1] * 0.002
    a, b, _ = capsule(points)
    assert (a[0], a[2]) == (b[0], b[2])
    assert 0 < a[1] < 0.4 and 1.6 < b[1] < 2


def test_a_ball_gets_a_capsule_of_no_length():
    a, b, radius = capsule(solids.ball()[0])
    assert a.tolist() == b.tolist() == [0, 0, 0]
    assert radius == pytest.approx(1, rel=1e-6)


def test_a_line_is_its_own_capsule():
    a, b, radius = capsule(np.outer([0, 1, 3], [1.0, 2, 2]))
    assert np.array([a, b]) == pytest.approx(np.array([[0, 0, 0], [3, 6, 6]]), abs=1e-4)
    assert radius < 1e-4


@pytest.mark.parametrize("seed", range(30))
def test_it_holds_its_points_and_is_no_larger_than_their_sphere(seed):
    points = solids.random_points(seed)
    a, b, radius = capsule(points)
    assert in_capsule(a, b, radius, points).all()
    assert volume(radius, np.linalg.norm(b - a)) <= volume(min_sphere([points]).radius) * (1 + 1e-6)
