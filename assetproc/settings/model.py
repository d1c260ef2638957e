"""The settings in the config's [model] table."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from assetproc.settings.value_types import Bits, CountLimit, Flag, Number, Positive, Quantity, Switch, takes
from assetproc.sidecar.volumes import VOLUMES, Volume

ColliderKind = Literal["none", "static", "dynamic", "character", "mesh", "box", "sphere", "capsule", "hull", "parts"]

PHYSICS_KEYS = ("sensor", "friction", "restitution", "density", "category", "collides_with")
NODE_KEYS = ("collider", "tolerance", "max_parts", "max_hull_vertices", "authored", *PHYSICS_KEYS)


class NodeRule(Struct, frozen=True):
    """What a [[rule]] with `nodes` sets. It applies to the nodes that the globs match, and to all below them."""

    nodes: tuple[str, ...]
    values: tuple[tuple[str, Any], ...]  # Each key is one of NODE_KEYS.


class ModelSettings(Struct, frozen=True, cache_hash=True):
    pose: Annotated[Literal["auto", "bind", "posed"], takes('"auto", "bind" or "posed"')] = "auto"
    nodes: Annotated[tuple[str, ...], Meta(min_length=1), takes('a list of globs such as ["*", "!*_LOD1"]')] = ("*",)
    scale: Annotated[Positive, takes("a number above 0")] = 1.0
    rotate: Annotated[tuple[Number, Number, Number], takes("degrees [x, y, z]")] = (0.0, 0.0, 0.0)
    fbx_units: Annotated[Literal["file", "cm", "m"], takes('"file", "cm" or "m"')] = "file"
    fbx_up: Annotated[Literal["file", "y"], takes('"file" or "y"')] = "file"
    volumes: Annotated[tuple[Volume, ...], takes("a list of any of " + ", ".join(f'"{name}"' for name in VOLUMES))] = ()
    max_hull_vertices: Annotated[int, Meta(ge=8, le=4096), takes("a whole number from 8 to 4096")] = 64
    max_parts: Annotated[int, Meta(ge=1, le=256), takes("a whole number from 1 to 256")] = 8
    collider: Annotated[
        ColliderKind,
        takes('"none", "static", "dynamic", "character", "mesh", "box", "sphere", "capsule", "hull" or "parts"'),
    ] = "none"
    tolerance: Annotated[
        Annotated[float, Meta(ge=0, le=1e30)] | Literal["auto"], takes('a distance, 0 or more, or "auto"')
    ] = "auto"
    authored: Switch = True
    sensor: Flag = None
    friction: Quantity = None
    restitution: Quantity = None
    density: Quantity = None
    category: Bits = None
    collides_with: Bits = None
    clips: Annotated[tuple[str, ...], takes('a list of globs such as ["*", "!Death*"]')] = ()
    clips_from: Annotated[tuple[str, ...], takes('a list of globs such as ["anims/*.fbx"]')] = ()
    bones: Switch = False
    max_bones: CountLimit = False
    node_rules: tuple[NodeRule, ...] = ()  # This is no key of the config, so its type has no `takes`.

    @property
    def collider_kinds(self) -> set[str]:
        """Return the values of model.collider for the whole model and for any of its nodes, apart from "none"."""
        ruled = (value for rule in self.node_rules for key, value in rule.values if key == "collider")
        return {self.collider, *ruled} - {"none"}

    @property
    def uses_authored(self) -> bool:
        return self.authored and self.collider in ("static", "dynamic")
