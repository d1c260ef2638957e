"""The Godot export, in Godot 4's syntax."""

from assetproc.engines.godot.export import target_for

TARGET = target_for(4)
