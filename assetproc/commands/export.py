"""The export command."""

from typing import Any

from msgspec.structs import replace

from assetproc.commands.exporting.all_assets import export_together, root_of_earlier_run, shared_paths
from assetproc.commands.exporting.each_asset import export_asset
from assetproc.commands.exporting.files import load_target, not_exported, previous_bytes, writer
from assetproc.commands.exporting.tilesets import tilesets_by_image, update_tilesets
from assetproc.diagnostics import Code, Diagnostic, UsageError, error, warning
from assetproc.engines import EXPORTS
from assetproc.engines.exporting.target import FileForAll, FileForEach
from assetproc.engines.exporting.updating import count_tiles
from assetproc.files.sources import portable_name
from assetproc.pipeline.measure import Measured
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.run import Outcome, finish, measure_each, start
from assetproc.pipeline.tally import Tally
from assetproc.project.assets import Asset
from assetproc.project.project import Project
from assetproc.project.request import Request


def export(request: Request, progress: Progress, name: str) -> Outcome:
    """Write new files in the request's destination."""
    out, target, request = request.destination, load_target(name), _for_target(request, name)
    assert out
    if isinstance(target, FileForAll):
        return _export_together(request, progress, name, target, out)
    plan, tally = start(request)
    assets = _supported_assets(plan.assets, name, tally, progress)
    measure_each(assets, lambda each: _export_one(target, out, each, progress), plan.project, tally, progress)
    return finish(request, plan.assets, tally)


def update(request: Request, progress: Progress, name: str, is_dry_run: bool) -> Outcome:
    """Write each image's shapes into its tilesets. Given a destination, an image that has none gets new files there."""
    (engine, entry), target, out = EXPORTS[name], load_target(name), request.destination
    assert isinstance(target, FileForEach)
    plan, tally = start(_for_target(request, name))
    tilesets = tilesets_by_image(name, plan)
    images: list[Measured] = []

    def gather(measured: Measured) -> list[Diagnostic]:
        if damaged := measured.asset.damaged_files:
            message = f"its shapes are not written while '{portable_name(damaged[0].path)}' is damaged"
            return [error(Code.UNWRITABLE, message)]
        if measured.asset.path in tilesets:
            images.append(measured)
            return []
        if out:
            return [] if is_dry_run else _export_one(target, out, measured, progress)
        remedy = f"add it to a tileset that has a file of its own in {engine.title}, give --out for a new one"
        return not_exported([f"no tileset names it; {remedy}, or exclude it"])

    assets = plan.assets
    if entry.updates_whole_project and not out:
        assets = [
            each for each in assets if each.path in tilesets or (each.damaged_files and each.kind.name == "sprite")
        ]
        if plan.assets and not assets:
            message = f"no tileset uses any of its images; make one in {engine.title}, or give --out for new files"
            tally.note([warning(Code.NOT_EXPORTED, message, plan.project.paths[0])])
    measure_each(_supported_assets(assets, name, tally, progress), gather, plan.project, tally, progress)

    found, results = update_tilesets(name, sorted(images, key=lambda each: each.asset.path), tilesets, is_dry_run)
    tally.note_each(found)
    for path, updated in results.items():
        changed = f"{'would change' if is_dry_run else 'changed'} {count_tiles(updated.changed_tiles)}"
        progress.tell(path, "; ".join([changed, *updated.notes]))
        for detail in updated.details:
            progress.explain(path, detail)
    return finish(request, plan.assets, tally)


def _for_target(request: Request, name: str) -> Request:
    target = load_target(name)
    if "format" in request.settings and not (isinstance(target, FileForAll) and len(target.names) > 1):
        raise UsageError(f"{name} has only one format; leave out --format")
    return replace(request, fbx_defaults=dict(EXPORTS[name][1].fbx_defaults))


def _supported_assets(assets: list[Asset], name: str, tally: Tally, progress: Progress) -> list[Asset]:
    """Return the assets that the target can hold. The others are not measured, so they cost the export nothing."""
    kept = []
    for asset in assets:
        if not asset.settings.sidecar:
            progress.explain(asset.path, "not exported, because it has sidecar = false")
        elif asset.kind.name in EXPORTS[name][1].kinds:
            kept.append(asset)
        elif asset.kind.name == "map":  # An engine loads its maps by itself, so nothing is lost.
            progress.explain(asset.path, f"not exported, because the {name} export holds no maps")
        else:
            message = f"the {name} export holds no {asset.kind.name}s; exclude it, or export it to another target"
            tally.note_asset(asset, [warning(Code.NOT_EXPORTED, message)])
    return kept


def _export_one(target: FileForEach[Any], out: str, measured: Measured, progress: Progress) -> list[Diagnostic]:
    found, leftovers = export_asset(target, out, measured, writer(progress))
    return found + not_exported(
        f"it no longer gets the file '{portable_name(path)}', which is out of date; delete that" for path in leftovers
    )


def _export_together(request: Request, progress: Progress, name: str, target: FileForAll[Any], out: str) -> Outcome:
    project = Project(request)
    if not project.states_root and (root := root_of_earlier_run(target, out, project)):
        request = replace(request, settings={**request.settings, "root": root})
    plan, tally = start(request)
    assets = _supported_assets(plan.assets, name, tally, progress)
    measured: dict[str, Measured] = {}

    def gather(each: Measured) -> list[Diagnostic]:
        measured[each.asset.path] = each
        return []

    measure_each(assets, gather, plan.project, tally, progress)
    existing = [path for path in shared_paths(target, out, project).values() if previous_bytes(path)]
    if existing and not assets:  # A mistyped path or glob should not cost the game its shapes.
        message = "there is nothing to export, so this is left as it was; check the paths, or delete it"
        tally.note(warning(Code.NOT_EXPORTED, message, path) for path in existing)
    else:
        tally.note_each(export_together(target, out, plan, assets, measured, writer(progress)))
    return finish(request, plan.assets, tally)
