"""Finds the TileSets of a file, and the image that each of their atlas sources shows."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from assetproc.engines.exporting.target import OneAsset
from assetproc.engines.godot.edit.file import TextFile
from assetproc.engines.godot.reading.imports import read_import
from assetproc.engines.godot.reading.project import GodotProject, Value
from assetproc.engines.godot.reading.textures import texture_references
from assetproc.engines.godot.text import Section, parse, references
from assetproc.engines.references import file_key, resolve
from assetproc.files.text import decode_text
from assetproc.sidecar.sprites import Sprite

_RESOURCES_TO_READ = ("AtlasTexture", "CanvasTexture", "Texture2D", "PhysicsMaterial")


class Source(NamedTuple):
    name: str  # This is what a message calls it.
    asset: int | None = None  # This is None if the source shows none of the assets.
    corner: tuple[int, int] = (0, 0)  # Its texture starts here in the image, since it may be an AtlasTexture.


class TileSet(NamedTuple):
    section: int
    sources: dict[int, Source]  # These are its built-in atlas sources, by their sections.

    @property
    def assets(self) -> set[int]:
        return {source.asset for source in self.sources.values() if source.asset is not None}


class TileSetFile:
    """A scene or a resource that is to take the shapes of some assets, which are named by their indices."""

    def __init__(self, data: bytes, assets: list[OneAsset[Sprite]], path: str) -> None:
        """Raise ValueError if the file is damaged."""
        self.text, self.path = TextFile(data), os.path.abspath(path)
        self.project = _project_around(self.path, self.text.sections, [resolve(self.path, a.path) for a in assets])
        self.image_keys = [file_key(self.path, asset.path) for asset in assets]
        self.tile_sets = list(self._find_tile_sets())

    def _find_tile_sets(self) -> Iterator[TileSet]:
        sections = self.text.sections
        types = [self.text.type_of(index) for index in range(len(sections))]
        # Each source is taken out when its TileSet is found, because Godot allows a source in only one.
        unclaimed = {
            sections[i].attributes.get("id"): i for i, kind in enumerate(types) if kind == "TileSetAtlasSource"
        }
        for section in (index for index, kind in enumerate(types) if kind == "TileSet"):
            sources = {}
            for name, value in sections[section].properties.items():
                for kind, identifier in references(value) if name.startswith("sources/") else ():
                    if kind == "Sub" and identifier in unclaimed:
                        index = unclaimed.pop(identifier)
                        sources[index] = self._source(name.replace("sources/", "source "), sections[index])
            yield TileSet(section, sources)

    def _source(self, name: str, section: Section) -> Source:
        for shown in texture_references(self.project, Value(section.properties.get("texture", ""), self.path)):
            if (key := file_key(self.path, shown.asset)) in self.image_keys:
                left, top, *_ = shown.use.region or (0, 0)
                return Source(name, self.image_keys.index(key), (round(left), round(top)))
        return Source(name)


def _project_around(path: str, sections: list[Section], images: list[str]) -> GodotProject:
    """Return as much of the project as it takes to follow the file's textures and materials. Paths are absolute."""
    project = GodotProject(_root(path, sections))
    for image in images:  # The file may name an image by the uid in its .import file.
        with suppress(OSError, ValueError):
            project.add_import(f"{image}.import", read_import(decode_text(Path(f"{image}.import").read_bytes())))
    pending, seen = [(path, sections)], {path}
    while pending:
        file, contents = pending.pop()
        project.add(file, contents)
        for external in _externals(contents):
            other = project.path_of(external, file)
            if external.get("type") in _RESOURCES_TO_READ and other.endswith(".tres") and other not in seen:
                seen.add(other)
                with suppress(OSError, ValueError):  # Reading the project has reported a damaged file already.
                    pending.append((other, parse(decode_text(Path(other).read_bytes()))))
    return project


def _root(path: str, sections: list[Section]) -> str:
    """Return the folder that res:// stands for. With no project.godot, take the first that has the file's images."""
    folders = Path(path).parents
    used = [each["path"][6:] for each in _externals(sections) if each.get("path", "").startswith("res://")]
    candidates = (folder for names in (["project.godot"], used) for folder in folders if _holds_any(folder, names))
    return str(next(candidates, folders[0]))


def _holds_any(folder: Path, names: list[str]) -> bool:
    return any(os.path.isfile(os.path.join(folder, name)) for name in names)


def _externals(sections: list[Section]) -> Iterator[dict[str, str]]:
    return (section.attributes for section in sections if section.tag == "ext_resource")
