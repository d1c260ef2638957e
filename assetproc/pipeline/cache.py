"""Each asset's last result, with all that it depended on, and whether that still holds."""

import hashlib
import os
from functools import cache

from msgspec import Struct

from assetproc.diagnostics import Diagnostic
from assetproc.files.sources import InputFile, digest, settled, stamp
from assetproc.files.store import tool_digest
from assetproc.project.assets import Asset
from assetproc.settings.model import ModelSettings
from assetproc.settings.sprite import SpriteSettings


class Entry(Struct, array_like=True, gc=False):
    tool: bytes
    settings: bytes
    atlases: tuple[bytes, ...]
    input_files: list[InputFile]
    inputs: bytes  # one digest of all the above, by which an output is known to be made from this entry
    diagnostics: list[Diagnostic]
    result: bytes  # left encoded, since a run with nothing to do never needs it


def new_entry(asset: Asset, input_files: list[InputFile], diagnostics: list[Diagnostic], result: bytes) -> Entry:
    tool, settings = tool_digest(), _settings_digest(asset.shape_settings)
    atlases = tuple(map(os.fsencode, asset.atlases))
    files = (part for file in input_files for part in (file.reference, file.digest))
    inputs = hashlib.sha256(b"\0".join([tool, settings, *atlases, *files])).digest()[:16]
    return Entry(tool, settings, atlases, input_files, inputs, diagnostics, result)


def why_outdated(entry: Entry, asset: Asset) -> tuple[str | None, bool]:
    """The reason to measure the asset again, if any; and whether the entry has gained stamps worth saving."""
    if entry.tool != tool_digest():
        return "assetproc or one of its libraries changed", False
    if entry.settings != _settings_digest(asset.shape_settings):
        return "its settings changed", False
    if (entry.atlases or asset.atlases) and entry.atlases != tuple(map(os.fsencode, asset.atlases)):
        return "an atlas description came or went", False
    restamped = False
    for index, file in enumerate(entry.input_files):
        path = asset.path if index == 0 else os.path.join(asset.place.source, os.fsdecode(file.reference))
        try:
            now = stamp(path, os.stat(path))
            if now != file.stamp:
                file.stamp, restamped = settled(now), True  # before reading, so that an edit meanwhile shows later
                if now[0] != file.size or digest(path) != file.digest:
                    return f"{path} changed", False
        except OSError:
            return f"{path} cannot be read", False
    return None, restamped


@cache
def _settings_digest(settings: SpriteSettings | ModelSettings) -> bytes:
    return hashlib.sha256(repr(settings).encode()).digest()[:16]
