"""A platformer with no window: the hero runs over two hills, jumps up through a ledge, and strikes a bush.

It prints one line of JSON for each step. Lengths are in tiles, which are one metre wide, and y points down.
"""

import argparse
import json
from itertools import cycle
from pathlib import Path

import pyb2d3 as b2d

import assetproc

METERS_PER_PIXEL = 1 / 32  # This must match sprite.pixels_per_meter.
STEPS_PER_SECOND, STEPS_PER_FRAME = 60, 6
RUN_SPEED, JUMP_SPEED, GRAVITY = 5, 14.5, 30
IDLE, RUN, ATTACK = range(2), range(2, 8), range(8, 12)  # frames of hero.png


def in_meters(points):
    return [(x * METERS_PER_PIXEL, y * METERS_PER_PIXEL) for x, y in points]


def add_layer(world, layer):
    """Add a layer's solid shapes to the world. Return the height and the body of each one-way ledge."""
    ground, ledges = world.create_static_body(), []
    for shape in layer.shapes:
        if shape.physics and shape.physics.one_way:
            for ring in map(in_meters, shape.polygons):
                body = world.create_static_body()
                body.create_shape(b2d.shape_def(), b2d.polygon(points=ring))
                ledges.append((min(y for _, y in ring), body))
        elif not (shape.physics and shape.physics.sensor):
            # Box2D catches on the seam between two polygons, so the ground is a chain shape for each of its outlines.
            for outline in shape.outlines:
                for ring in map(in_meters, [outline.outer, *outline.holes]):
                    if len(ring) == 3:  # A chain needs four points, so split one side of a triangle.
                        ring.append([(a + b) / 2 for a, b in zip(ring[2], ring[0], strict=True)])
                    ground.create_chain(b2d.chain_def(ring, is_loop=True))
    return ledges


class Game:
    def __init__(self, frames, level):
        self.frames = frames
        self.world = b2d.World(gravity=(0, GRAVITY))
        self.ledges = add_layer(self.world, level.layer("Ground"))
        self.things = assetproc.LevelIndex(level.layer("Things"))

        start = next(shape for shape in level.layer("Things").shapes if shape.name == "start")
        self.body = self.world.create_dynamic_body(position=in_meters([start.centroid])[0], fixed_rotation=True)
        capsule = frames[0].capsule  # A character has the same capsule in every frame.
        slippery = b2d.shape_def(material=b2d.surface_material(friction=0))  # so that the hero does not cling to walls
        self.body.create_shape(
            slippery, b2d.capsule(*in_meters([capsule.a, capsule.b]), capsule.radius * METERS_PER_PIXEL)
        )

    def struck_by_sword(self, frame):
        """Test the sword without Box2D, because its shape changes with every frame."""
        sword = frame.shapes.get("hit")
        at = assetproc.Placement([value / METERS_PER_PIXEL for value in self.body.position])
        return [shape.name for shape in assetproc.overlap_level(self.things, sword, at)] if sword else []

    def step(self, index, speed):
        frame = self.frames[index]
        self.body.linear_velocity = speed, self.body.linear_velocity[1]
        feet = self.body.position[1] + frame.box.max[1] * METERS_PER_PIXEL
        for top, ledge in self.ledges:  # With Box2D's C API, you would use a pre-solve callback for this.
            ledge.enabled = feet < top + 2 * METERS_PER_PIXEL
        self.world.step(1 / STEPS_PER_SECOND, 4)
        x, y = (round(value, 4) for value in self.body.position)
        print(json.dumps({"frame": index, "x": x, "y": y, "struck": self.struck_by_sword(frame)}))

    def jump(self):
        self.body.linear_velocity = 0, -JUMP_SPEED

    def play(self, animation, seconds, speed=0):
        frames = cycle(index for index in animation for _ in range(STEPS_PER_FRAME))
        for _ in range(round(seconds * STEPS_PER_SECOND)):
            self.step(next(frames), speed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidecars", type=Path, help="the folder that holds hero.png.bounds.json")
    folder = parser.parse_args().sidecars
    hero = assetproc.load(folder / "hero.png.bounds.json", assetproc.Sprite)
    game = Game(hero.frames, assetproc.load(folder / "level.tmx.bounds.json", assetproc.Map).levels[0])

    game.play(IDLE, 0.2)
    game.play(RUN, 5.05, RUN_SPEED)
    game.play(IDLE, 0.2)
    game.jump()
    game.play(IDLE, 1)
    game.play(ATTACK, 0.4)


if __name__ == "__main__":
    main()
