"""Loads a glTF file's buffers and buffer views. Each is loaded only when an accessor first needs it."""

import binascii
import re

from assetproc.diagnostics import AssetError, Code
from assetproc.files.sources import Sources
from assetproc.formats.meshes.limits import damaged
from assetproc.formats.meshes.readers.gltf.compression import decode_meshopt
from assetproc.formats.meshes.readers.gltf.document import BufferView, Document, MeshoptView, item

_NOT_RELATIVE = re.compile(r"/|[a-zA-Z][-+.\w]*:")  # matches an absolute path, a network share, a drive or a URL


class Buffers:
    def __init__(self, document: Document, binary_chunk: memoryview | None, sources: Sources) -> None:
        self._document = document
        self._binary_chunk = binary_chunk
        self._sources = sources
        self._by_uri: dict[str, memoryview] = {}
        self._views: dict[int, memoryview] = {}

    def view(self, index: int) -> memoryview:
        if index not in self._views:
            view = item(self._document.buffer_views, index, "buffer view")
            compressed = view.extensions and (view.extensions.meshopt or view.extensions.khr_meshopt)
            if compressed and not self._has_fallback(view):
                self._views[index] = decode_meshopt(self._slice(compressed), compressed)
            else:
                self._views[index] = self._slice(view)
        return self._views[index]

    def _has_fallback(self, view: BufferView) -> bool:
        """Return whether the file also holds an uncompressed copy of a meshopt-compressed view."""
        is_required = any("meshopt" in extension for extension in self._document.extensions_required)
        return not is_required and item(self._document.buffers, view.buffer, "buffer").uri is not None

    def _slice(self, view: BufferView | MeshoptView) -> memoryview:
        data = self._buffer(view.buffer)
        end = view.byte_offset + view.byte_length
        if end > len(data):
            raise damaged(f"buffer {view.buffer} is cut short: it has {len(data):,} bytes, and {end:,} are needed")
        return data[view.byte_offset : end]

    def _buffer(self, index: int) -> memoryview:
        uri = item(self._document.buffers, index, "buffer").uri
        if not uri:
            if index or self._binary_chunk is None:
                raise AssetError(Code.MISSING_REFERENCE, f"buffer {index} has no data and no URI; export it again")
            return self._binary_chunk
        if uri not in self._by_uri:
            is_embedded = uri[:5].lower() == "data:"
            self._by_uri[uri] = memoryview(_decode_data_uri(uri) if is_embedded else self._read_external(uri))
        return self._by_uri[uri]

    def _read_external(self, uri: str) -> bytes:
        from urllib.parse import unquote  # imported late, because it is slow and most GLB files have no URI

        path = unquote(uri).replace("\\", "/")
        if _NOT_RELATIVE.match(path):
            raise AssetError(
                Code.MISSING_REFERENCE,
                f"the buffer {uri[:200]!r} is a URL or an absolute path, which is never opened;"
                " put it beside the model and name it by a relative path",
            )
        return self._sources.read_beside(path)


def _decode_data_uri(uri: str) -> bytes:
    from urllib.parse import unquote_to_bytes

    header, _, payload = uri.partition(",")
    try:
        data = unquote_to_bytes(payload)
        return binascii.a2b_base64(data + b"==") if header.lower().endswith(";base64") else data
    except ValueError:
        raise damaged("a buffer's data: URI is not valid base64") from None
