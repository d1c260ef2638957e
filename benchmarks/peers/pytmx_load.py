"""Loads a Tiled map with pytmx, without its images, as a game does before it works out any collision."""

import sys

import pytmx

pytmx.TiledMap(f"{sys.argv[1]}/level.tmx")
