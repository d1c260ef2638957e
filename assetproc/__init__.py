"""Collision shapes for a game's sprites, maps and 3D models.

The names in __all__ are the whole public interface; the modules below this package may change in any release.
Each name is imported when it is first used, so a game that only loads sidecars never imports numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "2.0.0"

__all__ = [
    "Box2",
    "Box3",
    "Bundle",
    "Circle",
    "Diagnostic",
    "Frame",
    "Geometry",
    "Hit",
    "Hit2",
    "Layer",
    "Level",
    "LevelIndex",
    "Map",
    "MapShape",
    "Model",
    "Placement",
    "Report",
    "Shape",
    "SidecarError",
    "Sphere",
    "Sprite",
    "UsageError",
    "build",
    "check",
    "collide_capsule",
    "collide_circle",
    "collide_colliders",
    "collide_frames",
    "collide_level",
    "collide_models",
    "collide_point",
    "collide_rect",
    "load",
    "overlap_level",
    "place_polygons",
    "pose_box",
    "raycast",
    "raycast_bones",
    "raycast_frame",
    "raycast_level",
    "transform_box",
    "transform_sphere",
]

# PyInstaller also follows these imports, which is how it finds the modules that a game needs.
if TYPE_CHECKING:
    from assetproc.commands.api import build, check
    from assetproc.diagnostics import Diagnostic, UsageError
    from assetproc.pipeline.results import Report
    from assetproc.runtime.contacts import collide_capsule, collide_colliders
    from assetproc.runtime.frames import collide_circle, collide_frames, collide_point, collide_rect, raycast_frame
    from assetproc.runtime.levels import LevelIndex, collide_level, overlap_level, raycast_level
    from assetproc.runtime.loading import load
    from assetproc.runtime.models import collide_models, pose_box, transform_box, transform_sphere
    from assetproc.runtime.placement import Placement, place_polygons
    from assetproc.runtime.rays import Hit, raycast, raycast_bones
    from assetproc.runtime.rays_2d import Hit2
    from assetproc.sidecar.codec import SidecarError
    from assetproc.sidecar.maps import Layer, Level, Map, MapShape
    from assetproc.sidecar.models import Box3, Geometry, Model, Sphere
    from assetproc.sidecar.records import Bundle
    from assetproc.sidecar.sprites import Box2, Circle, Frame, Shape, Sprite
else:
    # Lightest first: the search for a name ends at the first module that has it.
    _MODULES = (
        "sidecar.sprites",
        "sidecar.models",
        "sidecar.maps",
        "sidecar.records",
        "sidecar.codec",
        "runtime.loading",
        "runtime.placement",
        "runtime.frames",
        "runtime.levels",
        "runtime.models",
        "runtime.rays",
        "runtime.contacts",
        "diagnostics",
        "commands.api",
    )

    def __getattr__(name: str) -> object:
        for module in (import_module(f"assetproc.{module}") for module in _MODULES if name in __all__):
            if hasattr(module, name):
                globals()[name] = getattr(module, name)
                return globals()[name]
        raise AttributeError(f"module 'assetproc' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
