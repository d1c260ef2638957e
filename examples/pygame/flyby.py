"""A ship flies past a rotating wing. Both turn red while their hitboxes overlap."""

import argparse
import math
from pathlib import Path

import pygame

import assetproc

SCALE = 3
SKY, CLEAR, HIT = "#141a2e", "#ffffff", "#ff5050"


def load(sidecars, name):
    frame = assetproc.load(sidecars / f"{name}.bounds.json", assetproc.Sprite).frames[0]
    image = pygame.image.load(sidecars / f"{name}.stripped.png")  # the art without its marker pixels
    return frame, pygame.transform.scale_by(image.convert_alpha(), SCALE)


def draw(screen, frame, image, position, rotation, color):
    # pygame rotates anticlockwise, in degrees, about the image's centre. These frames have their origin there too.
    picture = pygame.transform.rotate(image, -math.degrees(rotation))
    picture.fill(color, special_flags=pygame.BLEND_RGB_MULT)
    screen.blit(picture, picture.get_rect(center=position))
    for polygon in assetproc.place_polygons(frame, assetproc.Placement(position, rotation, SCALE)):
        pygame.draw.aalines(screen, color, True, polygon)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sidecars", type=Path, help="the folder that holds the sample game's sidecars")
    parser.add_argument("--snapshots", type=Path, help="run at full speed, and save hit.png and clear.png here")
    options = parser.parse_args()

    screen = pygame.display.set_mode((800, 450))
    clock = pygame.time.Clock()
    ship, ship_image = load(options.sidecars, "sprites/ship.png")
    wing, wing_image = load(options.sidecars, "sprites/wing.png")

    was_hit = False
    for tick in range(400):
        if any(event.type == pygame.QUIT for event in pygame.event.get()):
            break
        ship_pose, wing_pose = ((2 * tick, 170), math.pi / 2), ((400, 260), tick / 80)
        at_ship, at_wing = assetproc.Placement(*ship_pose, SCALE), assetproc.Placement(*wing_pose, SCALE)
        hit = assetproc.collide_frames(ship, at_ship, wing, at_wing) is not None

        screen.fill(SKY)
        draw(screen, wing, wing_image, *wing_pose, HIT if hit else CLEAR)
        draw(screen, ship, ship_image, *ship_pose, HIT if hit else CLEAR)
        pygame.display.flip()

        if hit != was_hit:
            was_hit, state = hit, "hit" if hit else "clear"
            print(f"tick {tick}: {state}")
            if options.snapshots:
                pygame.image.save(screen, options.snapshots / f"{state}.png")
        clock.tick(0 if options.snapshots else 60)


if __name__ == "__main__":
    main()
