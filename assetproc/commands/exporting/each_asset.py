"""Exports to a target that writes files for each asset."""

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from assetproc.commands.exporting.files import Save, is_ours, load_target, not_exported
from assetproc.diagnostics import Diagnostic
from assetproc.engines.exporting.target import FileForEach, OneAsset
from assetproc.files.listing import Folder
from assetproc.files.paths import prefix_of, relative_path, relative_prefix
from assetproc.pipeline.measure import Measured
from assetproc.project.assets import Asset
from assetproc.project.file_names import asset_kind
from assetproc.project.folders import below_root
from assetproc.project.plan import Plan
from assetproc.project.project import Project


class Exported(NamedTuple):
    diagnostics: list[Diagnostic]
    leftovers: list[str]  # An earlier run wrote these, and the asset no longer gets them.


def asset_paths(target: FileForEach[Any], out: str, asset: Asset) -> dict[str, str]:
    """Map each of the target's suffixes to the asset's file with that suffix, whether or not the asset gets one."""
    return {suffix: _folder_for(asset, out) + asset.name + suffix for suffix in target.suffixes}


def export_asset(target: FileForEach[Any], out: str, measured: Measured, save: Save) -> Exported:
    """Save the asset's files. While a project file that uses the asset is damaged, existing files stay as they are."""
    asset = measured.asset
    paths = asset_paths(target, out, asset)
    if asset.is_in_doubt and any(map(os.path.exists, paths.values())):
        return Exported([], [])
    files, omissions = target.render(exporter_input(measured, _folder_for(asset, out)))
    found = not_exported(omissions) + [each for suffix in files for each in save(target, paths[suffix], files[suffix])]
    leftovers = [path for suffix, path in paths.items() if suffix not in files and is_ours(target, path)]
    return Exported(found, leftovers)


def exporter_input(measured: Measured, folder: str) -> OneAsset[Any]:
    """Return what an exporter needs to know of the asset, in order to write a file in `folder`."""
    asset, result = measured.asset, measured.result
    path = relative_prefix(asset.place.source, folder) + asset.name
    chosen = frozenset(result.chosen_frames)
    return OneAsset(measured.record, asset.settings, path, result.is_tileset, result.has_clear_pixels, chosen)


def exports_on_disk(name: str, out: str, plan: Plan, except_for: list[Asset]) -> Iterator[tuple[str, str]]:
    """Yield the path of each file that the target wrote for the run's PATHs, and of its asset, which may be gone.

    A folder that lies behind a link is added to `plan.linked`, so that nothing in it is deleted.
    """
    project, skipped = plan.project, {(asset.place.from_root, asset.name) for asset in except_for}
    for path in project.paths:
        for source_prefix, folder in _export_folders(project, path, out):
            from_root = relative_prefix(source_prefix, project.root)
            for file in folder.files:
                source = _asset_name_in(file)
                if not source or (from_root, source) in skipped or relative_path(source_prefix + source, path) is None:
                    continue
                target = load_target(name)  # This is slow to import, so it waits until some file may be an export.
                has_suffix = isinstance(target, FileForEach) and file.removeprefix(source) in target.suffixes
                if has_suffix and project.selected(source_prefix, [source]) and is_ours(target, folder.prefix + file):
                    plan.linked.update([folder.prefix] if folder.linked else [])
                    yield folder.prefix + file, source_prefix + source


def _export_folders(project: Project, path: str, out: str) -> Iterator[tuple[str, Folder]]:
    """Yield each folder of `out` that may hold exports for one PATH, after the prefix of the assets that it mirrors."""
    top = path if os.path.isdir(path) else os.path.dirname(path) or "."
    out_top = os.path.normpath(os.path.join(out, below_root(project, top)))
    for folder in project.listings.walk(out_top) if top == path else [project.listings.folder(prefix_of(out_top))]:
        yield prefix_of(top) + folder.prefix.removeprefix(prefix_of(out_top)), folder


def _folder_for(asset: Asset, out: str) -> str:
    return prefix_of(out) + asset.place.from_root.replace("/", os.sep)


def _asset_name_in(file: str) -> str | None:
    """Return hero.png for hero.png.tscn, and tank.glb for tank.glb.collision.glb."""
    return next((name for parts in (1, 2) if (name := file.rsplit(".", parts)[0]) != file and asset_kind(name)), None)
