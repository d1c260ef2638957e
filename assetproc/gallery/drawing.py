"""One asset and its record in, its files for the gallery out. This runs in a worker, since it reads the art again."""

from typing import NamedTuple

import msgspec

from assetproc.diagnostics import AssetError, Code, Diagnostic, error
from assetproc.gallery.figures import Figures, to_png
from assetproc.process import Job
from assetproc.settings.sprite import SpriteSettings
from assetproc.sidecar.models import Model
from assetproc.sidecar.sprites import Sprite
from assetproc.stages import Stages

# A page on disk may run a script but not read a file, so the viewer's data is a call to page/viewer/loading.js.
_CALL = b"assetprocLoaded("


class Drawn(NamedTuple):
    picture: bytes  # a PNG
    script: bytes  # what the viewer draws
    figures: Figures


def draw(job: Job, record: Sprite | Model, warnings: list[Code]) -> Stages[Drawn | Diagnostic]:
    """`warnings` are those that the asset's card shows. A diagnostic says why it cannot be drawn."""
    try:
        # Imported here, so that a process pays only for the kind of asset that it meets.
        if isinstance(job.settings, SpriteSettings):
            from assetproc.gallery.sprite import preview_sprite

            assert isinstance(record, Sprite)
            picture, data, figures = yield from preview_sprite(record, job.path, job.settings, job.atlases, warnings)
        else:
            from assetproc.gallery.model import preview_model

            assert isinstance(record, Model)
            picture, data, figures = preview_model(record, job.path, job.settings)
        yield
        return Drawn(to_png(picture, figures), _CALL + msgspec.json.encode(data) + b");\n", figures)
    except AssetError as fault:
        return error(fault.code, str(fault))
    except MemoryError:
        return error(Code.TOO_LARGE, "there is not enough memory to draw it; split it, or use fewer --jobs")


def is_viewer_script(data: bytes) -> bool:
    return data.startswith(_CALL)
