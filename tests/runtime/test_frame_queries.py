"""Points, rectangles, circles and rays against one frame, with exact answers."""

import math

import pygame
import pytest

import assetproc
from assetproc import Box2, Circle, Placement
from tests.runtime.levels import level_of, shape
from tests.runtime.runtimes import At
from tests.runtime.samples import rectangle
from tests.runtime.test_frames import BALL, CUP, PILL, SQUARE


@pytest.mark.parametrize(
    ("polygons", "at", "point", "inside"),
    [
        (CUP, At(100, 0), (92, 0), True),
        (CUP, At(100, 0), (100, 0), False),
        (CUP, At(100, 0), (110, 10), True),
        (CUP, At(mirror_y=True), (0, -8), True),
        (BALL, At(), (3, 4), True),
        (BALL, At(), (4, 4), False),
        (PILL, At(rotation=math.pi / 2), (7.5, 0), True),
        (SQUARE, At(scale_x=0), (0, 0), False),
        ([[], [(0, 0)]], At(), (0, 0), False),
    ],
)
def test_a_point_is_inside_or_on_the_edge(runtime, polygons, at, point, inside):
    assert runtime.collide_point(polygons, at, point) is inside


def test_a_rectangle_or_a_circle_is_pushed_out_of_the_whole_frame(runtime):
    assert runtime.collide_rect(CUP, At(), (-6, -2, 12, 8)) is None
    assert runtime.collide_rect(CUP, At(), (3, 4, 4, 4)) == [-1, -2]
    assert runtime.collide_rect(BALL, At(), (1.5, 2, 4, 4)) == pytest.approx([1.5, 2])
    assert runtime.collide_circle(CUP, At(), (5, 4), 3) == [-2, -1]
    assert runtime.collide_circle(SQUARE, At(), (7, 8), 5) is None


def test_a_world_in_metres_keeps_a_small_overlap(runtime):
    scale = 1 / 1024
    at = At(0, 0, 0, scale, scale)
    assert runtime.collide_rect(SQUARE, at, (3.5 * scale, -1, 1, 2)) == [0.5 * scale, 0]
    assert not runtime.collide_point(SQUARE, at, (4.5 * scale, 0))


@pytest.mark.parametrize(
    ("polygons", "at", "ray", "hit"),
    [
        (CUP, At(), [(0, -20), (0, 2)], (26, [0, 6], [0, -1])),
        (CUP, At(), [(0, -20), (0, 2), 25], None),
        (CUP, At(scale_x=2, mirror_x=True), [(0, 0), (1, 0)], (12, [12, 0], [-1, 0])),
        (CUP, At(), [(8, 0), (1, 0)], (0, [8, 0], [-1, 0])),
        (BALL, At(10, 0), [(0, 3), (1, 0)], (6, [6, 3], [-0.8, 0.6])),
        (BALL, At(), [(5, 0), (1, 0)], None),
        (PILL, At(), [(9, 5), (-1, 0)], (7, [2, 5], [1, 0])),
        (SQUARE, At(scale_y=0), [(0, -9), (0, 1)], None),
        ([[], [(0, 0)]], At(), [(0, -9), (0, 1)], None),
    ],
)
def test_a_ray_gives_the_distance_the_point_and_the_normal(runtime, polygons, at, ray, hit):
    expected = hit and dict(
        zip(["distance", "point", "normal", "shape"], map(pytest.approx, (*hit, None)), strict=True)
    )
    assert runtime.raycast_frame(polygons, at, *ray) == expected


RECTS = [
    pygame.Rect(3, -2, 6, 4),
    (3, -2, 6, 4),
    [3.0, -2.0, 6.0, 4.0],
    ((3, -2), (6, 4)),
    (pygame.Vector2(3, -2), pygame.Vector2(6, 4)),
    Box2((3, -2), (9, 2)),
    *([pygame.FRect(3, -2, 6, 4)] if hasattr(pygame, "FRect") else []),  # Only pygame-ce has FRect.
]


@pytest.mark.parametrize("rect", RECTS, ids=str)
def test_python_takes_any_kind_of_rectangle(rect):
    square, here = shape("square", rectangle(-4, -4, 4, 4)), Placement((0, 0))
    index = assetproc.LevelIndex(level_of(square).levels[0].layers[0])
    assert assetproc.collide_rect(square, here, rect) == assetproc.collide_level(index, rect) == (1, 0)
    assert assetproc.collide_frames(rect, None, square, here) == (1, 0)
    assert assetproc.collide_frames(square, here, rect, Placement((-1, 0))) == (-2, 0)
    assert assetproc.collide_frames(rect, None, Circle((10, 0), 2), None) == (-1, 0)
    assert assetproc.overlap_level(index, rect) == assetproc.overlap_level(index, pygame.Vector2(1, 1)) == [square]


@pytest.mark.parametrize("body", [None, (1, 2), (1, 2, 3), "hero", ((1, 2), (3,))], ids=str)
def test_python_names_a_body_that_is_no_rectangle(body):
    with pytest.raises(TypeError, match=r"^expected a shape or a rectangle \(x, y, width, height\), not "):
        assetproc.collide_frames(body, None, (0, 0, 1, 1), None)
