"""The depfile, in the part of Make's syntax that ninja reads too."""

import os
import re
from collections.abc import Collection

from assetproc.diagnostics import Code, warning
from assetproc.files.writing import write_marked
from assetproc.pipeline.tally import Tally
from assetproc.project.assets import Asset, FilesRead
from assetproc.project.file_kinds import BUILD_ENDINGS

_UNKNOWN_TO_MAKE = re.compile(r"[=;|\x00-\x1f]")  # it has no escape for these
_SPLIT_BY_NINJA = re.compile("['&\"`^<>?*\x7f]")  # into names of no file, so that the step runs every time


def write_depfile(
    path: str, assets: list[Asset], files_read: FilesRead, config: str | None, typed: Collection[str], tally: Tally
) -> None:
    """`typed` are the PATHs. The build system that passed one knows already that the step depends on it."""
    known = {name for name in typed if _SPLIT_BY_NINJA.search(name)}
    rules, optional = [], {}
    for asset in assets:
        outputs = [asset.output(ending) for ending in asset.endings]
        inputs = [name for name in [*asset.inputs(files_read), config] if name and name not in known]
        if not outputs:
            continue
        if _UNKNOWN_TO_MAKE.search("".join(inputs + outputs)):
            message = "Make cannot name a path that holds = ; or |, so the depfile leaves this out; rename it"
            tally.note_asset(asset, [warning(Code.UNWRITABLE, message)])
            continue
        if (split := next(filter(_SPLIT_BY_NINJA.search, inputs), None)) and "MAKELEVEL" not in os.environ:
            message = f"ninja cannot read {split} in a depfile, and would build this every time; rename that"
            tally.note_asset(asset, [warning(Code.UNWRITABLE, message)])
        rules += [f"{_escape(output)}: {' '.join(map(_escape, inputs))}\n" for output in outputs]
        optional.update(dict.fromkeys(name for name in inputs if name != asset.path))
    # With a rule of its own, an atlas, buffer or config that is deleted makes Make rebuild rather than stop.
    rules += [f"{_escape(name)}:\n" for name in optional]
    tally.note(write_marked(path, os.fsencode("".join(rules)), _is_depfile))


def _escape(path: str) -> str:
    drive, rest = os.path.splitdrive(path.replace(os.sep, "/"))
    return drive + re.sub(r"[ #:]", r"\\\g<0>", rest).replace("$", "$$")


def _is_depfile(data: bytes) -> bool:
    """ninja allows no comment, so the mark is that every rule with inputs makes one of our outputs."""
    lines = map(os.fsdecode, data.splitlines())  # as text they would also be split at U+2028
    is_ours = [any(f"{ending}: " in line for ending in BUILD_ENDINGS) for line in lines if not line.endswith(":")]
    return bool(is_ours) and all(is_ours)
