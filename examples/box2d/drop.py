"""Drops every sprite into a Box2D world, and runs the simulation until they all come to rest."""

import argparse
import sys
from pathlib import Path

import pyb2d3 as b2d

import assetproc

PIXELS_PER_METER = 32  # This must match sprite.pixels_per_meter, or Box2D may alter the polygons.
IN_METERS = assetproc.Placement((0, 0), scale=1 / PIXELS_PER_METER, mirror_y=True)  # In this world, y points up.


def solid_polygons(frame, placement):
    """Return the polygons of the frame's own shape and of its named shapes, leaving out the sensors."""
    shapes = [shape for shape in (frame, *frame.shapes.values()) if not (shape.physics and shape.physics.sensor)]
    return [polygon for shape in shapes for polygon in assetproc.place_polygons(shape, placement)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidecars", type=Path, help="a folder of sidecars")
    records = [assetproc.load(path) for path in sorted(parser.parse_args().sidecars.rglob("*.bounds.json"))]
    frames = [record.frames[0] for record in records if isinstance(record, assetproc.Sprite)]
    frames = [frame for frame in frames if solid_polygons(frame, IN_METERS)]
    if not frames:
        sys.exit("no sprite's sidecar is in that folder; run `assetproc build` on it first")

    world = b2d.World(gravity=(0, -10))
    floor = world.create_static_body(position=(0, -1))
    floor.create_shape(b2d.shape_def(), b2d.box(1000, 1))

    bodies, x = [], 0
    for frame in frames:
        size = 2 * max(frame.size) / PIXELS_PER_METER
        body = world.create_dynamic_body(position=(x + size / 2, size), angular_velocity=1, angular_damping=0.5)
        for polygon in solid_polygons(frame, IN_METERS):
            body.create_shape(b2d.shape_def(density=1), b2d.polygon(points=polygon))
        bodies.append((frame, body))
        x += size

    for _ in range(60 * 60):
        world.step(1 / 60, 4)
        if not any(body.awake for _, body in bodies):
            break
    else:
        sys.exit("still moving after a minute")

    for frame, body in bodies:
        at = assetproc.Placement(body.position, body.angle, 1 / PIXELS_PER_METER, mirror_y=True)
        lowest = min(y for polygon in solid_polygons(frame, at) for _, y in polygon)
        print(f"{frame.name} rests with its lowest point at y = {lowest:z.3f} m")


if __name__ == "__main__":
    main()
