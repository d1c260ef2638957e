"""`export tiled --update`: writing into files that are the user's."""

import os
import stat
from collections import defaultdict
from collections.abc import Sequence

from assetproc.diagnostics import Code, Diagnostic, error, warning
from assetproc.engines.exporting.target import OneAsset
from assetproc.engines.tiled.edit.update import listed, update
from assetproc.files.sources import portable_name
from assetproc.files.writing import read_regular, unwritable, write_atomically
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.tally import Tally
from assetproc.project.assets import Asset
from assetproc.project.tilesets import Mention
from assetproc.sidecar.sprites import Sprite


def update_tilesets(sprites: Sequence[tuple[Asset, Sprite, Mention]], tally: Tally, progress: Progress) -> None:
    """Each tileset is written once, however many images it has."""
    by_tileset = defaultdict(list)
    for asset, record, mention in sprites:
        by_tileset[mention.tileset].append((asset, OneAsset(record, asset.settings, mention.image)))
    for path, pairs in sorted(by_tileset.items()):
        try:
            old = read_regular(path) or b""
            data, omissions, hand_drawn = update(old, [sprite for _, sprite in pairs])
        except OSError as fault:
            tally.note([unwritable(path, fault, "read")])
            continue
        except (ValueError, RecursionError) as fault:
            tally.note([error(Code.UNWRITABLE, f"cannot edit it ({fault}); save it again in Tiled", path)])
            continue
        for (asset, _), messages in zip(pairs, omissions, strict=True):
            said = [warning(Code.NOT_EXPORTED, f"in '{portable_name(path)}', {message}") for message in messages]
            tally.note_asset(asset, said)
        if hand_drawn:
            progress.explain(path, f"left alone the tiles with hand-drawn shapes: {listed(hand_drawn)}")
        if data != old:
            tally.note(_replace(path, data, progress))


def _replace(path: str, data: bytes, progress: Progress) -> list[Diagnostic]:
    """A link stays a link, and the file keeps its permissions."""
    try:
        real = os.path.realpath(path)
        mode = stat.S_IMODE(os.stat(real).st_mode)
        if not mode & stat.S_IWUSR:  # as Perforce leaves a file until it is checked out. Renaming would not mind
            return [error(Code.UNWRITABLE, "it is read-only; make it writable, or check it out", path)]
        write_atomically(real, data)
        if stat.S_IMODE(os.stat(real).st_mode) != mode:
            os.chmod(real, mode)
    except OSError as fault:
        return [unwritable(path, fault)]
    progress.explain(path, "updated")
    return []
