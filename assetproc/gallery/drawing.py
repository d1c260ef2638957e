"""Makes one asset's files for the gallery. This runs in a worker process, because it reads the art again."""

from importlib import import_module
from typing import NamedTuple
from zlib import crc32

import msgspec
from msgspec.structs import replace

from assetproc.diagnostics import AssetError, Code, Diagnostic, error
from assetproc.gallery.figures import Figures, to_png
from assetproc.kinds.jobs import AssetSpec
from assetproc.sidecar.records import Sidecar

SCRIPT_SUFFIX = ".preview.js"
# A page on disk may run a script but may not read a file. So the viewer's data is wrapped in a call to this function.
_CALL = b"assetprocLoaded("


class Drawn(NamedTuple):
    picture: bytes  # The card's picture, as a PNG.
    script: bytes  # The viewer's data.
    figures: Figures


def draw(spec: AssetSpec, record: Sidecar, warnings: list[Code]) -> Drawn | Diagnostic:
    """Draw the asset, or return the error that prevents it. `warnings` are the ones that the asset's card shows.

    The kind's `preview` function returns the picture, the viewer's data and the figures. The data's "scene" names
    the class in page/ that shows it.
    """
    try:
        picture, data, figures = import_module(f"assetproc.gallery.{record.kind}").preview(record, spec, warnings)
    except AssetError as failure:
        return error(failure.code, str(failure))
    script = _CALL + msgspec.json.encode(data) + b");\n"
    figures = replace(figures, version=f"{crc32(script, crc32(picture.tobytes())):08x}")
    return Drawn(to_png(picture, figures), script, figures)


def is_viewer_script(data: bytes) -> bool:
    return data.startswith(_CALL)
