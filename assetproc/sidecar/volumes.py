"""The volumes that a sidecar can hold. The settings, `show`, the preview and the exports all go by this list."""

from typing import Literal, get_args

from assetproc.sidecar.models import Box3, Capsule, Geometry, Hull, Model, OrientedBox, Sphere

# As a rule, the tightest first. Each is a field of Geometry, and of Model too if the whole model gets one.
Volume = Literal["parts", "hull", "obb", "local_box", "capsule", "min_sphere"]
VOLUMES: tuple[Volume, ...] = get_args(Volume)
WHOLE_MODEL_VOLUMES = tuple(name for name in VOLUMES if name in Model.__struct_fields__)

VolumeRecord = Box3 | Sphere | OrientedBox | Capsule | Hull


def volumes_of(owner: Geometry | Model, name: str) -> list[VolumeRecord]:
    """What the owner holds under that name: nothing, one volume, or its parts."""
    found = getattr(owner, name, None)
    return found if isinstance(found, list) else [found] if found else []
