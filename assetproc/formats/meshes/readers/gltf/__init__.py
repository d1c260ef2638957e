"""glTF 2.0 and GLB, after the Khronos specification."""

from assetproc.formats.meshes.readers.gltf.nodes import read

__all__ = ["read"]
