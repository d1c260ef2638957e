"""Finds the images that Godot's scenes and resources use, and how they cut them."""

import os
from collections.abc import Iterator
from functools import cache

from assetproc.engines.godot import text
from assetproc.engines.godot.reading.project import GodotProject
from assetproc.engines.godot.reading.uses import uses_in_file
from assetproc.engines.references import Reference
from assetproc.files.text import decode_text

Summary = list[text.Section] | str


def summarize(data: bytes, extension: str) -> Summary:
    return decode_text(data) if extension == ".import" else text.parse(decode_text(data, "strict"))


def link(summaries: dict[str, Summary]) -> dict[str, GodotProject]:
    """Put each file into its project, since scenes refer to one another. Return the project of each scene."""
    loose = GodotProject(os.path.commonpath([os.path.dirname(path) for path in summaries]))

    @cache
    def project_of(folder: str) -> GodotProject:
        if os.path.isfile(os.path.join(folder, "project.godot")):
            return GodotProject(folder)
        return loose if os.path.dirname(folder) == folder else project_of(os.path.dirname(folder))

    projects = {}
    for path, summary in summaries.items():
        project = project_of(os.path.dirname(path))
        if isinstance(summary, str):
            project.add_import(path, summary)
        else:
            project.add(path, summary)
            projects[path] = project
    return projects


def references(path: str, projects: dict[str, GodotProject]) -> Iterator[Reference]:
    if path in projects:
        yield from uses_in_file(projects[path], path)
