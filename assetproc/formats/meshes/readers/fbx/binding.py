"""Safe use of ufbx 0.0.5, whose Python binding counts references wrongly and so crashes on valid files.

- Each fetch of an element (a node, a mesh, a material) comes one reference short: pass it to `owned`, once.
  An attribute keeps what it first gave, so fetch an element from it only once.
- Releasing a list's buffer drops a reference too many: copy it with `array`.
- The garbage collector reads a freed scene's table of elements: `loaded` hides that table from it.

With the counts put right, a scene is freed whole, and a worker's memory stays flat.
"""

import ctypes
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.meshes.limits import damaged
from assetproc.geometry.arrays import Floats


@contextmanager
def loaded(data: bytes, *, animated: bool, unit_meters: float | None, y_up: bool) -> Iterator[Any]:
    """The file's scene, freed on leaving."""
    try:
        import ufbx
    except ImportError:
        raise AssetError(
            Code.MISSING_READER,
            "reading FBX needs the ufbx library, which has no wheel for some Pythons;"
            " install assetproc with Python 3.11 to 3.13",
        ) from None
    conversion: dict[str, Any] = {"target_unit_meters": unit_meters} if unit_meters else {}
    if y_up:
        conversion["target_axes"] = ufbx.axes_right_handed_y_up
    try:
        scene = ufbx.load_memory(
            data,
            file_format=ufbx.FileFormat.FBX,
            ignore_animation=not animated,  # the curve nodes are read all the same, but not their keys
            ignore_embedded=True,
            # By default a bad index is clamped, which gives a wrong box. This refuses one among the positions,
            # and lets pass one among the normals or UVs.
            index_error_handling=ufbx.IndexErrorHandling.NO_INDEX,
            **conversion,
        )
    except ufbx.OutOfMemoryError:
        raise MemoryError from None
    except (ufbx.UfbxError, UnicodeError) as fault:
        raise damaged(f"it is not FBX, or is cut short or damaged ({str(fault)[:100].lower()})") from None
    (context,) = gc.get_referents(scene)
    ctypes.pythonapi.PyObject_GC_UnTrack(ctypes.py_object(context))
    try:
        yield scene
    finally:
        scene.free()


def owned(fetched: Any) -> Any:
    """The object, with the reference that the binding forgot."""
    if fetched is not None:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(fetched))
    return fetched


def array(items: Any) -> NDArray[Any]:
    """A copy of a list of vectors or of faces."""
    with memoryview(owned(items)) as view:
        return np.array(view)


def integers(items: Any) -> NDArray[np.uint32]:
    """A copy of a list of indices, which has no buffer."""
    return np.fromiter(items, np.uint32, len(items))


def reals(items: Any) -> Floats:
    return np.fromiter(items, float, len(items))


def matrix(columns: Any) -> Floats:
    """ufbx's four columns of three as a 4x4 matrix."""
    return np.array([*zip(*columns, strict=True), (0, 0, 0, 1)], float)
