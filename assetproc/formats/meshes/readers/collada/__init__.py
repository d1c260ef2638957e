"""COLLADA 1.4 and 1.5, after the Khronos specification."""

from assetproc.formats.meshes.readers.collada.nodes import read

__all__ = ["read"]
