"""Godot 3 and 4: reads their scenes and resources, and exports new ones."""
