"""Looks after the exports that the config lists under [[export]]: `build` writes them, and `check` verifies them."""

import os
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from msgspec.structs import replace

from assetproc.commands.exporting.all_assets import export_together, outside_the_run, shared_paths
from assetproc.commands.exporting.cache import ExportCache, digest_of
from assetproc.commands.exporting.each_asset import asset_paths, export_asset, exports_on_disk
from assetproc.commands.exporting.files import Save, compare, load_target, previous_bytes, writer
from assetproc.commands.exporting.tilesets import tilesets_by_image, update_tilesets
from assetproc.diagnostics import Code, Diagnostic, Severity, error
from assetproc.engines import EXPORTS
from assetproc.engines.exporting.target import AllAssets, FileForAll, FileForEach
from assetproc.engines.exporting.updating import count_tiles
from assetproc.files.paths import prefix_of
from assetproc.files.sources import stamp_of
from assetproc.pipeline.measure import Measured, measure
from assetproc.pipeline.output.orphans import ignores_orphan
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.tally import Found, Tally
from assetproc.project.assets import Asset
from assetproc.project.config.file import ExportTable
from assetproc.project.folders import below_root
from assetproc.project.jobs import assets_in
from assetproc.project.plan import Plan
from assetproc.project.project import Project


class ListedExports(NamedTuple):
    plan: Plan
    tally: Tally
    progress: Progress
    is_check: bool = False

    def update_tilesets(self) -> bool:
        """Run the exports that have `update`. Return whether a tileset changed, since the plan is then out of date."""
        is_changed = False
        for number, table in self._tables(is_update=True):
            tilesets = tilesets_by_image(table.target, self.plan)
            assets = [asset for asset in self._assets_for(table) if tilesets.get(asset.path) and not asset.is_in_doubt]
            measured = self._measure(assets, self.plan.project.cache_dir)
            paths = sorted({path for asset in assets for path in tilesets[asset.path]})
            before = list(map(stamp_of, paths))
            key, inputs = self._config_path, digest_of(table, paths, [_inputs(asset, measured) for asset in assets])
            with ExportCache(self.plan.project.cache_dir, number, [key]) as cache:
                if (found := cache.get(key, inputs, assets)) is None:
                    found = self._update(table, list(measured.values()), tilesets)
                    cache.put(key, inputs, assets, paths, found)
            self.tally.note_each(found)
            is_changed = is_changed or before != list(map(stamp_of, paths))
        return is_changed

    def write_files(self, measured: dict[str, Measured], severity: Severity) -> list[Diagnostic]:
        """Run the exports that have `out`. Return a diagnostic for each orphan, which the caller prunes or reports."""
        orphans: dict[str, str] = {}
        for number, table in self._tables(is_update=False):
            assert table.out
            assets = self._assets_for(table)
            for folder in {asset.place.source for asset in assets}:
                below_root(self.plan.project, folder)  # This refuses a folder that has no place in the export.
            for_target = measured | self._measure_for_target(table, assets, measured)
            if EXPORTS[table.target][1].is_one_file:
                self._write_together(number, table, assets, for_target)
                continue
            orphans |= self._write_each(number, table, [for_target[a.path] for a in assets if a.path in for_target])
            for path, source in exports_on_disk(table.target, table.out, self.plan, except_for=assets):
                is_ignored = severity == "warning" and ignores_orphan(self.plan.project, source)
                if not is_ignored and not source.startswith(tuple(self.plan.unlisted_sources)):
                    orphans[path] = f"its asset {source} is not {'exported' if os.path.lexists(source) else 'on disk'}"
        return [Diagnostic(path, severity, Code.ORPHAN, cause) for path, cause in orphans.items()]

    def files_to_clean(self, is_dry_run: bool) -> Iterator[str]:
        """Yield the files that `clean` should delete.

        A shared file that also holds assets outside the run is not deleted. It is saved without the run's entries.
        """
        for _, (name, out, _) in self._tables(is_update=False):
            assert out
            target = load_target(name)
            if isinstance(target, FileForEach):
                yield from (path for path, _ in exports_on_disk(name, out, self.plan, except_for=[]))
                continue
            is_outside = outside_the_run(self.plan)
            for format, file in target.names.items():
                old = previous_bytes(path := prefix_of(out) + file)
                if not target.mark.search(old):
                    continue
                if not any(map(is_outside, target.assets_in(old))):
                    yield path
                elif not is_dry_run:
                    rest = target.render(AllAssets({}, {}, format, old, is_outside))
                    self.tally.note(self._save(target, path, rest.data))

    def paths(self) -> Iterator[str]:
        """Yield every file that the exports with `out` may write."""
        for _, table in self._tables(is_update=False):
            assert table.out
            target = load_target(table.target)
            if isinstance(target, FileForAll):
                yield from shared_paths(target, table.out, self.plan.project).values()
            else:
                for asset in self._assets_for(table):
                    yield from asset_paths(target, table.out, asset).values()

    @property
    def _save(self) -> Save:
        return compare if self.is_check else writer(self.progress)

    @property
    def _config_path(self) -> str:
        return self.plan.project.config.path or ""

    def _tables(self, is_update: bool) -> list[tuple[int, ExportTable]]:
        """Return the tables of one sort. Each comes with its number in the config, which names its cache."""
        return [each for each in enumerate(self.plan.project.config.exports) if each[1].update == is_update]

    def _assets_for(self, table: ExportTable) -> list[Asset]:
        kinds = EXPORTS[table.target][1].kinds
        return [asset for asset in self.plan.assets if asset.settings.sidecar and asset.kind.name in kinds]

    def _measure(self, assets: list[Asset], cache_dir: str | None) -> dict[str, Measured]:
        """Measure the assets, and leave out those that fail. The build's main pass reports why they do."""
        with closing(measure(assets, (), cache_dir, False, self.plan.project.request.jobs, self.progress)) as results:
            return dict(sorted((each.asset.path, each) for each in results if each.inputs))

    def _measure_for_target(
        self, table: ExportTable, assets: list[Asset], measured: dict[str, Measured]
    ) -> dict[str, Measured]:
        """Measure again the FBX files that the target needs in other units than their sidecars have."""
        project, defaults = self.plan.project, EXPORTS[table.target][1].fbx_defaults
        models = [each for each in assets if each.path in measured and each.name.lower().endswith(".fbx")]
        if not (defaults and models):
            return {}
        converting = Project(replace(project.request, fbx_defaults=dict(defaults)))
        planned = (assets_in(converting, self.plan.index, each.place, {each.name: each.kind})[0] for each in models)
        differing = [each for each in planned if each.settings != measured[each.path].asset.settings]
        # They get a cache of their own, or the two results for one file would keep replacing each other.
        return self._measure(differing, project.cache_dir and os.path.join(project.cache_dir, "exports"))

    def _update(self, table: ExportTable, images: list[Measured], tilesets: dict[str, list[str]]) -> Found:
        """Edit the tilesets and print what changed. During a check, a tileset that would change is an error."""
        found, results = update_tilesets(table.target, images, tilesets, is_dry_run=self.is_check)
        for path, updated in results.items():
            tiles = count_tiles(updated.changed_tiles)
            if self.is_check and updated.changed_tiles:
                found.append(
                    (None, error(Code.STALE, f"the shapes of {tiles} are out of date; run assetproc build", path))
                )
            elif not self.is_check and (updated.changed_tiles or updated.notes):
                self.progress.tell(path, "; ".join([f"changed {tiles}", *updated.notes]))
        return found

    def _write_together(
        self, number: int, table: ExportTable, assets: list[Asset], measured: dict[str, Measured]
    ) -> None:
        project, key = self.plan.project, self._config_path
        run = project.paths, project.formats, project.is_narrowed, self.plan.unlisted_sources
        inputs = digest_of(table, run, [_inputs(asset, measured) for asset in assets])
        with ExportCache(project.cache_dir, number, [key]) as cache:
            if (found := cache.get(key, inputs, assets)) is None:
                target = load_target(table.target)
                assert table.out and isinstance(target, FileForAll)
                found = export_together(target, table.out, self.plan, assets, measured, self._save)
                cache.put(key, inputs, assets, shared_paths(target, table.out, project).values(), found)
        self.tally.note_each(found)

    def _write_each(self, number: int, table: ExportTable, results: list[Measured]) -> dict[str, str]:
        """Save each asset's files. Return the older files that an asset no longer gets, each with the reason."""
        orphans: dict[str, str] = {}
        with ExportCache(self.plan.project.cache_dir, number, [each.asset.path for each in results]) as cache:
            for measured in results:
                asset = measured.asset
                inputs = digest_of(table, _inputs(asset, {asset.path: measured}))
                if (found := cache.get(asset.path, inputs, [asset])) is None:
                    target = load_target(table.target)
                    assert table.out and isinstance(target, FileForEach)
                    diagnostics, leftovers = export_asset(target, table.out, measured, self._save)
                    found = [(asset, each) for each in diagnostics]
                    orphans |= dict.fromkeys(leftovers, f"its asset {asset.path} no longer gets such a file")
                    if not leftovers:
                        cache.put(asset.path, inputs, [asset], asset_paths(target, table.out, asset).values(), found)
                self.tally.note_each(found)
        return orphans


def _inputs(asset: Asset, measured: dict[str, Measured]) -> tuple[object, ...]:
    """Return everything about an asset that its export depends on."""
    result = measured.get(asset.path)
    return asset.path, asset.place.from_root, asset.is_in_doubt, result and result.inputs
