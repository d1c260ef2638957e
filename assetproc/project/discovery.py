"""Lists folders."""

import os
from collections import deque
from collections.abc import Callable, Iterator

from msgspec import Struct

from assetproc.files.paths import prefix_of
from assetproc.project.file_kinds import is_temporary

_NEVER_ENTERED = ("__MACOSX", "node_modules")
_DOTNET_PROJECTS = (".csproj", ".mgcb", ".contentproj")
_DOTNET_OUTPUTS = ("bin", "obj")


class Folder(Struct):
    prefix: str  # its path as typed, ready for a file's name to be added
    linked: bool = False  # reached through a link, so nothing in it may be deleted
    files: list[str] = []
    folders: list[str] = []
    temporaries: list[str] = []  # left by a build that was killed, or in use by one that is running
    fault: OSError | None = None


def list_folder(prefix: str, linked: bool = False) -> Folder:
    folder = Folder(prefix, linked)
    try:
        with os.scandir(prefix or ".") as entries:
            for entry in entries:
                name = entry.name
                if name[0] == ".":
                    if is_temporary(name):
                        folder.temporaries.append(prefix + name)
                elif entry.is_file(follow_symlinks=False) or not os.path.isdir(entry.path):  # the first needs no stat
                    folder.files.append(name)
                else:
                    folder.folders.append(name)
    except OSError as fault:
        folder.fault = fault
    return folder


def walk(top: str, skips: Callable[[str], bool], out: str | None = None) -> Iterator[Folder]:
    """The folder and all below it, but not `out`. Links come last, and none leads to a folder a second time.

    The exception is a link in the folder's own tree when there is an `out`, where each name gets its own outputs.
    """
    real_top, real_out = os.path.realpath(top), out and os.path.realpath(out)
    pending = deque([(prefix_of(top), real_top, False, False)])
    seen = set()
    while pending:
        prefix, real, linked, may_repeat = pending.popleft()
        if real in seen and not may_repeat:
            continue
        seen.add(real)
        folder = list_folder(prefix, linked)
        yield folder
        for name in sorted(_worth_entering(folder)):
            target = os.path.realpath(prefix + name)  # also sees Windows junctions, which are not links to Python
            if target == real_out or skips(prefix + name):
                continue
            if target == os.path.join(real, name):
                pending.appendleft((prefix + name + os.sep, target, linked, may_repeat))
            elif not any(prefix_of(inner).startswith(prefix_of(target)) for inner in (real, real_top)):  # no way up
                pending.append((prefix + name + os.sep, target, True, bool(out) and not linked))


def _worth_entering(folder: Folder) -> list[str]:
    names = [name for name in folder.folders if name not in _NEVER_ENTERED]
    copies = [name for name in names if name.lower() in _DOTNET_OUTPUTS]
    if copies and any(name.lower().endswith(_DOTNET_PROJECTS) for name in folder.files):
        return [name for name in names if name not in copies]
    return names
