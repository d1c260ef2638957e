"""Parses a glTF file's JSON, unpacking it from a GLB container if needed, and checks its version and extensions."""

import json
import re
import struct
from typing import Any

import msgspec

from assetproc.diagnostics import AssetError, Code
from assetproc.files.text import decode_text
from assetproc.formats.meshes.limits import MAX_NODES, check_limit, damaged
from assetproc.formats.meshes.readers.gltf.document import Document
from assetproc.formats.meshes.readers.text import PADDING

_SUPPORTED_EXTENSIONS = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
}
# A file may also require any extension that cannot move vertices. Those are recognised by a word in their names.
_HARMLESS_EXTENSION = (
    r"(?i)_(material|texture|image|light(map|ing)?|technique|shader|blend|packing|render_order|outline|edge_visibility"
    r"|camera|audio|animation|interactivity|physic|collider|(implicit|collision)_shape"
    r"|node_(visi|selecta|hovera)bility|lod|single_root|manifold|ngon_encoding|xmp|feature|metadata)s?(_|$)"
)


def parse(data: bytes) -> tuple[Document, memoryview | None]:
    """Return the document, and the binary chunk if there is one. A GLB is recognised by content, not by file name."""
    text, binary = _chunks(data) if data.startswith(b"glTF") else (data, None)
    tree = _json(decode_text(text).rstrip(PADDING.decode()))
    _check_version(tree)
    if isinstance(tree.get("nodes"), list):
        check_limit(len(tree["nodes"]), MAX_NODES, "nodes")
    try:
        document = msgspec.convert(tree, Document, strict=False)
    except msgspec.ValidationError as error:
        raise damaged(f"it is not valid glTF ({error})") from None
    for extension in document.extensions_required:
        if extension not in _SUPPORTED_EXTENSIONS and not re.search(_HARMLESS_EXTENSION, extension):
            raise AssetError(
                Code.UNREADABLE,
                f"it requires the extension {extension!r}, which may change its geometry; export it without that",
            )
    return document, binary


def _json(text: str) -> Any:
    try:
        # Unlike msgspec, the json module accepts NaN, which exporters leave in fields that are not used here.
        tree = json.loads(text, strict=False)
        if "\\ud" in text or "\\uD" in text:  # replace unpaired surrogates, which a sidecar could not encode
            tree = json.loads(json.dumps(tree, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError) as error:
        raise damaged(f"it is not glTF, or its JSON is cut short or damaged ({error})") from None
    return tree


def _chunks(data: bytes) -> tuple[bytes, memoryview | None]:
    """Return a GLB's JSON chunk, and its binary chunk or None."""
    if len(data) < 20:
        raise damaged("the file is cut short in its header")
    version, length, text_length, kind = struct.unpack_from("<III4s", data, 4)
    if version != 2:
        raise _other_version(str(version))
    end = 20 + text_length
    if max(length, end) > len(data):
        raise damaged(f"the file is cut short: it has {len(data):,} of {max(length, end):,} bytes")
    if kind != b"JSON":
        raise damaged("its first chunk is not JSON")
    if data[end + 4 : end + 8] != b"BIN\0":
        return data[20:end], None
    return data[20:end], memoryview(data)[end + 8 :][: int.from_bytes(data[end : end + 4], "little")]


def _check_version(tree: Any) -> None:
    match tree:
        case {"asset": {"minVersion": str(min_version)}} if min_version > "2.0":
            raise _other_version(min_version)
        case {"asset": {"version": version}} if str(version).partition(".")[0] != "2":
            raise _other_version(str(version))
        case {"nodes": dict()}:  # glTF 1.0 keyed its objects by name, and did not have to state a version
            raise _other_version("1.0")
        case {"asset": dict()}:
            return
    raise damaged("it is JSON but not glTF, for it has no 'asset'")


def _other_version(version: str) -> AssetError:
    return AssetError(Code.UNREADABLE, f"it is glTF {version[:20]}, and only 2.0 is read; export it as glTF 2.0")
