"""Gives each asset its settings and its job, with the job's other members and its dependencies."""

import os
from collections import defaultdict
from functools import cache, partial

from msgspec.structs import replace

from assetproc.files.paths import prefix_of, spelling_on_disk
from assetproc.kinds.jobs import Job
from assetproc.kinds.kind import Kind
from assetproc.project.assets import Asset, Place
from assetproc.project.file_names import SIDECAR_SUFFIXES, asset_kind, checked_kind
from assetproc.project.index import Index
from assetproc.project.project import Project

_FOLDER = "{folder}"  # In a group's name, this stands for the asset's folder.


def assets_in(
    project: Project, index: Index, place: Place, kinds: dict[str, Kind], with_dependencies: bool = True
) -> list[Asset]:
    """Return the named files of one folder as assets, each in a job of its own."""
    prefix, settings_of = place.source, project.settings_in(place.source)
    sidecars = tuple(SIDECAR_SUFFIXES[format] for format in project.formats)
    assets, planned = [], cache(partial(_dependency, project, index))  # A game's maps share their tilesets.
    for name, kind in kinds.items():
        path, uses = prefix + name, index.uses_of(prefix, name)
        # The commonest use comes last, so that its settings win.
        defaults = tuple([each for stated in reversed(uses) for each in stated.use.settings]) if uses else ()
        settings = settings_of(name, defaults)
        suffixes = sidecars + kind.extra_outputs(settings) if settings.sidecar else ()
        job = Job((kind.specify(prefix, name, settings, index),))
        asset = Asset(path, name, place, kind, settings, suffixes, job, 0, uses, index.damaged_files_of(path))
        if with_dependencies and (paths := kind.dependencies(prefix, name, settings, index)):
            asset = _with_dependencies(asset, {path: each for path in paths if (each := planned(prefix, path))})
        assets.append(asset)
    return assets


def with_groups_joined(project: Project, index: Index, assets: list[Asset]) -> list[Asset]:
    """Put the assets of each group into one job, together with the group's files that lie outside this run."""
    if not project.stated_values("sprite.group"):
        return assets
    in_run = {os.path.abspath(asset.path): asset for asset in assets if _group_of(asset)}
    groups: dict[str | None, list[Asset]] = defaultdict(list)
    for _, asset in sorted((_grouped_elsewhere(project, index, list(in_run.values())) | in_run).items()):
        groups[_group_of(asset)].append(asset)

    joined = {}
    for members in groups.values():
        job = Job(tuple(member.spec for member in members))
        uses = [stated for member in members for stated in member.uses]
        damaged = list({found: 0 for member in members for found in member.damaged_files})
        for number, member in enumerate(members):
            joined[member.path] = replace(member, job=job, member=number, related_uses=uses, damaged_files=damaged)
    return [joined.get(asset.path, asset) for asset in assets]


def _dependency(project: Project, index: Index, prefix: str, path: str) -> Asset | None:
    """Return the asset at that path from the folder, without dependencies of its own."""
    folder, name = os.path.split(os.path.normpath(os.path.join(prefix, spelling_on_disk(prefix, path))))
    kind, place = asset_kind(name), Place(prefix_of(folder or "."), "", "")
    return assets_in(project, index, place, {name: kind}, with_dependencies=False)[0] if kind else None


def _with_dependencies(asset: Asset, needed: dict[str, Asset]) -> Asset:
    return replace(
        asset,
        job=Job(asset.job.members, tuple(replace(each.spec, path=path) for path, each in needed.items())),
        related_uses=[stated for each in needed.values() for stated in each.uses],
        damaged_files=list({found: 0 for each in (asset, *needed.values()) for found in each.damaged_files}),
    )


def _group_of(asset: Asset) -> str | None:
    group = asset.kind.group(asset.settings) if asset.kind.group else None
    return group.replace(_FOLDER, os.path.abspath(asset.place.source)) if group and _FOLDER in group else group


def _grouped_elsewhere(project: Project, index: Index, grouped: list[Asset]) -> dict[str, Asset]:
    """Find the assets outside the run that are in a group, so that `build FILE` agrees with a full build."""
    if all(_FOLDER in group for group in project.stated_values("sprite.group")):
        folders = [project.listings.folder(prefix) for prefix in {asset.place.source for asset in grouped}]
    else:  # A group that is named on the command line takes in every file, so it keeps to the PATHs.
        folders = project.asset_folders(with_root=not project.is_on_command_line("sprite.group")) if grouped else []
    found, known = {}, {os.path.abspath(asset.path) for asset in grouped}
    for folder in folders:
        prefix, helpers = folder.prefix, index.helper_files(folder.prefix)
        names = [name for name in project.selected(prefix, folder.files) if name not in helpers]
        kinds = {name: kind for name in names if (kind := checked_kind(prefix, name)) and kind.group}
        others = {name: kind for name, kind in kinds.items() if os.path.abspath(prefix + name) not in known}
        for asset in assets_in(project, index, Place(prefix, "", ""), others):
            if _group_of(asset):
                found[os.path.abspath(asset.path)] = asset
    return found
