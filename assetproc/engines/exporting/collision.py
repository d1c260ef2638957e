"""Choose the shapes to export for a model: its colliders if it has any, and otherwise its geometries' volumes."""

from typing import Literal, NamedTuple

from assetproc.engines.exporting.solids import Solid, collider_solid, volume_solids
from assetproc.engines.node_names import geometry_roles
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.base import Physics
from assetproc.sidecar.models import Model


class CollisionShape(NamedTuple):
    solid: Solid
    node: str | None  # None for the whole model
    role: Literal["collider", "volume"]
    kind: str  # the collider's type, or the volume's name
    is_closest: bool = True  # False if the same geometry also has a tighter kind of volume
    physics: Physics | None = None


def shapes_of(model: Model, settings: ModelSettings) -> tuple[list[CollisionShape], list[str]]:
    """Return the shapes, and messages about what the export leaves out."""
    omissions = [
        f"only a sidecar or a bundle holds its {key}; read them from there"
        for key, found in {"clips' bounds": model.clips, "bones' boxes and capsules": model.bones}.items()
        if found
    ]
    if model.colliders is not None:
        return [
            CollisionShape(collider_solid(each), each.node, "collider", each.type, physics=each.physics)
            for each in model.colliders
        ], omissions

    roles = geometry_roles(model.geometries)
    authored = {index: role for index, role in enumerate(roles) if role.shape and settings.authored}
    # In Unreal a collider replaces the mesh that it names. In Godot, nothing else in the model collides.
    replaced = {index for role in authored.values() for index in role.stands_for}
    has_art = not any(role.convention == "Godot" and not role.is_doubtful for role in authored.values())
    geometries = [
        geometry
        for index, (geometry, role) in enumerate(zip(model.geometries, roles, strict=True))
        if index in authored or (has_art and role.is_art and index not in replaced)
    ]
    shapes = [
        CollisionShape(solid, geometry.node, "volume", volume, is_closest=rank == 0)
        for geometry in geometries
        for rank, (volume, solids) in enumerate(volume_solids(geometry).items())
        for solid in solids
    ]
    if authored:
        omissions.append(
            f"its collision nodes, such as '{model.geometries[min(authored)].node}', got only a bounding volume; "
            'set model.collider = "static" for their true shapes, or model.authored = false for those of the art'
        )
    return shapes, omissions
