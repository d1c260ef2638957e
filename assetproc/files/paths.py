"""Works on paths as plain strings, since with 10,000 assets pathlib would cost more than the rest of a run.

A *prefix* is a folder's path that is ready for a file name to be added, such as "art/", or "" for the current folder.
"""

import os

from assetproc.diagnostics import UsageError
from assetproc.files.sources import folded_name, other_spelling


def prefix_of(folder: str) -> str:
    return "" if folder == "." else os.path.join(folder, "")


def relative_path(path: str, base: str) -> str | None:
    """Return the path from `base` with forward slashes, or None if it lies outside even once links are resolved."""
    for resolve in (os.path.abspath, os.path.realpath):
        inner, outer = prefix_of(resolve(path)), prefix_of(resolve(base))
        if os.path.normcase(inner).startswith(os.path.normcase(outer)):
            return inner[len(outer) : -1].replace(os.sep, "/")
    return None


def relative_prefix(folder: str, base: str, follow_links: bool = True) -> str:
    """Return the folder's prefix from `base`, with forward slashes. It starts with '..' if the folder is outside."""
    relative = relative_path(folder or ".", base) if follow_links else None
    if relative is None:
        try:
            relative = os.path.relpath(folder or ".", base).replace(os.sep, "/")
        except ValueError:  # The folder is on another drive.
            relative = os.path.abspath(folder).replace(os.sep, "/")
    return "" if relative in ("", ".") else relative + "/"


def without_detours(path: str) -> str:
    """Shorten maps/../art/a.png to art/a.png, unless a link makes those two different files."""
    if ".." not in path:
        return path
    short = os.path.normpath(path)
    return short if os.path.realpath(short) == os.path.realpath(path) else path


def is_gone(path: str) -> bool:
    """Return whether the file surely does not exist. A file in an unreadable folder may still be there."""
    try:
        os.lstat(path)
    except OSError as failure:
        return isinstance(failure, FileNotFoundError | NotADirectoryError)
    return False


def spelling_on_disk(folder: str, path: str) -> str:
    """Return a path from the folder, with its letter case corrected if it does not exist as it is written.

    A file that was saved on Windows or macOS may name another in any letter case.
    """
    if not path or os.path.exists(os.path.join(folder, path)):
        return path
    parent, name = os.path.split(path)
    parent = parent if parent == path else spelling_on_disk(folder, parent)
    is_there = os.path.exists(os.path.join(folder, parent, name))
    return os.path.join(parent, name if is_there else other_spelling(os.path.join(folder, parent, name)) or name)


class DiskSpelling:
    """Corrects the case of typed paths. Windows and macOS accept any case, but outputs must not depend on it."""

    def __init__(self) -> None:
        self._listings: dict[str, tuple[set[str], dict[str, str]]] = {}

    def of(self, path: str) -> str:
        """Return the path with each name spelt as its folder lists it."""
        if not os.path.isabs(path) and self._respelt(here := os.getcwd()) != here:
            path = os.path.abspath(path)  # Windows also keeps the current folder as it was typed.
        return self._respelt(path)

    def _respelt(self, path: str) -> str:
        folder, name = os.path.split(path)
        if not folder or folder == path:
            return self._listed("", name) if name else path
        return self._respelt(folder) + path[len(folder) : len(path) - len(name)] + self._listed(folder, name)

    def _listed(self, folder: str, name: str) -> str:
        if not os.path.lexists(os.path.join(folder, name.swapcase())):  # The disk is case-sensitive.
            return name
        if folder not in self._listings:
            try:
                names = os.listdir(folder or ".")
            except OSError:
                names = []
            self._listings[folder] = set(names), {folded_name(listed): listed for listed in names}
        exact, folded = self._listings[folder]
        return name if name in exact else folded.get(folded_name(name), name)


def expand_path(typed: str) -> list[str]:
    """Return the files that a PATH argument stands for. Windows shells leave ~ and wildcards to the program."""
    if os.path.lexists(typed):
        return [typed]
    path = os.path.expanduser(typed)
    if os.path.lexists(path):
        return [path]
    from glob import glob

    # On Windows a bracket is a plain character, as in 'pack [free]', so that reading is tried first.
    matches = glob(path.replace("[", "[[]"), recursive=True) or glob(path, recursive=True)
    if not matches:
        raise UsageError(f"{typed}: no such file or folder; check the path")
    return sorted(matches)
