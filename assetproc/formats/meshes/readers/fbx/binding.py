"""Works around the reference-counting bugs in the Python binding of ufbx 0.0.5, which otherwise crashes on valid files.

- The binding returns an element (such as a node, a mesh or a material) with one reference too few. Pass each element to
  `owned` exactly once per fetch. An attribute caches its element, so read such an attribute only once.
- Releasing a list's buffer drops one reference too many. Copy such a list with `array`.
- The garbage collector reads the element table of a scene that has been freed. `loaded` hides the table from it.

With these corrections each scene is freed completely, so a worker's memory does not grow.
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
    """Load the file as a ufbx scene, and free the scene when the `with` block ends."""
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
            ignore_animation=not animated,  # this skips the keys, but curve nodes are still read
            ignore_embedded=True,
            # By default ufbx clamps a bad index, which would give a wrong box. With this option it refuses a bad
            # position index, but still accepts a bad normal or UV index.
            index_error_handling=ufbx.IndexErrorHandling.NO_INDEX,
            **conversion,
        )
    except ufbx.OutOfMemoryError:
        raise MemoryError from None
    except (ufbx.UfbxError, UnicodeError) as error:
        raise damaged(f"it is not FBX, or is cut short or damaged ({str(error)[:100].lower()})") from None
    (context,) = gc.get_referents(scene)
    ctypes.pythonapi.PyObject_GC_UnTrack(ctypes.py_object(context))
    try:
        yield scene
    finally:
        scene.free()


def owned(fetched: Any) -> Any:
    """Add the reference that the binding forgot, and return the object."""
    if fetched is not None:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(fetched))
    return fetched


def array(items: Any) -> NDArray[Any]:
    """Copy a ufbx list of vectors or faces into an array with one row per item."""
    with memoryview(owned(items)) as view:
        return np.array(view)


def integers(items: Any) -> NDArray[np.uint32]:
    """Copy a ufbx list of indices into a flat array. Such a list has no buffer, so `array` cannot read it."""
    return np.fromiter(items, np.uint32, len(items))


def matrix(columns: Any) -> Floats:
    """Convert a ufbx matrix, which is four columns of three numbers, into a (4, 4) array."""
    return np.array([*zip(*columns, strict=True), (0, 0, 0, 1)], float)
