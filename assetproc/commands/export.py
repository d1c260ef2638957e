"""The export command: which assets a target gets, and where its files go."""

import contextlib
import os
from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace

from assetproc.diagnostics import Code, Diagnostic, UsageError, error, warning
from assetproc.engines import EXPORTS
from assetproc.engines.exporting.target import AllAssets, FileForAll, FileForEach, OneAsset
from assetproc.files.paths import relative_prefix
from assetproc.files.sources import portable_name
from assetproc.files.writing import read_regular, write_marked
from assetproc.pipeline.measure import Measured
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.run import Outcome, finish, measure_each, start
from assetproc.pipeline.tally import Tally
from assetproc.project.assets import Asset
from assetproc.project.plan import Plan
from assetproc.project.request import Request
from assetproc.sidecar.records import Sidecar

Target = FileForEach[Any] | FileForAll[Any]


def export(request: Request, progress: Progress, name: str) -> Outcome:
    out = request.destination
    assert out
    target = load_target(name)
    check_format(request, name, target)
    plan, tally = start(replace(request, defaults=dict(EXPORTS[name][1].defaults)))
    assets = expressible(plan.assets, name, target.kinds, tally, progress)
    if isinstance(target, FileForEach):
        measure_each(assets, lambda each: write_one(target, out, each, progress), plan.project, tally, progress)
    else:
        _write_all(target, out, assets, plan, tally, progress)
    return finish(request, plan.assets, tally)


def load_target(name: str) -> Target:
    engine, _ = EXPORTS[name]
    target: Target = engine.module("export").TARGETS[name]
    return target


def check_format(request: Request, name: str, target: Target) -> None:
    if "format" in request.settings and not (isinstance(target, FileForAll) and len(target.names) > 1):
        raise UsageError(f"{name} has only one format; leave out --format")


def expressible(
    assets: list[Asset], name: str, kinds: tuple[str, ...], tally: Tally, progress: Progress
) -> list[Asset]:
    """The others are not even measured, so that a slow or broken model costs an export of sprites nothing."""
    kept = []
    for asset in assets:
        if not asset.settings.sidecar:
            progress.explain(asset.path, "not exported, because it has sidecar = false")
        elif asset.kind.name not in kinds and asset.kind.name == "map":  # An engine loads its maps by itself.
            progress.explain(asset.path, f"not exported, because the {name} export holds no maps")
        elif asset.kind.name not in kinds:
            message = f"the {name} export holds no {asset.kind.name}s; exclude it, or export it to another target"
            tally.note_asset(asset, [warning(Code.NOT_EXPORTED, message)])
        else:
            kept.append(asset)
    return kept


def write_one(target: FileForEach[Any], out: str, measured: Measured, progress: Progress) -> list[Diagnostic]:
    asset = measured.asset
    folder = os.path.join(out, *asset.place.from_root.split("/"))
    if asset.is_in_doubt and any(os.path.exists(folder + asset.name + ending) for ending in target.endings):
        return []
    files, omissions = target.render(seen_from(folder, measured))
    found = not_exported(omissions)
    for ending in target.endings:
        path = folder + asset.name + ending
        if ending in files:
            found += _write(target, path, files[ending], progress)
        elif target.mark.search(_previous(path)):
            message = f"it gets no {ending} file as it is, so '{portable_name(path)}' is out of date; delete that"
            found.append(warning(Code.NOT_EXPORTED, message))
    return found


def seen_from(folder: str, measured: Measured) -> OneAsset[Any]:
    """Return the asset as an exporter takes it, for a file that lies in that folder."""
    asset, result = measured.asset, measured.result
    path = relative_prefix(asset.place.source, folder) + asset.name
    chosen = frozenset(result.chosen_frames)
    return OneAsset(measured.record, asset.settings, path, result.is_tileset, result.has_clear_pixels, chosen)


def not_exported(omissions: Iterable[str]) -> list[Diagnostic]:
    """Many frames may lose the same thing."""
    return [warning(Code.NOT_EXPORTED, message) for message in dict.fromkeys(omissions)]


def _write_all(
    target: FileForAll[Any], out: str, assets: list[Asset], plan: Plan, tally: Tally, progress: Progress
) -> None:
    by_key: dict[str, Asset] = {}
    for asset in assets:
        if (first := by_key.setdefault(asset.from_root, asset)) is not asset:
            message = f"its path and '{portable_name(first.path)}' differ only in how they are encoded; rename one"
            tally.note_asset(asset, [warning(Code.NOT_EXPORTED, message)])
    records: dict[str, Sidecar] = {}

    def gather(measured: Measured) -> list[Diagnostic]:
        if not measured.asset.is_in_doubt:  # Otherwise it keeps the entries that it has, as a failed asset does.
            records[measured.asset.from_root] = measured.record
        return []

    measure_each(list(by_key.values()), gather, plan.project, tally, progress)
    failed = _failures(plan, by_key.keys() - records.keys())
    settings = {key: asset.settings for key, asset in by_key.items()}
    omissions: dict[str, list[str]] = {}
    for format in plan.project.formats if len(target.names) > 1 else target.names:
        path = os.path.join(out, target.names[format])
        previous = _previous(path)
        if previous and not assets:  # a mistyped path or glob should not cost the game its shapes
            message = "there is nothing to export, so this is left as it was; check the paths, or delete it"
            tally.note([warning(Code.NOT_EXPORTED, message, path)])
            continue
        try:
            data, omissions = target.render(AllAssets(records, settings, format, previous, failed))
        except MemoryError:
            tally.note([error(Code.TOO_LARGE, "there is not enough memory for it; export fewer assets at once", path)])
        else:
            tally.note(_write(target, path, data, progress))
    for key in omissions.keys() & records.keys():
        tally.note_asset(by_key[key], not_exported(omissions[key]))


def _failures(plan: Plan, unmeasured: set[str]) -> Callable[[str], bool]:
    """Tells by its key whether an asset failed, or lies in a folder that could not be listed."""
    prefixes = tuple(portable_name(relative_prefix(folder, plan.project.root)) for folder in plan.unlisted_sources)
    return lambda key: key in unmeasured or key.startswith(prefixes)


def _previous(path: str) -> bytes:
    with contextlib.suppress(OSError):  # writing it will fail too, and say why
        return read_regular(path) or b""
    return b""


def _write(target: Target, path: str, data: bytes, progress: Progress) -> list[Diagnostic]:
    faults = write_marked(path, data, lambda old: bool(target.mark.search(old)))
    if not faults:
        progress.explain(path, "exported")
    return faults
