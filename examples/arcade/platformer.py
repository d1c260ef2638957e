"""Run with the arrow keys and jump with the space bar. Pass the folder that holds the art and its sidecars."""

import sys
from pathlib import Path

import arcade

import assetproc


def load_texture(path, index=0):
    """Return one frame of an image as a texture, with the frame's shape as its hit box."""
    frame = assetproc.load(f"{path}.bounds.json").frames[index]
    (origin_x, origin_y), (width, height) = frame.origin, frame.size
    # arcade wants one convex polygon, measured from the picture's centre, with y up.
    polygon = frame.polygons[0] if len(frame.polygons) == 1 else frame.hull
    points = [(x + origin_x - width / 2, height / 2 - origin_y - y) for x, y in polygon]
    image = arcade.SpriteSheet(path).get_image(arcade.LBWH(*frame.rect))
    return arcade.Texture(image, hit_box_points=points)


def load_walls(level, layer_name):
    """Return an invisible sprite for each solid polygon of a layer. arcade has no one-way walls or sensors."""
    walls = arcade.SpriteList()
    upright = assetproc.Placement((0, level.size[1]), mirror_y=True)
    for shape in level.layer(layer_name).shapes:
        if not (shape.physics and (shape.physics.one_way or shape.physics.sensor)):
            for polygon in assetproc.place_polygons(shape, upright):
                xs, ys = zip(*polygon, strict=True)
                box = arcade.LRBT(min(xs), max(xs), min(ys), max(ys))
                wall = arcade.SpriteSolidColor(box.width, box.height, box.x, box.y)
                wall.hit_box = arcade.hitbox.HitBox([(x - box.x, y - box.y) for x, y in polygon], wall.position)
                walls.append(wall)
    return walls


class Game(arcade.Window):
    def __init__(self, folder):
        super().__init__(800, 288)
        self.background_color = arcade.color.SKY_BLUE
        self.scene = arcade.Scene.from_tilemap(arcade.load_tilemap(folder / "level.tmx"))
        self.hero = arcade.Sprite(load_texture(folder / "hero.png"), center_x=80, center_y=180)
        self.scene.add_sprite("Hero", self.hero)
        level = assetproc.load(folder / "level.tmx.bounds.json").levels[0]
        self.engine = arcade.PhysicsEnginePlatformer(self.hero, walls=load_walls(level, "Ground"))
        self.camera = arcade.Camera2D()
        self.keys = set()

    def on_key_press(self, key, modifiers):
        self.keys.add(key)

    def on_key_release(self, key, modifiers):
        self.keys.discard(key)

    def on_update(self, delta_time):
        self.hero.change_x = 3 * ((arcade.key.RIGHT in self.keys) - (arcade.key.LEFT in self.keys))
        if arcade.key.SPACE in self.keys and self.engine.can_jump():
            self.engine.jump(11)
        self.engine.update()
        self.camera.position = max(self.hero.center_x, 400), 144

    def on_draw(self):
        self.clear()
        with self.camera.activate():
            self.scene.draw()


if __name__ == "__main__":
    Game(Path(sys.argv[1])).run()
