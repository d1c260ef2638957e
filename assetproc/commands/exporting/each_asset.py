"""Exports to a target that writes files for each asset."""

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from assetproc.commands.exporting.files import Save, Target, load_target, not_exported, previous_bytes
from assetproc.diagnostics import Diagnostic
from assetproc.engines.exporting.target import FileForEach, OneAsset
from assetproc.files.paths import prefix_of, relative_path, relative_prefix
from assetproc.pipeline.measure import Measured
from assetproc.project.assets import Asset
from assetproc.project.file_names import asset_kind
from assetproc.project.folders import below_root
from assetproc.project.plan import Plan


class Exported(NamedTuple):
    diagnostics: list[Diagnostic]
    paths: list[str]  # These are all the files that the asset could have, whether or not it has them.
    leftovers: list[str]  # An earlier run wrote these, and the asset no longer gets them.


def export_asset(target: FileForEach[Any], out: str, measured: Measured, save: Save) -> Exported:
    asset = measured.asset
    paths = {suffix: _folder_for(asset, out) + asset.name + suffix for suffix in target.suffixes}
    if asset.is_in_doubt and any(map(os.path.exists, paths.values())):
        return Exported([], list(paths.values()), [])
    files, omissions = target.render(seen_from(_folder_for(asset, out), measured))
    found = not_exported(omissions) + [each for suffix in files for each in save(target, paths[suffix], files[suffix])]
    leftovers = [path for suffix, path in paths.items() if suffix not in files and _is_ours(target, path)]
    return Exported(found, list(paths.values()), leftovers)


def seen_from(folder: str, measured: Measured) -> OneAsset[Any]:
    """Return the asset as an exporter takes it, for a file that lies in that folder."""
    asset, result = measured.asset, measured.result
    path = relative_prefix(asset.place.source, folder) + asset.name
    chosen = frozenset(result.chosen_frames)
    return OneAsset(measured.record, asset.settings, path, result.is_tileset, result.has_clear_pixels, chosen)


def exported_files(name: str, out: str, plan: Plan, except_for: list[Asset]) -> Iterator[tuple[str, str]]:
    """Yield each file that the target wrote for an asset under the run's PATHs, with that asset, which may be gone.

    A folder that lies behind a link is added to the plan's, so that nothing in it is deleted.
    """
    project, spared = plan.project, {(asset.place.from_root, asset.name) for asset in except_for}
    for typed in project.paths:
        top = typed if os.path.isdir(typed) else os.path.dirname(typed) or "."
        out_top = os.path.normpath(os.path.join(out, below_root(project, top)))
        for folder in project.listings.walk(out_top) if top == typed else [project.listings.folder(prefix_of(out_top))]:
            prefix = prefix_of(top) + folder.prefix[len(prefix_of(out_top)) :]
            from_root = relative_prefix(prefix, project.root)
            for file in folder.files:
                source = _asset_name_in(file)
                if not source or (from_root, source) in spared or relative_path(prefix + source, typed) is None:
                    continue
                target = load_target(name)
                is_named_so = isinstance(target, FileForEach) and file.removeprefix(source) in target.suffixes
                if is_named_so and project.selected(prefix, [source]) and _is_ours(target, folder.prefix + file):
                    plan.linked.update([folder.prefix] if folder.linked else [])
                    yield folder.prefix + file, prefix + source


def _folder_for(asset: Asset, out: str) -> str:
    return os.path.join(out, *asset.place.from_root.split("/"))


def _asset_name_in(file: str) -> str | None:
    """Return hero.png for hero.png.tscn, and tank.glb for tank.glb.collision.glb."""
    return next((name for parts in (1, 2) if (name := file.rsplit(".", parts)[0]) != file and asset_kind(name)), None)


def _is_ours(target: Target, path: str) -> bool:
    return bool(target.mark.search(previous_bytes(path)))
