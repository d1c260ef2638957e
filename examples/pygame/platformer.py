"""Run with the arrow keys and jump with the space bar. Pass the folder that holds hero.png and the sidecars."""

import sys
from pathlib import Path

import pygame

import assetproc

SPEED, JUMP, GRAVITY = 3, 11, 0.5  # in pixels and steps of 1/60 s


def move(ground, body, position, velocity):
    """Move a body sideways and then up or down, and push it out of the ground. Return whether it is standing."""
    position.x += velocity.x
    position += assetproc.collide_level(ground, body, assetproc.Placement(position), motion=(velocity.x, 0)) or (0, 0)

    fall = velocity.y = velocity.y + GRAVITY
    position.y += fall
    back = (0, -1 if fall > 0 else 1)  # A push straight back keeps the body from sliding down ramps.
    push = assetproc.collide_level(ground, body, assetproc.Placement(position), motion=(0, fall), direction=back)
    if push:
        position += push
        velocity.y = SPEED if fall > 0 else 0  # Falling as fast as it runs keeps the body on a ramp that goes down.
    return bool(push) and fall > 0


def main(folder):
    hero = assetproc.load(folder / "hero.png.bounds.json").frames[0]
    layer = assetproc.load(folder / "level.tmx.bounds.json").levels[0].layer("Ground")
    ground = assetproc.LevelIndex(layer)

    screen, clock = pygame.display.set_mode((800, 288)), pygame.time.Clock()
    picture = pygame.image.load(folder / "hero.png").subsurface(hero.rect)
    position, velocity = pygame.Vector2(80, 100), pygame.Vector2()
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        keys = pygame.key.get_pressed()
        velocity.x = SPEED * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
        if move(ground, hero, position, velocity) and keys[pygame.K_SPACE]:
            velocity.y = -JUMP

        camera = pygame.Vector2(max(position.x - 400, 0), 0)
        screen.fill("skyblue")
        for shape in layer.shapes:
            for polygon in assetproc.place_polygons(shape, assetproc.Placement(-camera)):
                pygame.draw.polygon(screen, "sienna", polygon)
        screen.blit(picture, position - hero.origin - camera)
        pygame.display.flip()
        clock.tick(60)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
