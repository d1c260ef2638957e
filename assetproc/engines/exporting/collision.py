"""Choose the shapes to export for a model: its colliders if it has any, and otherwise its geometries' volumes."""

from typing import Literal, NamedTuple

from assetproc.engines.exporting.solids import Solid, collider_solid, volume_solids
from assetproc.engines.node_names import role_of
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import Model


class CollisionShape(NamedTuple):
    solid: Solid
    node: str | None  # None for the whole model
    role: Literal["collider", "volume"]
    kind: str  # the collider's type, or the volume's name
    is_closest: bool = True  # False if the same geometry also has a tighter kind of volume


def shapes_of(model: Model, settings: ModelSettings) -> tuple[list[CollisionShape], list[str]]:
    """Return the shapes, and messages about what the export leaves out. Artists' collision nodes replace the art."""
    omissions = [
        f"only a sidecar or a bundle holds its {key}; read them from there"
        for key, found in {"clips' bounds": model.clips, "bones' boxes and capsules": model.bones}.items()
        if found
    ]
    if model.colliders is not None:
        shapes = [CollisionShape(collider_solid(each), each.node, "collider", each.type) for each in model.colliders]
        return shapes, omissions

    roles = [(geometry, role_of(geometry.path)) for geometry in model.geometries]
    authored = [geometry for geometry, role in roles if role.shape and settings.authored]
    shapes = [
        CollisionShape(solid, geometry.node, "volume", volume, is_closest=rank == 0)
        for geometry in authored or [geometry for geometry, role in roles if role.is_art]
        for rank, (volume, solids) in enumerate(volume_solids(geometry).items())
        for solid in solids
    ]
    if authored:
        omissions.append(
            f"only its collision nodes, such as '{authored[0].node}', got a shape, and just a bounding volume; "
            'set model.collider = "static" for their true shapes, or model.authored = false for those of the art'
        )
    return shapes, omissions
