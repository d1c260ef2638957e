import numpy as np
import pytest
from scipy.optimize import nnls

from assetproc.geometry.volumes.spheres import min_sphere
from tests.geometry.volumes import solids
from tests.geometry.volumes.judges import in_sphere


@pytest.mark.parametrize(
    ("points", "center", "radius"),
    [
        (solids.box()[0], [0, 0, 0], 3**0.5),
        ([[0, 0, 0], [4, 0, 0], [2, 1, 0]], [2, 0, 0], 2),  # blunt, so its circumcircle is larger
        ([[-3, 0, 1], [3, 0, 1], [0, 9, 1]], [0, 4, 1], 5),
        ([[0, 0, 0], [1, 2, 2], [2, 4, 4]], [1, 2, 2], 3),
        ([[5, 6, 7], [5, 6, 7]], [5, 6, 7], 0),
        (solids.cylinder(3, 8)[0], [0, 0, 0], 5),
    ],
)
def test_known_spheres(points, center, radius):
    found = min_sphere([np.array(points, float)])
    assert found.center.tolist() == center
    assert found.radius == pytest.approx(radius, rel=1e-6)


@pytest.mark.parametrize("seed", range(40))
def test_it_holds_its_points_and_no_smaller_one_could(seed):
    points = solids.random_points(seed)
    center, radius = min_sphere(np.array_split(points, 3))
    assert in_sphere(center, radius, points).all()
    # A sphere is the smallest exactly when its centre is an average of points that touch it.
    touching = points[np.linalg.norm(points - center, axis=1) > radius * (1 - 2e-6)]
    assert nnls(np.vstack([touching.T, np.ones(len(touching))]), [*center, 1])[1] < 1e-5
