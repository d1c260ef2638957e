"""DirectX .x, after the X File Format Reference of Direct3D 9."""

from assetproc.formats.meshes.readers.directx.frames import read

__all__ = ["read"]
