"""Finds out how a Godot project uses its assets."""
