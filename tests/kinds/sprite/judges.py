"""The promises, judged by shapely and the real Box2D."""

import numpy as np
import pyb2d3
import shapely


def as_read(ring, frame):
    """As a game has it, in 32 bits, and moved back to the frame's top-left."""
    return np.float32(ring).astype(float) + np.float32(frame.origin).astype(float)


def solid_shape(mask):
    y, x = np.nonzero(np.diff(np.pad(mask, ((0, 0), (1, 1))), axis=1))
    return shapely.union_all(shapely.box(x[::2], y[::2], x[1::2], y[::2] + 1))


def union_of(frame):
    return shapely.union_all([shapely.Polygon(as_read(ring, frame)) for ring in frame.polygons])


def assert_promises(frame, art, pixels_per_meter=32, max_vertices=8):
    union = union_of(frame)
    assert art.difference(union).area < 1e-9
    for ring in frame.polygons:
        polygon = shapely.Polygon(ring)
        assert polygon.exterior.is_ccw  # with y up; so clockwise on screen
        assert ring[0] == min(ring, key=lambda point: point[::-1])
        assert len(polygon.convex_hull.exterior.coords) == len(ring) + 1
        assert len(ring) <= (max_vertices or len(ring))
        if 0 < max_vertices <= 8:
            assert pyb2d3.compute_hull(np.float32(ring) / np.float32(pixels_per_meter)).count == len(ring)
    left, top, right, bottom = art.bounds
    if min(right - left, bottom - top) > 0.0205 * pixels_per_meter:
        assert np.allclose(union.bounds, art.bounds, rtol=0, atol=1e-3)
    assert np.isclose(frame.area, union.area, rtol=1e-6)
    assert np.allclose(as_read(frame.centroid, frame), union.centroid.coords[0], atol=1e-3)
    reach = np.hypot(*(shapely.get_coordinates(art) - as_read(frame.circle.center, frame)).T).max()
    assert reach <= frame.circle.radius


def random_mask(random, largest=48):
    """Blobs, thin strokes and specks: the last two are what Box2D's rule bites on."""
    height, width = random.integers(1, largest, 2)
    y, x = np.indices((height, width))
    mask = random.random((height, width)) < random.choice([0, 0, 0.01, 0.3])
    for _ in range(random.integers(1, 4)):
        angle, dx, dy = random.uniform(0, np.pi), x - random.uniform(0, width), y - random.uniform(0, height)
        along, across = dx * np.cos(angle) + dy * np.sin(angle), dy * np.cos(angle) - dx * np.sin(angle)
        mask |= np.hypot(along / random.uniform(1, largest / 2), across / random.choice([0.6, 2, largest / 5])) < 1
    mask[random.integers(height), random.integers(width)] = True
    return mask
