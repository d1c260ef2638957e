"""A platformer with no window: the hero runs along the floor, strikes a crate, and jumps up through a ledge.

It prints one line of JSON for each step. Lengths are in tiles, which are one metre wide, and y points down.
"""

import argparse
import json
from itertools import cycle
from pathlib import Path

import pyb2d3 as b2d
import shapely

import assetproc

METERS_PER_PIXEL = 1 / 32  # This must match sprite.pixels_per_meter.
STEPS_PER_SECOND, STEPS_PER_FRAME = 60, 6
RUN_SPEED, JUMP_SPEED, GRAVITY = 5, 14.5, 30
IDLE, RUN, ATTACK = range(2), range(2, 8), range(8, 12)  # frames of hero.png
GROUND, CRATE, LEDGE = range(4), [4], [5]  # frames of tiles.png, which are the digits in LEVEL
LEVEL = """\
.....................555..
..........................
...7..6.....7....6.7...4..
01001010010001101001010010
23223232332232232332322323
"""


def add_shape(body, shape):
    """Add a frame's own shape, or a named one, to a body. Only the physics keys `sensor` and `friction` are used."""
    definition = b2d.shape_def(enable_sensor_events=True)
    if shape.physics and shape.physics.sensor:
        definition.is_sensor, definition.density = True, 0
    if shape.physics and shape.physics.friction is not None:
        definition.material = b2d.surface_material(friction=shape.physics.friction)

    if shape.primitive == "capsule":
        a, b = ((x * METERS_PER_PIXEL, y * METERS_PER_PIXEL) for x, y in (shape.capsule.a, shape.capsule.b))
        body.create_shape(definition, b2d.capsule(a, b, shape.capsule.radius * METERS_PER_PIXEL))
    else:
        for polygon in assetproc.place_polygons(shape, assetproc.Placement((0, 0), scale=METERS_PER_PIXEL)):
            body.create_shape(definition, b2d.polygon(points=polygon))


def add_ground(body, tiles):
    """Merge the tiles into chain shapes. As separate polygons, even level tiles would catch the hero's feet."""
    placed = (assetproc.place_polygons(tile, assetproc.Placement(at, scale=METERS_PER_PIXEL)) for tile, at in tiles)
    joined = shapely.union_all([shapely.Polygon(polygon) for polygons in placed for polygon in polygons])
    # A chain is solid from one side only, so its winding matters.
    for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(joined.simplify(0)))):
        body.create_chain(b2d.chain_def(ring.coords[:-1], is_loop=True))
    for segment in body.shapes:
        segment.sensor_events_enabled = True


def placement(body):
    return assetproc.Placement(body.position, scale=METERS_PER_PIXEL)


class Game:
    def __init__(self, hero, tiles):
        self.hero, self.tiles = hero, tiles
        self.world = b2d.World(gravity=(0, GRAVITY))
        add_ground(self.world.create_static_body(), self.find_tiles(GROUND))
        self.crates = [self.add_tile(tile, at) for tile, at in self.find_tiles(CRATE)]
        self.ledges = [self.add_tile(tile, at) for tile, at in self.find_tiles(LEDGE)]
        self.body = self.world.create_dynamic_body(position=(1, 3))
        self.solid = None
        self.foot_contacts = 0  # how many shapes the feet overlap

    def find_tiles(self, kinds):
        """Return the frame and the position of each tile in the level that is one of `kinds`."""
        cells = ((digit, (x, y)) for y, row in enumerate(LEVEL.splitlines()) for x, digit in enumerate(row))
        return [(self.tiles[int(digit)], at) for digit, at in cells if digit != "." and int(digit) in kinds]

    def add_tile(self, tile, position):
        body = self.world.create_static_body(position=position)
        add_shape(body, tile)
        return tile, body

    def set_body_shapes(self, frame):
        """Rebuild the body if its shapes changed. With `steady` they never do, so the body keeps its contacts."""
        solid = frame.shapes["body"], frame.shapes["feet"]
        if solid != self.solid:
            old, self.solid = self.body, solid
            self.body = self.world.create_dynamic_body(
                position=old.position, linear_velocity=old.linear_velocity, fixed_rotation=True
            )
            old.destroy()
            for shape in solid:
                add_shape(self.body, shape)

    def sword_hits_crate(self, frame):
        """Test the sword without Box2D, because its shape changes with every frame."""
        sword, at = frame.shapes.get("hit"), placement(self.body)
        return any(sword and assetproc.collide_frames(sword, at, tile, placement(body)) for tile, body in self.crates)

    def step(self, index, speed):
        frame = self.hero[index]
        self.set_body_shapes(frame)
        self.body.linear_velocity = speed, self.body.linear_velocity[1]
        for tile, body in self.ledges:  # With Box2D's C API, you would use a pre-solve callback for this.
            if tile.physics and tile.physics.one_way:
                body.enabled = self.body.position[1] < body.position[1] + 2 * METERS_PER_PIXEL
        self.world.step(1 / STEPS_PER_SECOND, 4)

        events = self.world.get_sensor_events()  # The feet are the only sensor in the world.
        self.foot_contacts += events.begin_count - events.end_count
        x, y = (round(value, 4) for value in self.body.position)
        hit = self.sword_hits_crate(frame)
        print(json.dumps({"frame": index, "x": x, "y": y, "floor": self.foot_contacts > 0, "hit": hit}))

    def jump(self):
        if self.foot_contacts:
            self.body.linear_velocity = 0, -JUMP_SPEED

    def play(self, animation, seconds, speed=0):
        frames = cycle(index for index in animation for _ in range(STEPS_PER_FRAME))
        for _ in range(round(seconds * STEPS_PER_SECOND)):
            self.step(next(frames), speed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidecars", type=Path, help="the folder that `assetproc build fixtures --out` wrote")
    folder = parser.parse_args().sidecars / "platformer"
    game = Game(*(assetproc.load(folder / f"{name}.png.bounds.json").frames for name in ("hero", "tiles")))

    game.play(IDLE, 0.2)
    game.play(RUN, 4.25, RUN_SPEED)
    game.play(IDLE, 0.2)
    game.play(ATTACK, 0.4)
    game.jump()
    game.play(IDLE, 1)


if __name__ == "__main__":
    main()
