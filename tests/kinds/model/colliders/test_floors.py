"""Under "static", a character stands where the art is, and can go through its openings."""

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from tests.geometry.volumes import solids
from tests.kinds.model.colliders.building import built, is_inside, kinds, placement


def tops(model):
    return sorted(round(each.center[1] + each.half_extents[1], 5) for each in model.colliders)


def without(solid, is_dropped):
    """Drop the triangles for whose centre `is_dropped(x, y, z)` is true."""
    return solid[0], solid[1][~is_dropped(*solid[0][solid[1]].mean(axis=1).T)]


def test_a_pavement_does_not_raise_its_road(game):
    model, _ = built(game, "static", ("Road", solids.road()))
    assert (kinds(model), model.collider_gap) == (["box"] * 2, 0)
    assert is_inside(model, [(5, 0.001, 4), (5, -0.001, 4), (5, 0.149, 9)]).tolist() == [False, True, True]


@pytest.mark.parametrize(("rise", "run"), [(0.5, 0.5), (0.15, 0.3), (0.25, 0.15), (0.05, 2)])
@pytest.mark.parametrize("kind", ["skin", "columns", "no underside"])
def test_each_step_gets_an_exact_box(game, rise, run, kind):
    stairs = solids.stairs(4, rise, run)
    if kind == "columns":
        stairs = solids.together(*(solids.box((0, 0, n * run), (2, n * rise + rise, n * run + run)) for n in range(4)))
    model, _ = built(game, "static", ("Stairs", without(stairs, lambda x, y, z: (y == 0) & (kind == "no underside"))))
    assert (kinds(model), model.collider_gap) == (["box"] * 4, 0)
    assert tops(model) == pytest.approx([rise, 2 * rise, 3 * rise, 4 * rise])


def test_a_deck_is_not_raised_to_its_studs(game):
    studs = [solids.box((x, 0.5, z), (x + 0.1, 0.55, z + 0.1)) for x in (0.1, 1.8) for z in (0.1, 1.8)]
    model, _ = built(game, "static", ("Platform", solids.together(solids.box((0, 0, 0), (2, 0.5, 2)), *studs)))
    assert tops(model) == [0.5, 0.55, 0.55, 0.55, 0.55]


def test_cracks_that_a_foot_rolls_over_are_filled(game):
    planks = [solids.box((x, 0, 0), (x + 0.22, 0.1, 4)) for x in np.arange(0, 4, 0.25)]
    assert tops(built(game, "static", ("Deck", solids.together(*planks)))[0]) == [0.1]


def test_a_round_platform_has_no_corners_to_stand_on(game):
    vertices, triangles = solids.cylinder(0.45, 3, 48)
    model, _ = built(game, "static", ("Post", (vertices[:, [1, 2, 0]], triangles)))
    assert not is_inside(model, [(0.4, 1.49, 0.4)]).any()


def test_an_exact_hull_beats_a_loose_box(game):
    vertices, triangles = solids.box((0, 0, 0), (4, 3, 1))
    vertices[(vertices[:, 1] == 0) & (vertices[:, 2] == 1), 2] = 0.9
    model, _ = built(game, "static", ("Wall", (vertices, triangles)))
    assert (kinds(model), model.collider_gap) == (["hull"], 0)


BOX = solids.box((0, 0, 0), (6, 3, 6))
MANSION = solids.subdivided(solids.box((0, 0, 0), (32, 16, 32)), 4)
OPEN = {
    "a doorway": solids.house(),
    "a doorway and no floor": solids.house(has_floor=False),
    "doubled triangles": solids.together(solids.house(), solids.house()),
    "a small hole in a large wall": without(MANSION, lambda x, y, z: (z == 0) & (x > 8) & (x < 10) & (y < 2)),
    "a missing side": without(BOX, lambda x, y, z: z == 0),
    "a tunnel": without(BOX, lambda x, y, z: (z == 0) | (z == 6)),
    "no roof": without(BOX, lambda x, y, z: y == 3),
}


@pytest.mark.parametrize("name", OPEN)
def test_a_building_with_no_inner_faces_can_be_entered(game, name):
    for turn in np.eye(3), Rotation.from_euler("y", 30, degrees=True).as_matrix():
        assert kinds(built(game, "static", ("House", OPEN[name], placement(turn)))[0]) == ["mesh"]


def test_a_block_with_no_underside_is_still_a_box(game):
    assert kinds(built(game, "static", ("Block", without(BOX, lambda x, y, z: y == 0)))[0]) == ["box"]


@pytest.mark.parametrize("others", [0, 5])
def test_a_wall_that_is_laid_down_is_judged_as_a_floor(game, others):
    wall = solids.together(solids.box((0, 0, 0), (4, 3, 0.3)), solids.box((1, 1, 0.3), (2, 2, 0.4)))
    turns = Rotation.from_euler("x", [[0], [-90], *([10 * n + 5] for n in range(others))], degrees=True).as_matrix()
    model, _ = built(game, "static", *((str(n), wall, placement(turn, (9 * n, 0, 0))) for n, turn in enumerate(turns)))
    assert not is_inside(model, [(12, 0.33, -0.5)]).any()
    assert [each.node for each in model.colliders].count("0") == (2 if others else 1)


@pytest.mark.parametrize("seed", range(12))
def test_the_floors_of_random_terraces_are_where_the_art_is(game, seed):
    """Blocks of random heights, each wide enough to stand on, as one shell each and with or without a slope."""
    random = np.random.default_rng(seed)
    heights = 0.3 + random.choice([0, 0.01, 0.04, 0.15, 0.5], (random.integers(1, 4), 2))
    cells = np.argwhere(heights)
    vertices, triangles = solids.together(
        *(solids.box((x, 0, z), (x + 1.01, heights[x, z], z + 1.01)) for x, z in cells)
    )
    tilt = Rotation.from_euler("xy", [seed % 3 * 15, random.uniform(0, 360)], degrees=True).as_matrix()
    model, _ = built(game, "static", ("Terraces", (vertices, triangles), placement(tilt)))
    assert "mesh" not in kinds(model)
    for (x, z), offsets in zip(cells, random.uniform(0.15, 0.85, (len(cells), 50, 2)), strict=True):
        floor = np.insert(offsets + np.array([x, z]), 1, heights[x, z], axis=1) @ tilt.T
        rise = 0.1 * min(0.2, 0.06 * trimesh.Trimesh(vertices @ tilt.T, triangles).scale)
        assert is_inside(model, floor, 1e-5).all() and not is_inside(model, floor + np.array([0, rise, 0])).any()
