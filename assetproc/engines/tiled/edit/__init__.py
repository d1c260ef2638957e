"""Writes shapes into a tileset that the user made, and keeps every other byte of it."""

from assetproc.engines.tiled.edit.tilesets import update

__all__ = ["update"]
