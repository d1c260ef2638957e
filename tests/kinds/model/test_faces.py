import numpy as np
import pytest

from assetproc.formats.meshes.faces import compacted, fan_triangles, strip_triangles


def test_fans_pass_over_points_and_lines():
    triangles = fan_triangles(np.arange(10), np.array([1, 4, 0, 2, 3]))
    assert triangles.tolist() == [[1, 2, 3], [1, 3, 4], [7, 8, 9]]


def test_the_triangles_of_a_strip_all_face_one_way():
    triangles = strip_triangles(np.arange(9), np.array([5, 4]))
    assert triangles.tolist() == [[0, 1, 2], [1, 3, 2], [2, 3, 4], [5, 6, 7], [6, 8, 7]]


@pytest.mark.parametrize(("low", "high", "count"), [(0, 5, 50), (100, 105, 50), (7, 200, 30), (0, 255, 2)])
def test_compacting_keeps_the_triangles_and_only_their_vertices(low, high, count):
    random = np.random.default_rng(2)
    vertices = random.normal(size=(256, 3))
    triangles = random.integers(low, high, (count, 3), np.uint8, endpoint=True)
    kept, renumbered = compacted(vertices, triangles)
    assert (kept[renumbered] == vertices[triangles]).all()
    assert len(kept) == len(set(triangles.ravel()))
