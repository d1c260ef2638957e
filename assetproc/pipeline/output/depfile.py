"""Writes the depfile, in the part of Make's syntax that ninja reads too."""

import os
import re
from collections.abc import Collection
from glob import glob

from assetproc.diagnostics import Code, warning
from assetproc.files.paths import without_detours
from assetproc.files.writing import write_marked
from assetproc.pipeline.tally import Tally
from assetproc.project.assets import Asset, FilesRead
from assetproc.project.file_names import BUILD_SUFFIXES

_UNKNOWN_TO_MAKE = re.compile(r"[=;|\x00-\x1f]")  # Make has no way to escape these.
# ninja splits a name at these characters into names of no file, and then runs the step every time.
_SPLIT_BY_NINJA = re.compile("[`^<>*\x7f]")
_SPLIT_BY_OLD_NINJA = re.compile("[`^<>*\x7f'&\"?]")


def write_depfile(
    path: str, assets: list[Asset], files_read: FilesRead, config: str | None, typed: Collection[str], tally: Tally
) -> None:
    """Write a rule for each output. `typed` holds the PATHs of the command."""
    # Make needs escapes for % and for wildcards, which ninja would take for part of the name. ninja leaves no sign in
    # the environment, but it always runs a command in the folder of its build file.
    for_ninja = "MAKELEVEL" not in os.environ and bool(glob("*.ninja"))
    # A step's own input need not be in the depfile, since ninja passed that path to us.
    known = {name for name in typed if for_ninja and _SPLIT_BY_OLD_NINJA.search(name)}

    def escape(name: str, is_target: bool = False) -> str:
        special = " #:" if for_ninja else " #:*?[%" if is_target else " #:*?["
        drive, rest = os.path.splitdrive(name.replace(os.sep, "/"))
        return drive + re.sub(f"[{re.escape(special)}]", r"\\\g<0>", rest).replace("$", "$$")

    rules, optional = [], {}
    for asset in (asset for asset in assets if asset.suffixes):
        outputs = [asset.output(suffix) for suffix in asset.suffixes]
        needed = [name for name in [*asset.inputs(files_read), config] if name and name not in known]
        inputs = _each_file_once(needed, typed_path=asset.path)
        if _UNKNOWN_TO_MAKE.search("".join(inputs + outputs)):
            message = "Make cannot name a path that holds = ; or |, so the depfile leaves this out; rename it"
            tally.note_asset(asset, [warning(Code.UNWRITABLE, message)])
            continue
        if for_ninja and (split := next(filter(_SPLIT_BY_NINJA.search, inputs), None)):
            message = f"ninja cannot read {split} in a depfile, and would build this every time; rename that"
            tally.note_asset(asset, [warning(Code.UNWRITABLE, message)])
        rules += [f"{escape(output, is_target=True)}: {' '.join(map(escape, inputs))}\n" for output in outputs]
        optional.update(dict.fromkeys(name for name in inputs if name != asset.path))

    # When an input that has an empty rule is deleted, Make rebuilds the output instead of stopping with an error.
    rules += [f"{escape(name, is_target=True)}:\n" for name in optional]
    tally.note(write_marked(path, os.fsencode("".join(rules)), _is_depfile))


def _each_file_once(paths: list[str], typed_path: str) -> list[str]:
    """Keep one spelling of each file. The asset's stays as it was typed, since the build file knows it by that."""
    by_file: dict[str, str] = {}
    for path in paths:
        short = without_detours(path)
        by_file.setdefault(os.path.abspath(short), path if path == typed_path else short)
    return list(by_file.values())


def _is_depfile(data: bytes) -> bool:
    """Return whether we wrote the file. ninja allows no comment, so each rule must make one of our outputs."""
    lines = map(os.fsdecode, data.splitlines())  # Splitting the decoded text would also split at U+2028.
    is_ours = [any(f"{suffix}: " in line for suffix in BUILD_SUFFIXES) for line in lines if not line.endswith(":")]
    return bool(is_ours) and all(is_ours)
