"""Decodes Draco and meshopt compression, using the libraries in the optional `compressed` extra."""

import platform
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assetproc.diagnostics import AssetError, Code, missing_library
from assetproc.files.sources import MAX_FILE_BYTES
from assetproc.formats.meshes.limits import damaged
from assetproc.formats.meshes.readers.gltf.document import Attributes, MeshoptView
from assetproc.geometry.arrays import Indices

_DRACO_INTEGERS = {1: np.int8, 2: np.uint8, 3: np.int16, 4: np.uint16}


def _not_installed(compression: str) -> AssetError:
    if platform.machine() == "ARM64":  # this is Windows on Arm, where the extra installs nothing
        message = f"Arm Windows has no library for {compression} compression; use an x64 Python, or export without it"
        return AssetError(Code.MISSING_READER, message)
    return missing_library(f"reading {compression} compression", "compressed")


def decode_meshopt(data: memoryview, view: MeshoptView) -> memoryview:
    try:
        import meshopt
    except ImportError:
        raise _not_installed("meshopt") from None
    if view.count * view.byte_stride >= MAX_FILE_BYTES:
        raise AssetError(Code.TOO_LARGE, "a compressed buffer unpacks to 2 GiB or more; split the model, or exclude it")
    filter = None if view.filter == "NONE" else view.filter
    try:
        decoded = meshopt.decode_gltf_buffer(bytes(data), view.count, view.byte_stride, view.mode, filter)
    except (ValueError, RuntimeError) as error:
        raise damaged(f"its meshopt data cannot be decoded ({error})") from None
    return memoryview(decoded.reshape(-1).view(np.uint8))


def decode_draco(data: memoryview, ids: Attributes) -> tuple[Indices, dict[str, NDArray[Any]]]:
    """Return the (m, 3) triangles, and an (n, components) array for each attribute in `ids`."""
    try:
        import DracoPy
    except ImportError:
        raise _not_installed("Draco") from None
    try:
        mesh = DracoPy.decode(bytes(data))
        attributes = {name: _as_stored(mesh.get_attribute_by_unique_id(id)) for name, id in ids.items()}
        return np.asarray(mesh.faces, np.uint32).reshape(-1, 3), attributes
    except MemoryError:
        raise
    except Exception as error:  # DracoPy's exceptions have no more specific base class
        raise damaged(f"its Draco data cannot be decoded ({error})") from None


def _as_stored(attribute: dict[str, Any]) -> NDArray[Any]:
    """Undo DracoPy's widening of small integers. Normalising an integer needs its original type."""
    values = np.asarray(attribute["data"])
    return values.astype(_DRACO_INTEGERS.get(attribute["data_type"], values.dtype), copy=False)
