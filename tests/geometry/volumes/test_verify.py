"""Each validator accepts a volume that is right, and refuses one that is wrong by a hair."""

import numpy as np
import pytest

from assetproc.geometry.volumes import verify
from tests.geometry.volumes import solids

VERTICES, TRIANGLES = solids.box()
ZERO, IDENTITY = np.zeros(3), np.array([0.0, 0, 0, 1])
HAIR = 1e-6


@pytest.mark.parametrize("size", [1, 2.0**-100, 2.0**100])
def test_a_point_just_outside_fails_at_any_size(size):
    up = np.array([0, size, 0.0])
    for contains in (
        lambda cloud: verify.sphere_contains(ZERO, size, cloud),
        lambda cloud: verify.capsule_contains(-up, up, size, cloud),
        lambda cloud: verify.box_contains(ZERO, np.full(3, size, float), IDENTITY, cloud),
        lambda cloud: verify.hull_contains(VERTICES * size, TRIANGLES, cloud),
    ):
        edge = np.array([[size, 0, 0.0]])
        assert contains([edge, -edge])
        assert not contains([edge, -edge * (1 + HAIR)])


def test_a_capsule_ends_in_half_balls():
    up = np.array([0, 1.0, 0])
    assert verify.capsule_contains(-up, up, 1, [np.array([[0, 2.0, 0]])])
    assert not verify.capsule_contains(-up, up, 1, [np.array([[0.5, 2, 0]])])


def test_a_box_turns_the_way_its_quaternion_says():
    eighth = np.array([0, 0, np.sin(np.pi / 8), np.cos(np.pi / 8)])
    rod = ZERO, np.array([2, 0.1, 0.1]), eighth
    assert verify.box_contains(*rod, [np.array([[1.0, 1, 0]])])
    assert not verify.box_contains(*rod, [np.array([[1.0, -1, 0]])])


def test_numbers_that_cannot_be_written_fail():
    assert not verify.sphere_contains(ZERO, np.inf, [VERTICES])
    assert not verify.box_contains(ZERO, np.full(3, np.inf), IDENTITY, [VERTICES])
    assert not verify.box_contains(ZERO, np.full(3, 9.0), IDENTITY * 2, [VERTICES])


def test_a_hull_must_be_closed_outward_and_convex():
    assert verify.is_convex_solid(VERTICES, TRIANGLES)
    assert not verify.is_convex_solid(VERTICES, TRIANGLES[1:])
    assert not verify.is_convex_solid(VERTICES, TRIANGLES[:, ::-1])
    assert not verify.is_convex_solid(VERTICES, np.vstack([TRIANGLES[0, ::-1], TRIANGLES[1:]]))
    assert not verify.is_convex_solid(VERTICES * [1, 1, 0], TRIANGLES)
    assert not verify.is_convex_solid(np.vstack([VERTICES[0] * (1 - HAIR), VERTICES[1:]]), TRIANGLES)


def test_pieces_must_add_up_to_every_triangle():
    whole = np.array([[[0.0, 0, 0], [2, 0, 0], [0, 2, 0]], [[5, 5, 5], [5, 5, 5], [6, 5, 5]]])
    pieces = np.array([[[0, 0, 0], [1, 0, 0], [0, 2, 0]], [[1, 0, 0], [2, 0, 0], [0, 2, 0]], whole[1]])
    assert verify.pieces_cover(whole, pieces, np.array([0, 0, 1]))
    assert not verify.pieces_cover(whole, pieces[1:], np.array([0, 1]))
    assert not verify.pieces_cover(whole, pieces[:2], np.array([0, 0]))


def test_a_mesh_is_clean_only_without_repeats_and_with_area_in_32_bits():
    vertices, triangles = solids.box()
    assert verify.is_clean_mesh(vertices, triangles)
    assert not verify.is_clean_mesh(np.vstack([vertices, vertices[:1] + 1e-9]), triangles)
    assert not verify.is_clean_mesh(vertices, np.vstack([triangles, triangles[:1, ::-1]]))
    assert not verify.is_clean_mesh(np.array([[0, 1, 0], [1, 1 + 1e-9, 0], [2, 1, 0]]), np.array([[0, 1, 2]]))
