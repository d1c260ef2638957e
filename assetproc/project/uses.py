"""Reads what a game's own files state of its images, for `init`."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from xml.etree import ElementTree

from assetproc.diagnostics import AssetError, Code, Diagnostic, warning
from assetproc.engines.godot import text as godot_text
from assetproc.engines.godot.reading import uses as godot
from assetproc.engines.godot.reading.project import GodotProject
from assetproc.engines.ldtk import scan as ldtk
from assetproc.engines.tiled import scan as tiled
from assetproc.engines.uses import Use
from assetproc.files.sources import Sources, folded_name
from assetproc.formats.atlases.cells import Size
from assetproc.formats.atlases.description import searchable_text

_OWN_EXPORT = re.compile(r"^\s*(;|<!--) Written by assetproc", re.MULTILINE)
_UNITY_SINGLE = re.compile(r"^\s+spriteMode: 1\s*$", re.MULTILINE)

_Reader = Callable[[str, bytes], Iterable[Use]]


def _unity_uses(path: str, data: bytes) -> Iterator[Use]:
    """A build reads the .meta of an image with several sprites. This is the other kind."""
    yield Use(os.path.splitext(path)[0], path)


# By ending. Where other programs have files of that ending too, a reader comes with what marks out its own.
_READERS: dict[str, list[tuple[re.Pattern[str] | None, _Reader]]] = {
    ".tmx": [(None, tiled.uses_in_xml)],
    ".tsx": [(re.compile(r"<tileset\s"), tiled.uses_in_xml)],
    ".xml": [(re.compile(r"<tileset\s[^>]*tilewidth="), tiled.uses_in_xml)],
    ".tmj": [(None, tiled.uses_in_json)],
    ".tsj": [(None, tiled.uses_in_json)],
    ".ldtk": [(None, ldtk.uses_in_project)],
    ".json": [
        (re.compile(r'"tileGridSize"\s*:'), ldtk.uses_in_project),
        (re.compile(r'"(firstgid|tilecount|tiledversion)"\s*:'), tiled.uses_in_json),
    ],
    ".meta": [(_UNITY_SINGLE, _unity_uses)],
}
_GODOT_ENDINGS = (".tscn", ".tres")


class Uses:
    """All that a folder's project files state, by image."""

    def __init__(self, uses: Iterable[Use]) -> None:
        self._by_path: dict[str, list[Use]] = defaultdict(list)
        self._lost: dict[tuple[str, Size], list[Use]] = defaultdict(list)
        for use in uses:
            self._by_path[image_key(use.image)].append(use)
            if use.image_size and not os.path.exists(use.image):
                name = folded_name(os.path.basename(use.image))
                self._lost[name, use.image_size].append(use._replace(is_description=False))

    def of(self, path: str, size: Size) -> list[Use]:
        """Many games load a map's images themselves, so its paths go stale unnoticed. Then name and size decide."""
        return self._by_path.get(image_key(path)) or self._lost.get((folded_name(os.path.basename(path)), size), [])


def read_projects(paths: list[str], folder: str) -> tuple[Uses, list[Diagnostic]]:
    """The uses that those files state, and a warning for each file that is damaged."""
    warnings: list[Diagnostic] = []
    uses = Uses([*_godot_uses(paths, folder, warnings), *_other_uses(paths, warnings)])
    return uses, sorted(warnings, key=lambda diagnostic: diagnostic.path)


def image_key(path: str) -> str:
    """A project made on Windows or macOS may spell a name in any letter case."""
    return folded_name(os.path.abspath(path))


def _other_uses(paths: list[str], warnings: list[Diagnostic]) -> Iterator[Use]:
    for path in paths:
        readers = _READERS.get(_ending(path), [])
        # A file that cannot be opened is worth a warning only if its ending shows what it is.
        with _reporting(path, warnings if any(mark is None for mark, _ in readers) else []):
            data = Sources(path).read() if readers else b""
            text = searchable_text(data)
            read = next((read for mark, read in readers if mark is None or mark.search(text)), None)
            if read and not _OWN_EXPORT.search(text, 0, 1000):
                with _reporting(path, warnings):
                    yield from read(os.path.abspath(path), data)


def _godot_uses(paths: list[str], folder: str, warnings: list[Diagnostic]) -> Iterator[Use]:
    @cache
    def project_of(inner: str) -> GodotProject | None:
        if os.path.isfile(os.path.join(inner, "project.godot")):
            return GodotProject(inner)
        return None if os.path.dirname(inner) == inner else project_of(os.path.dirname(inner))

    top = os.path.abspath(folder)
    if (outer := project_of(top)) and outer.root != top:
        message = "its scenes outside the config's folder are not read; run init in the project's folder to use them"
        warnings.append(warning(Code.BAD_SETTING, message, os.path.join(outer.root, "project.godot")))

    # Scenes refer to one another, so all are parsed before any is read.
    loose = GodotProject(top)
    parsed = []
    for path in paths:
        if _ending(path) not in (*_GODOT_ENDINGS, ".import"):
            continue
        whole_path = os.path.abspath(path)
        project = project_of(os.path.dirname(whole_path)) or loose
        with _reporting(path, warnings):
            data = Sources(path).read()
            text = searchable_text(data)
            if _ending(path) == ".import":
                project.add_import(whole_path, text)
            elif not _OWN_EXPORT.search(text, 0, 1000):
                project.add(whole_path, godot_text.parse(data.decode("utf-8-sig")))
                parsed.append((project, path))
    for project, path in parsed:
        with _reporting(path, warnings):
            yield from godot.uses_in_file(project, os.path.abspath(path))


@contextmanager
def _reporting(path: str, warnings: list[Diagnostic]) -> Iterator[None]:
    try:
        yield
    except AssetError as fault:
        warnings.append(warning(fault.code, f"{fault}, then run init --update", path))
    except (ValueError, LookupError, RecursionError, ElementTree.ParseError) as fault:
        message = f"cannot read what it states ({fault}), so its images' cuts may be guesses; mend it and check them"
        warnings.append(warning(Code.UNREADABLE, message, path))


def _ending(path: str) -> str:
    return os.path.splitext(path)[1].lower()
