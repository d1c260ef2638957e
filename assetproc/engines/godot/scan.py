"""Finds the assets that a Godot project uses, and how it cuts, places and scales them."""

import os
import re
from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from assetproc.engines.godot.reading.images import image_references
from assetproc.engines.godot.reading.imports import Import, read_import
from assetproc.engines.godot.reading.project import GodotProject
from assetproc.engines.godot.text import Section, parse
from assetproc.engines.references import Reference, model_use
from assetproc.files.text import decode_text

# Only these properties are kept in the cache. The rest of a scene, such as scripts and map data, is far larger.
_NEEDED = re.compile(
    r"texture.*|icon|normal|pressed|frame_.*|diffuse_texture|load_path|atlas|region.*|margins?|separation"
    r"|[hv]frames|centered|offset|(sprite_)?frames|animations|material|particles_.*"
    r"|sources/\d+|\d+:\d+/(0|size_in_atlas|animation_.*)|\d+/(texture|region|tile_mode|is_autotile|autotile/.*(size|ing))"
    r"|anims/.*|libraries.*|_data|tracks/\d+/(path|keys|interp)|root_node|unique_name_in_owner"
)


class Summary(Struct, array_like=True, gc=False):
    """This holds a scene or a resource, or an .import file. With neither, the file is project.godot."""

    sections: list[Section] = []
    imported: Import | None = None


def summarize(data: bytes, extension: str) -> Summary:
    if extension == ".godot":
        return Summary()
    if extension == ".import":
        return Summary(imported=read_import(decode_text(data)))
    sections = parse(decode_text(data, "strict"))
    needed = ({key: text for key, text in each.properties.items() if _NEEDED.fullmatch(key)} for each in sections)
    return Summary([section._replace(properties=kept) for section, kept in zip(sections, needed, strict=True)])


def link(summaries: dict[str, Summary]) -> dict[str, tuple[Summary, GodotProject]]:
    """Add each file to the project that it lies in, since scenes refer to one another. A folder may hold several."""
    loose = GodotProject(os.path.commonpath([os.path.dirname(path) for path in summaries]))
    roots = {os.path.dirname(path) for path in summaries if _is_project_file(path)}

    @cache
    def project_of(folder: str) -> GodotProject:
        if folder in roots:
            return GodotProject(folder)
        return loose if os.path.dirname(folder) == folder else project_of(os.path.dirname(folder))

    linked = {path: (summary, project_of(os.path.dirname(path))) for path, summary in summaries.items()}
    for path, (summary, project) in linked.items():
        if summary.imported:
            project.add_import(path, summary.imported)
        elif summary.sections:
            project.add(path, summary.sections)
    return linked


def references(path: str, linked: dict[str, tuple[Summary, GodotProject]]) -> Iterator[Reference]:
    summary, project = linked[path]
    if summary.sections:
        yield from image_references(project, path)
    elif summary.imported and summary.imported.scale is not None:
        yield Reference(os.path.splitext(path)[0], model_use(scale=summary.imported.scale))
    elif _is_project_file(path):  # Godot converts every FBX to metres with Y up, and poses its skin.
        yield Reference(os.path.join(project.root, "*.fbx"), model_use(fbx_units="m", fbx_up="y", pose="posed"))


def _is_project_file(path: str) -> bool:
    return os.path.basename(path).lower() == "project.godot"
