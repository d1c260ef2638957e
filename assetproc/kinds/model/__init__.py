"""3D models: a file is read into a scene, and the scene's meshes get their volumes and colliders."""

import os
import re

from msgspec.structs import replace

from assetproc.formats.meshes import MESH_EXTENSIONS
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.kind import Kind, Referrers
from assetproc.settings import Settings


def _specify(prefix: str, name: str, settings: Settings, index: Referrers) -> AssetSpec:
    model = settings.model
    # Naming the clip files asks for their clips, unless model.clips chooses among them.
    return AssetSpec(prefix + name, replace(model, clips=("*",)) if model.clips_from and not model.clips else model)


def _clip_files(prefix: str, name: str, settings: Settings, index: Referrers) -> list[str]:
    globs = settings.model.clips_from
    paths = index.files_matching(prefix, globs) if globs else []
    animated = (path for path in paths if path.lower().endswith((".glb", ".gltf", ".fbx")))
    return [path for path in animated if os.path.abspath(prefix + path) != os.path.abspath(prefix + name)]


def _has_mesh(data: bytes) -> bool:
    """Return whether a glTF or an FBX has a mesh, without parsing it. Even a binary FBX spells out this name."""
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
