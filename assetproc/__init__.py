"""Collision shapes for a game's sprites and 3D models.

The names in __all__ are the whole public interface; the modules below this package may change in any release.
Each name is imported when it is first used, so a game that only loads sidecars never imports numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.1.0"

__all__ = [
    "Box3",
    "Bundle",
    "Diagnostic",
    "Frame",
    "Geometry",
    "Hit",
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
    "collide_colliders",
    "collide_frames",
    "collide_models",
    "load",
    "place_polygons",
    "pose_box",
    "raycast",
    "raycast_bones",
    "transform_box",
    "transform_sphere",
]

if TYPE_CHECKING:
    from assetproc.commands.api import build, check
    from assetproc.diagnostics import Diagnostic, UsageError
    from assetproc.pipeline.results import Report
    from assetproc.runtime.contacts import collide_capsule, collide_colliders
    from assetproc.runtime.frames import Placement, collide_frames, place_polygons
    from assetproc.runtime.loading import load
    from assetproc.runtime.models import collide_models, pose_box, transform_box, transform_sphere
    from assetproc.runtime.rays import Hit, raycast, raycast_bones
    from assetproc.sidecar.codec import SidecarError
    from assetproc.sidecar.models import Box3, Geometry, Model, Sphere
    from assetproc.sidecar.records import Bundle
    from assetproc.sidecar.sprites import Frame, Shape, Sprite
else:
    # Lightest first: the search for a name ends at the first module that has it.
    _MODULES = (
        "sidecar.sprites",
        "sidecar.models",
        "sidecar.records",
        "sidecar.codec",
        "runtime.loading",
        "runtime.frames",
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
