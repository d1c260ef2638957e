"""3D models: a file is read into a scene, and the scene's meshes get their volumes and colliders."""

from assetproc.formats.meshes import MESH_EXTENSIONS
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.kind import Kind, Referrers
from assetproc.settings import Settings


def _specify(prefix: str, name: str, settings: Settings, index: Referrers) -> AssetSpec:
    return AssetSpec(prefix + name, settings.model)


KIND = Kind("model", MESH_EXTENSIONS, _specify, explained_settings=("model.scale",))
