import numpy as np
import pytest
from scipy.spatial import ConvexHull

from assetproc.geometry.volumes.hulls import enclosing_hull, outer_vertices
from assetproc.geometry.volumes.parts import auto_tolerance, solid_parts
from assetproc.geometry.volumes.polytope import ExactHull
from tests.geometry.volumes import solids
from tests.geometry.volumes.judges import hull_volume, in_parts, on_surface


def parts(solid, limit=8):
    found = [
        enclosing_hull(outer_vertices(ExactHull(part.hull_vertices), 64), 64)
        for part in solid_parts(*solid, auto_tolerance(solid[0]), limit)[0]
    ]
    assert len(found) <= limit
    assert in_parts(found, on_surface(*solid)).all()
    return found


def volume(found):
    return sum(hull_volume(*part) for part in found)


def inside_out(solid):
    return solid[0], solid[1][:, ::-1]


def wound_anyhow(solid):
    flipped = np.random.default_rng(0).random((len(solid[1]), 1)) < 0.5
    return solid[0], np.where(flipped, solid[1][:, ::-1], solid[1])


@pytest.mark.parametrize(
    "spoil", [tuple, inside_out, wound_anyhow, lambda solid: solids.turned(solid, 1)], ids=["as", "in", "any", "turned"]
)
@pytest.mark.parametrize(
    ("solid", "count", "expected"),
    [
        pytest.param(solids.box(), 1, 8, id="cube"),
        pytest.param(solids.ell(), 2, 5, id="ell"),
        pytest.param(
            solids.together(solids.box((0, 0, 0), (3, 1, 1)), solids.box((0, 0, 0), (1, 3, 1))), 2, 5, id="lap"
        ),
        pytest.param(solids.doorway(), 3, 4, id="doorway"),
        pytest.param(solids.window(), 4, 11, id="window"),
        pytest.param(solids.crate(), 5, 73, id="crate"),
        pytest.param(solids.table(), 5, 2.375, id="table"),
    ],
)
def test_shapes_made_of_boxes_are_met_exactly_by_the_fewest_parts(solid, count, expected, spoil):
    found = parts(spoil(solid))
    assert len(found) == count
    assert volume(found) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("times", [0, 4])
def test_a_doorway_stays_open_to_its_corners(times):
    opening = solids.subdivided(solids.box((2.001, 0, 0), (2.999, 1.999, 0.25)), 2)[0]
    assert not in_parts(parts(solids.subdivided(solids.doorway(), times)), opening).any()


@pytest.mark.parametrize(("length", "height"), [(500, 3), (12, 9)])
@pytest.mark.parametrize("unit", [0.01, 100])
def test_a_doorway_stays_open_in_a_long_or_tall_wall_in_any_units(length, height, unit):
    blocks = ((0, 0, 0), (4, height, 0.25)), ((5, 0, 0), (length, height, 0.25)), ((4, 2, 0), (5, height, 0.25))
    vertices, triangles = solids.together(*(solids.box(*block) for block in blocks))
    found = parts((vertices * unit, triangles))
    assert len(found) == 3
    assert not in_parts(found, solids.box((4.01, 0, 0), (4.99, 1.99, 0.25))[0] * unit).any()


@pytest.mark.parametrize("solid", [solids.ball(), solids.cylinder()], ids=["ball", "cylinder"])
def test_a_round_convex_mesh_is_one_part(solid):
    assert len(parts(solid)) == 1


def test_a_ball_with_a_shallow_dent_is_one_part():
    vertices, triangles = solids.ball(2)
    vertices[::20] *= 0.96
    assert len(parts((vertices, triangles))) == 1


def test_a_flat_ell_is_two_thin_parts():
    found = parts(solids.flat_ell())
    assert len(found) == 2
    assert not in_parts(found, [[1.1, 0, 1.1]]).any()


def test_an_open_room_that_faces_inward_is_its_floor_and_walls():
    vertices, triangles = inside_out(solids.box((0, 0, 0), (4, 3, 5)))
    found = parts((vertices, triangles[vertices[triangles][:, :, 1].min(axis=1) < 3]))
    assert len(found) == 5
    assert not in_parts(found, solids.box((0.01, 0.01, 0.01), (3.99, 3, 4.99))[0]).any()


def test_more_parts_fit_a_ring_better_and_keep_its_hole():
    ring = solids.torus(24, 8)
    one, four, eight = (parts(ring, limit) for limit in (1, 4, 8))
    assert volume(one) == pytest.approx(ConvexHull(ring[0]).volume, rel=0.05)
    assert volume(eight) < volume(four) < 0.8 * volume(one)
    assert not in_parts(eight, solids.cylinder(radius=1.1)[0]).any()


@pytest.mark.parametrize("seed", range(3))
def test_a_lumpy_solid_is_not_hollowed_out(seed):
    rng = np.random.default_rng(seed)
    vertices, triangles = solids.ball(2)
    vertices *= rng.uniform(0.8, 1.2, (len(vertices), 1))
    inside = on_surface(vertices, triangles) * rng.uniform(0, 1, (len(vertices) + 6 * len(triangles), 1))
    assert in_parts(parts((vertices, triangles), 16), inside).all()


@pytest.mark.parametrize("seed", range(8))
def test_whole_triangles_are_held_in_any_heap_of_them(seed):
    rng = np.random.default_rng(seed)
    corners = rng.normal(size=(25, 1, 3)) * 3 + rng.normal(size=(25, 3, 3)) * rng.choice([0, 0.3, 3], (25, 1, 1))
    assert len(parts((corners.reshape(-1, 3), np.arange(75).reshape(-1, 3)), 2 + seed)) > 1


def test_a_few_separate_triangles_among_thousands_are_held():
    speck = solids.scattered([[9, 9, 9], [9.001, 9, 9], [9, 9.001, 9]])
    assert len(parts(solids.together(solids.subdivided(solids.box(), 5), speck))) == 2
