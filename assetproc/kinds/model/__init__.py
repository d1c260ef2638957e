"""3D models: a file is read into a scene, and the scene's meshes get their volumes and colliders."""

import re

from assetproc.formats.meshes import MESH_EXTENSIONS
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.kind import Kind, Referrers
from assetproc.settings import Settings


def _specify(prefix: str, name: str, settings: Settings, index: Referrers) -> AssetSpec:
    return AssetSpec(prefix + name, settings.model)


def _clip_files(prefix: str, name: str, settings: Settings, index: Referrers) -> list[str]:
    globs = settings.model.clips_from
    paths = index.files_matching(prefix, globs) if globs else []
    return [path for path in paths if path != name and path.rpartition(".")[2].lower() in MESH_EXTENSIONS]


def _has_mesh(data: bytes) -> bool:
    """Tell whether a glTF or an FBX has a mesh, without parsing it. Even a binary FBX spells out this name."""
    return b"PolygonVertexIndex" in data or re.search(rb'"meshes"\s*:\s*\[\s*\{', data) is not None


KIND = Kind(
    "model",
    MESH_EXTENSIONS,
    _specify,
    dependencies=_clip_files,
    helper_files=_clip_files,
    stands_alone=_has_mesh,
    explained_settings=("model.scale",),
)
