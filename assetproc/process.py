"""One asset and its settings in, its verified record out. Nothing here prints or writes."""

from typing import NamedTuple

import msgspec
from msgspec import Struct

from assetproc.diagnostics import AssetError, Code, Diagnostic, error
from assetproc.files.sources import InputFile, Sources
from assetproc.settings.model import ModelSettings
from assetproc.settings.sprite import SpriteSettings
from assetproc.sidecar.codec import Format, encode
from assetproc.sidecar.models import Model
from assetproc.sidecar.sprites import Sprite
from assetproc.stages import Stages, finish

MAX_RECORD_BYTES = 2**28  # as msgpack; loaded by Python, a record takes about ten times that
OUT_OF_MEMORY = error(Code.TOO_LARGE, "there is not enough memory for it; split it, or use fewer --jobs")


class Job(Struct, frozen=True, gc=False):
    """All that decides an asset's record, apart from the contents of files."""

    path: str
    settings: SpriteSettings | ModelSettings
    atlases: tuple[str, ...] = ()  # description files that may belong to a sprite, by their paths from its folder


class Result(Struct, frozen=True, array_like=True, gc=False):
    record: Sprite | Model | None  # None if the asset failed
    diagnostics: list[Diagnostic]
    stripped: bytes | None = None  # the image without its markers, as a PNG


class Encoded(NamedTuple):
    """A result as the cache keeps it, in msgpack, which crosses a pipe several times faster than a pickled record."""

    result: bytes | None  # None if the asset failed
    sidecars: dict[Format, bytes]
    diagnostics: list[Diagnostic]
    input_files: list[InputFile]


decode_result = msgspec.msgpack.Decoder(Result).decode


def process(job: Job) -> tuple[Result, list[InputFile]]:
    """The result, and the files that it was made from."""
    return finish(_process_in_stages(job))


def _process_in_stages(job: Job) -> Stages[tuple[Result, list[InputFile]]]:
    sources = Sources(job.path)
    try:
        # Imported here, so that a process pays only for the kind of asset that it meets.
        if isinstance(job.settings, SpriteSettings):
            from assetproc.kinds.sprite.measure import measure_sprite

            result = Result(*(yield from measure_sprite(sources, job.settings, job.atlases)))
        else:
            from assetproc.kinds.model.measure import measure_model

            result = Result(*measure_model(sources, job.settings))
    except AssetError as fault:
        result = Result(None, [error(fault.code, str(fault))])
    except MemoryError:
        result = Result(None, [OUT_OF_MEMORY])
    return result, sources.input_files


def process_encoded(work: tuple[Job, tuple[Format, ...]]) -> Stages[Encoded]:
    """For a worker, which also encodes the sidecars in those formats: there a huge one can cost only its own asset."""
    job, formats = work
    result, input_files = yield from _process_in_stages(job)
    yield
    if not result.record:
        return Encoded(None, {}, result.diagnostics, input_files)
    data = msgspec.msgpack.encode(result)
    if len(data) - len(result.stripped or b"") > MAX_RECORD_BYTES:
        message = f"its shapes take over {MAX_RECORD_BYTES >> 20} MiB; split it, or ask for fewer or simpler shapes"
        return Encoded(None, {}, [error(Code.TOO_LARGE, message)], input_files)
    return Encoded(data, {format: encode(result.record, format) for format in formats}, result.diagnostics, input_files)
