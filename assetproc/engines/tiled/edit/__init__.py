"""Writes shapes into a tileset that the user made, and keeps every other byte of it."""
