"""Writes shapes into a Godot 4 TileSet that the user made, and keeps every other byte of its file."""

from assetproc.engines.godot.edit.tile_sets import images_with_physics, update

__all__ = ["images_with_physics", "update"]
