"""Turns the PATHs into the folders that a run looks in, each paired with the folder of its outputs."""

import os
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from assetproc.diagnostics import Code, Diagnostic, UsageError, warning
from assetproc.files.listing import Folder
from assetproc.files.paths import prefix_of, relative_path
from assetproc.project.config.file import config_in, read_config
from assetproc.project.file_names import source_of
from assetproc.project.index import Index
from assetproc.project.project import Project


class Visit(Struct):
    """A folder of sources, and the folder of their outputs. `names` narrows it to files that were named."""

    sources: Folder
    outputs: Folder
    names: list[str] | None = None


def visits(project: Project, index: Index) -> Iterator[Visit | Diagnostic]:
    if not os.path.isdir(project.root):
        raise UsageError(f"{project.root}: the root is not a folder; correct --root or the config's root")
    named = defaultdict(list)
    for path in project.paths:
        if os.path.isdir(path):
            yield from _visit_tree(project, path)
        elif source := _named_source(project, index, path):
            # A hook may pass a mask among the changed files. The mask then stands for the sprites that use it.
            folder, name = os.path.split(source)
            served = index.helper_files(prefix_of(folder or ".")).get(name, [])
            for folder, name in map(os.path.split, [source, *served]):
                named[os.path.abspath(folder)].append((prefix_of(folder or "."), name))
        elif project.selected(os.path.dirname(path), [os.path.basename(path)]):
            message = (
                "this is not a sprite, a map or a model, going by its extension or content; name one, or its folder"
            )
            yield warning(Code.NOT_AN_ASSET, message, path)
    for files in named.values():
        prefix = files[0][0]
        sources = project.listings.folder(prefix)
        outputs = project.listings.folder(_output_prefix(project, prefix)) if project.out else sources
        yield Visit(sources, outputs, sorted({name for _, name in files}))


def _visit_tree(project: Project, top: str) -> Iterator[Visit]:
    _refuse_inside_out(project, top)
    outputs: dict[str, Folder] = {}
    if project.out:
        out_top = _output_prefix(project, top)
        outputs = {folder.prefix[len(out_top) :]: folder for folder in project.listings.walk(out_top)}
    for sources in project.listings.walk(top, project.skips_folder, project.out):
        _refuse_other_config(project, sources)
        below = sources.prefix[len(prefix_of(top)) :]
        yield Visit(sources, outputs.pop(below, Folder(out_top + below)) if project.out else sources)
    for below, folder in outputs.items():  # These output folders belong to source folders that are gone or are skipped.
        yield Visit(Folder(prefix_of(top) + below), folder)


def _named_source(project: Project, index: Index, path: str) -> str | None:
    """Return the path of the asset that a named file is, or that it is the sidecar of."""
    folder, name = os.path.split(path)
    source = source_of(name)
    if source is None:
        _refuse_inside_out(project, path)
        return path if index.kinds_in(prefix_of(folder or "."), [name]) else None
    below = relative_path(folder or ".", project.out) if project.out else None
    return (
        os.path.join(folder, source) if below is None else os.path.normpath(os.path.join(project.root, below, source))
    )


def _output_prefix(project: Project, folder: str) -> str:
    assert project.out
    return prefix_of(os.path.join(project.out, *below_root(project, folder).split("/")))


def below_root(project: Project, folder: str) -> str:
    below = relative_path(folder or ".", project.root)
    if below is None:
        raise UsageError(
            f"{folder or '.'}: this is outside the root '{project.root}', so it has no place in the output folder; "
            "give a --root that holds it"
        )
    return below


def _refuse_inside_out(project: Project, path: str) -> None:
    if project.out and relative_path(path, project.out) is not None:
        raise UsageError(f"{path}: this is inside the output folder '{project.out}'; choose another output folder")


def _refuse_other_config(project: Project, folder: Folder) -> None:
    name = config_in(folder.prefix, project.listings) if project.request.config is True else None
    if not name or not project.not_excluded(folder.prefix, [name]):
        return
    path = folder.prefix + name
    if not os.path.exists(path):
        read_config(path)  # This explains that the config is a link that leads nowhere.
    if not (project.config.path and os.path.samefile(path, project.config.path)):
        raise UsageError(f"{path}: one run takes one config; build {folder.prefix} by itself, and exclude it here")
