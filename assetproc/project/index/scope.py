"""Decides in which folders to look for the game's project files.

The answer must not depend on which PATHs were typed, or `build FILE` and `build FOLDER` would write different bytes.
"""

import os

from assetproc.files.paths import relative_path
from assetproc.project.project import Project

_GODOT_PROJECT = "project.godot"
_GENERAL_FOLDERS = ("~", "~/Desktop", "~/Documents", "~/Downloads", "/tmp", "$TMPDIR", "%TEMP%")


def project_folders(project: Project) -> list[str]:
    """Return the folders to search, none of which lies inside another."""
    typed = {path if os.path.isdir(path) else os.path.dirname(path) or "." for path in project.paths}
    starts = {_start_for(folder, project) for folder in typed}
    tops: list[str] = []
    for top in sorted({godot_project_around(start) or start for start in starts}, key=os.path.realpath):
        if all(relative_path(top, outer) is None for outer in tops):
            tops.append(top)
    return tops


def is_general_folder(folder: str) -> bool:
    """Return whether this is a folder, such as the home folder, that holds much more than one game."""
    real = os.path.realpath(folder)
    general = (os.path.realpath(os.path.expandvars(os.path.expanduser(name))) for name in _GENERAL_FOLDERS)
    return os.path.dirname(real) == real or real in general


def _start_for(folder: str, project: Project) -> str:
    """Return the top folder of the game that a typed folder belongs to.

    That is the config's folder, or with no config the current one, since maps often lie beside the assets' folder.
    """
    for top in (project.home, project.root):
        below = relative_path(folder, top)
        if below is not None and not is_general_folder(top):
            names = below.split("/") if below and not project.states_home else []
            inner = (os.path.normpath(os.path.join(top, *names[:depth])) for depth in range(len(names), 0, -1))
            return next((each for each in inner if os.path.exists(os.path.join(each, ".git"))), top)
    return folder


def godot_project_around(folder: str) -> str | None:
    while not os.path.isfile(os.path.join(folder, _GODOT_PROJECT)):
        parent = os.path.normpath(os.path.join(folder, os.pardir))
        if os.path.abspath(parent) == os.path.abspath(folder):
            return None
        folder = parent
    return folder
