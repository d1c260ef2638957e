"""A glTF file's bytes as a document: its JSON, the GLB container that may hold it, and its version and extensions."""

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

_HONOURED = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
}
# An extension's name states its subject, and these subjects move no vertex.
_HARMLESS = (
    r"(?i)_(material|texture|image|light(map|ing)?|technique|shader|blend|packing|render_order|outline|edge_visibility"
    r"|camera|audio|animation|interactivity|physic|collider|(implicit|collision)_shape"
    r"|node_(visi|selecta|hovera)bility|lod|single_root|manifold|ngon_encoding|xmp|feature|metadata)s?(_|$)"
)


def parse(data: bytes) -> tuple[Document, memoryview | None]:
    """The document, and the binary chunk if the file is a GLB with one. The content decides, not the ending."""
    text, binary = _chunks(data) if data.startswith(b"glTF") else (data, None)
    tree = _json(decode_text(text).rstrip(PADDING.decode()))
    _check_version(tree)
    if isinstance(tree.get("nodes"), list):
        check_limit(len(tree["nodes"]), MAX_NODES, "nodes")
    try:
        document = msgspec.convert(tree, Document, strict=False)
    except msgspec.ValidationError as fault:
        raise damaged(f"it is not valid glTF ({fault})") from None
    for extension in document.extensions_required:
        if extension not in _HONOURED and not re.search(_HARMLESS, extension):
            raise AssetError(
                Code.UNREADABLE,
                f"it requires the extension {extension!r}, which may change its geometry; export it without that",
            )
    return document, binary


def _json(text: str) -> Any:
    try:
        # Unlike msgspec's parser, this takes the NaN that exporters leave in fields of no concern here.
        tree = json.loads(text, strict=False)
        if "\\ud" in text or "\\uD" in text:  # JSON can spell half of a surrogate pair, which no sidecar could hold
            tree = json.loads(json.dumps(tree, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError) as fault:
        raise damaged(f"it is not glTF, or its JSON is cut short or damaged ({fault})") from None
    return tree


def _chunks(data: bytes) -> tuple[bytes, memoryview | None]:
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
        case {"asset": {"minVersion": str(least)}} if least > "2.0":
            raise _other_version(least)
        case {"asset": {"version": version}} if str(version).partition(".")[0] != "2":
            raise _other_version(str(version))
        case {"nodes": dict()}:  # before 2.0 all was keyed by name, and the version was optional
            raise _other_version("1.0")
        case {"asset": dict()}:
            return
    raise damaged("it is JSON but not glTF, for it has no 'asset'")


def _other_version(version: str) -> AssetError:
    return AssetError(Code.UNREADABLE, f"it is glTF {version[:20]}, and only 2.0 is read; export it as glTF 2.0")
