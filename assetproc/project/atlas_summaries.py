"""What the plan needs of each file that may be a description. It is remembered, so an unchanged file costs a stat."""

import os
from collections.abc import Sequence

from msgspec import Struct

from assetproc.diagnostics import AssetError
from assetproc.files.sources import Sources, Stamp, access_remedy, portable_name, settled, stamp
from assetproc.files.store import Store, tool_digest
from assetproc.formats.atlases.description import Description, read_description
from assetproc.formats.atlases.formats import TILESET_RANK, ending_of

_MAX_BYTES = 2**26  # to parse in the parent process, where a lack of memory would end the build
_HEAD_BYTES = 2**20
_RENAME = "give it the image's stem, or state it as sprite.atlas and exclude it"


class Summary(Struct, array_like=True, gc=False):
    """A game's own data has no images and no fault."""

    images: tuple[str, ...] = ()
    is_tileset: bool = False
    fault: str | None = None


class _Kept(Struct, array_like=True, gc=False):
    tool: bytes
    stamp: Stamp
    summary: Summary


def summaries(paths: Sequence[str], cache_dir: str | None) -> list[Summary]:
    store = Store(cache_dir, "descriptions", _Kept)
    found = []
    for path, kept in zip(paths, store.load(paths), strict=True):
        now = _stamp_of(path)
        if kept and (kept.tool, kept.stamp) == (tool_digest(), now):
            found.append(kept.summary)
            continue
        summary, seen = _summarise_head(path, now) if now and now[0] >= _MAX_BYTES else _summarise(path)
        found.append(summary)
        if seen:  # there is none for a file that is very new, or could not be read
            store.put(path, _Kept(tool_digest(), seen, summary))
    store.save()
    return found


def _stamp_of(path: str) -> Stamp | None:
    try:
        return stamp(path, os.stat(path))
    except OSError:
        return None


def _summarise(path: str) -> tuple[Summary, Stamp | None]:
    sources = Sources(path)
    try:
        description = read_description(sources.read(), ending_of(path))
    except AssetError as fault:
        return Summary(fault=str(fault)), sources.input_files[0].stamp
    except MemoryError:
        return Summary(fault=f"there is not enough memory to read it; {_RENAME}"), None
    damage = description.fault and portable_name(f"the file cannot be used ({description.fault}); mend or remove it")
    return _summary(description, damage), sources.input_files[0].stamp


def _summarise_head(path: str, now: Stamp) -> tuple[Summary, Stamp | None]:
    """The start of a huge file tells whether it may be a description. If an image has its stem, a worker reads it."""
    seen = settled(now)
    try:
        with open(path, "rb") as file:
            head = read_description(file.read(_HEAD_BYTES), ending_of(path))
    except OSError as fault:
        return Summary(fault=f"cannot open the file ({fault.strerror}); {access_remedy()}"), None
    too_large = f"at {_MAX_BYTES >> 20} MiB or more it is too large to search for the image's name; {_RENAME}"
    return _summary(head, too_large if head.pages or head.fault else None), seen


def _summary(description: Description, fault: str | None) -> Summary:
    return Summary(tuple(map(portable_name, description.images)), description.rank == TILESET_RANK, fault)
