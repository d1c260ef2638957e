"""Lists folders, and walks the tree below one."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase

from msgspec import Struct
from msgspec.structs import replace

from assetproc.files.paths import prefix_of
from assetproc.files.sources import folded_name
from assetproc.files.writing import is_temporary

_NEVER_ENTERED = ("__MACOSX", "node_modules")
_DOTNET_PROJECTS = (".csproj", ".mgcb", ".contentproj")
_DOTNET_OUTPUTS = ("bin", "obj")


class Folder(Struct):
    """The names in one folder. Names that start with a dot are left out, except for our temporary files."""

    prefix: str  # This is the folder's path as the user typed it, ready for a file name to be added.
    linked: bool = False  # The folder was reached through a link, so nothing in it may be deleted.
    files: list[str] = []
    folders: list[str] = []
    temporaries: list[str] = []
    error: OSError | None = None

    @property
    def temporary_paths(self) -> list[str]:
        return [self.prefix + name for name in self.temporaries]


class Listings:
    """Lists folders for one run. Each folder is read from the disk only once, however many parts of the run ask."""

    def __init__(self) -> None:
        self._listed: dict[str, Folder] = {}

    def folder(self, prefix: str, linked: bool = False) -> Folder:
        key = os.path.abspath(prefix)
        if key not in self._listed:
            self._listed[key] = _read_folder(prefix)
        return replace(self._listed[key], prefix=prefix, linked=linked)

    def walk(self, top: str, skips: Callable[[str], bool] | None = None, out: str | None = None) -> Iterator[Folder]:
        """Yield `top` and every folder below it, except `out` and the folders that `skips` chooses.

        Links are followed last, and a link to a folder that was already visited is ignored. The exception is a run
        that has an output folder: there each name of a folder gets outputs of its own, so each name is visited.
        """
        real_top, real_out = os.path.realpath(top), out and os.path.realpath(out)
        pending = deque([(prefix_of(top), real_top, False, False)])
        seen = set()
        while pending:
            prefix, real, linked, may_repeat = pending.popleft()
            if real in seen and not may_repeat:
                continue
            seen.add(real)
            folder = self.folder(prefix, linked)
            yield folder
            for name in sorted(_subfolders_to_enter(folder)):
                # realpath also resolves Windows junctions, which Python does not count as links.
                target = os.path.realpath(prefix + name)
                if target == real_out or (skips and skips(prefix + name)):
                    continue
                leads_back_up = any(prefix_of(inner).startswith(prefix_of(target)) for inner in (real, real_top))
                if target == os.path.join(real, name):
                    pending.appendleft((prefix + name + os.sep, target, linked, may_repeat))
                elif not leads_back_up:
                    pending.append((prefix + name + os.sep, target, True, bool(out) and not linked))

    def glob(self, prefix: str, parts: list[str]) -> Iterator[str]:
        """Yield the files that match a glob, given as its parts between slashes, in any letter case.

        The paths start from the folder, and have forward slashes.
        """
        part, *rest = parts
        folder = self.folder(prefix)
        if part == "**":
            for below in self.walk(prefix or "."):
                start = below.prefix[len(prefix) :].replace(os.sep, "/")
                yield from (start + path for path in self.glob(below.prefix, rest or ["*"]))
        elif part in (".", "") and rest:
            yield from self.glob(prefix, rest)
        else:
            names = [".."] if part == ".." else folder.folders if rest else folder.files
            for name in (each for each in names if each == part or fnmatchcase(folded_name(each), folded_name(part))):
                yield from (f"{name}/{path}" for path in self.glob(prefix + name + os.sep, rest)) if rest else [name]


def _read_folder(prefix: str) -> Folder:
    folder = Folder(prefix)
    try:
        with os.scandir(prefix or ".") as entries:
            for entry in entries:
                name = entry.name
                if name[0] == ".":
                    if is_temporary(name):
                        folder.temporaries.append(name)
                # The first test needs no system call, and settles nearly every entry.
                elif entry.is_file(follow_symlinks=False) or not os.path.isdir(entry.path):
                    folder.files.append(name)
                else:
                    folder.folders.append(name)
    except OSError as error:
        folder.error = error
    return folder


def _subfolders_to_enter(folder: Folder) -> list[str]:
    """Return the subfolders, without those in which a package manager or a .NET build keeps copies of assets."""
    names = [name for name in folder.folders if name not in _NEVER_ENTERED]
    copies = [name for name in names if name.lower() in _DOTNET_OUTPUTS]
    if copies and any(name.lower().endswith(_DOTNET_PROJECTS) for name in folder.files):
        return [name for name in names if name not in copies]
    return names
