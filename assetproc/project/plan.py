"""Makes the plan of a run: each asset with its settings and outputs, and the outputs on disk that belong to none."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from assetproc.diagnostics import Code, Diagnostic, error
from assetproc.files.paths import is_gone, prefix_of, relative_path, relative_prefix
from assetproc.kinds.kind import Kind
from assetproc.project.assets import Asset, Place
from assetproc.project.file_names import BUILD_SUFFIXES, source_of
from assetproc.project.folders import Visit, below_root, visits
from assetproc.project.index import Index
from assetproc.project.index.helper_files import path_key
from assetproc.project.jobs import assets_in, with_groups_joined
from assetproc.project.project import Project


class Plan(Struct):
    project: Project
    index: Index
    assets: list[Asset] = []
    diagnostics: list[Diagnostic] = []
    # An orphan is an output whose asset is gone or has become a mask. This maps each to the path of that asset.
    orphans: dict[str, str] = {}
    # For an asset's path, this has the suffixes of its outputs that are on disk but are no longer asked for.
    unwanted: dict[str, list[str]] = {}
    temporaries: list[str] = []
    linked: set[str] = set()  # These output folders lie behind a link.
    unlisted_sources: list[str] = []  # These folders cannot be listed. Each has an error in `diagnostics`.
    unlisted_outputs: list[Diagnostic] = []  # These errors matter only to the commands that look after outputs.


def make_plan(project: Project) -> Plan:
    plan = Plan(project, Index(project))
    handled: dict[str, set[str]] = defaultdict(set)  # Overlapping PATHs reach a file twice, so names are remembered.
    for visit in visits(project, plan.index):
        if isinstance(visit, Diagnostic):
            plan.diagnostics.append(visit)
        else:
            _add_folder(plan, visit, handled[os.path.abspath(visit.sources.prefix)])
    plan.assets = with_groups_joined(project, plan.index, sorted(plan.assets, key=attrgetter("path")))
    plan.diagnostics += _damaged_project_files(plan)
    plan.diagnostics += project.unused_rules((asset.from_root for asset in plan.assets), not plan.unlisted_sources)
    return plan


def plan_one_file(project: Project, folder: str, name: str) -> Plan:
    """Plan to measure one file, unless it is excluded. The file gets no output, so it may lie outside the root."""
    plan, prefix = Plan(project, Index(project)), prefix_of(folder or ".")
    if (kinds := plan.index.kinds_in(prefix, [name])) and project.selected(prefix, [name]):
        plan.assets = [
            replace(asset, suffixes=()) for asset in assets_in(project, plan.index, Place(prefix, "", ""), kinds)
        ]
        plan.assets = with_groups_joined(project, plan.index, plan.assets)
        plan.diagnostics += _damaged_project_files(plan)
    return plan


def _add_folder(plan: Plan, visit: Visit, handled: set[str]) -> None:
    project, prefix = plan.project, visit.sources.prefix
    place = Place(prefix, visit.outputs.prefix, relative_prefix(prefix, project.root))
    _note_unlisted(plan, visit)

    files = visit.sources.files if visit.names is None else [n for n in visit.names if not is_gone(prefix + n)]
    found = plan.index.kinds_in(prefix, [name for name in files if name not in handled])
    handled.update(found)
    helpers = plan.index.helper_files(prefix)
    kinds = {name: found[name] for name in project.selected(prefix, list(found)) if name not in helpers}
    if kinds and project.request.destination:
        below_root(project, prefix)  # This refuses a folder that lies outside the root.
    assets = assets_in(project, plan.index, place, kinds)
    plan.assets += assets

    warnings = plan.index.atlas_warnings(prefix)
    damaged = project.not_excluded(prefix, [name for name in warnings if name not in handled])
    handled.update(damaged)
    plan.diagnostics += [warnings[name] for name in damaged]

    plan.temporaries += visit.outputs.temporary_paths
    if visit.outputs.linked:
        plan.linked.add(place.output)
    wanted = {asset.name + suffix for asset in assets for suffix in asset.suffixes}
    _add_leftovers(plan, visit, kinds, handled, sorted(set(visit.outputs.files) - wanted - handled))


def _damaged_project_files(plan: Plan) -> Iterator[Diagnostic]:
    """Warn of each damaged project file that lies under the PATHs, or that seems to use one of the run's assets."""
    if not plan.assets or not plan.index.damaged_files:
        return
    affected = Counter(each for asset in plan.assets for each in asset.damaged_files)
    # A damaged atlas file has been reported already, or will fail its image.
    reported = {path_key(found.path) for found in plan.diagnostics}
    reported |= {path_key(asset.place.source + name) for asset in plan.assets for name in asset.spec.atlases}
    for found, _, is_common in plan.index.damaged_files:
        if path_key(found.path) in reported:
            continue
        if count := affected[found]:
            assets = (
                "the asset that it uses keeps its sidecar"
                if count == 1
                else f"the {count} assets that it uses keep their sidecars"
            )
            yield replace(found, message=f"{found.message}. Until then, {assets}")
        elif not is_common and any(relative_path(found.path, path) is not None for path in plan.project.paths):
            yield found


def _note_unlisted(plan: Plan, visit: Visit) -> None:
    """Report a folder that cannot be listed. That matters for a named file too, whose atlas file would be missed."""
    for folder in (visit.sources,) if visit.outputs is visit.sources else (visit.sources, visit.outputs):
        if folder.error and not isinstance(folder.error, FileNotFoundError | NotADirectoryError):
            message = f"cannot list the folder ({folder.error.strerror}); check its permissions"
            if folder is visit.sources:
                plan.unlisted_sources.append(folder.prefix)
                plan.diagnostics.append(error(Code.UNREADABLE, f"{message}, or exclude it", folder.prefix or "."))
            else:
                plan.unlisted_outputs.append(error(Code.UNREADABLE, message, folder.prefix))


def _add_leftovers(plan: Plan, visit: Visit, assets: dict[str, Kind], handled: set[str], files: list[str]) -> None:
    """Sort the files of an output folder that no asset asks for into orphans and unwanted outputs."""
    prefix = visit.sources.prefix
    named = None if visit.names is None else set(visit.names)
    for name in files:
        source = source_of(name) if name.endswith(BUILD_SUFFIXES) else None
        if source is None or (named is not None and source not in named):
            continue
        if source in assets:
            plan.unwanted.setdefault(prefix + source, []).append(name[len(source) :])
            continue
        is_orphaned = is_gone(prefix + source) or source in plan.index.helper_files(prefix)
        if is_orphaned and plan.project.selected(prefix, [source]):
            plan.orphans[visit.outputs.prefix + name] = prefix + source
            handled.add(name)
