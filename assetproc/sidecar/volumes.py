"""The list of volumes that a sidecar can hold, shared by the settings, `show`, the preview and the exports."""

from typing import Literal, get_args

from assetproc.sidecar.models import Box3, Capsule, Geometry, Hull, Model, OrientedBox, Sphere

# Ordered roughly from tightest to loosest. Each is a field of Geometry, and some are also fields of Model.
Volume = Literal["parts", "hull", "obb", "local_box", "capsule", "min_sphere"]
VOLUMES: tuple[Volume, ...] = get_args(Volume)
WHOLE_MODEL_VOLUMES = tuple(name for name in VOLUMES if name in Model.__struct_fields__)

VolumeRecord = Box3 | Sphere | OrientedBox | Capsule | Hull


def volumes_of(owner: Geometry | Model, name: str) -> list[VolumeRecord]:
    """Return the owner's named volume as a list: empty if it is absent, and one hull for each part for "parts"."""
    found = getattr(owner, name, None)
    return found if isinstance(found, list) else [found] if found else []
