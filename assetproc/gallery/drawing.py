"""One asset and its record in, its files for the gallery out. This runs in a worker, since it reads the art again."""

from importlib import import_module
from typing import NamedTuple

import msgspec

from assetproc.diagnostics import AssetError, Code, Diagnostic, error
from assetproc.gallery.figures import Figures, to_png
from assetproc.kinds.jobs import AssetSpec
from assetproc.sidecar.records import Sidecar

# A page on disk may run a script but not read a file, so the viewer's data is a call to page/viewer/loading.js.
_CALL = b"assetprocLoaded("


class Drawn(NamedTuple):
    picture: bytes  # a PNG
    script: bytes  # what the viewer draws
    figures: Figures


def draw(spec: AssetSpec, record: Sidecar, warnings: list[Code]) -> Drawn | Diagnostic:
    """Draw the asset, or say why it cannot be drawn. `warnings` are those that the asset's card shows."""
    try:
        picture, data, figures = import_module(f"assetproc.gallery.{record.kind}").preview(record, spec, warnings)
        return Drawn(to_png(picture, figures), _CALL + msgspec.json.encode(data) + b");\n", figures)
    except AssetError as fault:
        return error(fault.code, str(fault))
    except MemoryError:
        return error(Code.TOO_LARGE, "there is not enough memory to draw it; split it, or use fewer --jobs")


def is_viewer_script(data: bytes) -> bool:
    return data.startswith(_CALL)
