"""Autodesk FBX, ASCII and binary, through ufbx."""

from assetproc.formats.meshes.readers.fbx.nodes import read

__all__ = ["read"]
