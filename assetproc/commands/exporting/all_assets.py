"""Exports to a target that writes one file for all the assets. A run replaces only the entries under its PATHs."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import Any

from assetproc.commands.exporting.files import Save, not_exported, previous_bytes
from assetproc.diagnostics import Code, error, warning
from assetproc.engines.exporting.target import AllAssets, FileForAll
from assetproc.files.editing import locked
from assetproc.files.paths import prefix_of, relative_path, relative_prefix
from assetproc.files.sources import portable_name
from assetproc.pipeline.measure import Measured
from assetproc.pipeline.tally import Found
from assetproc.project.assets import Asset
from assetproc.project.plan import Plan
from assetproc.project.project import Project
from assetproc.sidecar.codec import Format


def shared_paths(target: FileForAll[Any], out: str, project: Project) -> dict[Format, str]:
    """Return the path of the shared file in each format that the run writes."""
    formats = project.formats if len(target.names) > 1 else target.names
    return {format: prefix_of(out) + target.names[format] for format in formats}


def export_together(
    target: FileForAll[Any], out: str, plan: Plan, assets: list[Asset], measured: dict[str, Measured], save: Save
) -> Found:
    """Save the shared file. `measured` has the assets that did not fail, by path. The others keep their entries."""
    found: Found = []
    by_key: dict[str, Asset] = {}
    for asset in assets:
        if (first := by_key.setdefault(asset.from_root, asset)) is not asset:
            message = f"its path and '{portable_name(first.path)}' differ only in how they are encoded; rename one"
            found.append((asset, warning(Code.NOT_EXPORTED, message)))
    # While a project file that uses an asset is damaged, the asset keeps its entries if it has any.
    in_doubt = {key for key, asset in by_key.items() if asset.is_in_doubt}
    frozen = in_doubt and in_doubt & _keys_on_disk(target, out, plan.project)
    current = {key: asset for key, asset in by_key.items() if asset.path in measured and key not in frozen}
    records = {key: measured[asset.path].record for key, asset in current.items()}
    settings = {key: asset.settings for key, asset in current.items()}
    is_outside = outside_the_run(plan)

    def is_kept(key: str) -> bool:
        return key not in current and (key in by_key or is_outside(key))

    omissions: dict[str, list[str]] = {}
    for format, path in shared_paths(target, out, plan.project).items():
        try:
            with _one_run_at_a_time(plan.project):
                data, omissions = target.render(AllAssets(records, settings, format, previous_bytes(path), is_kept))
                found += [(None, each) for each in save(target, path, data)]
        except MemoryError:
            message = "there is not enough memory for it; export fewer assets at once"
            found.append((None, error(Code.TOO_LARGE, message, path)))
    return found + [(current[key], each) for key in current for each in not_exported(omissions.get(key, ()))]


def outside_the_run(plan: Plan) -> Callable[[str], bool]:
    """Return a function that takes an asset's path from the root, and tells whether this run passed it by.

    Such an asset keeps its entries in a shared file. Any other entry is replaced, or dropped if its asset is gone.
    """
    project, planned = plan.project, {asset.from_root for asset in plan.assets}
    folders = tuple(portable_name(relative_prefix(path, project.root)) for path in project.paths if os.path.isdir(path))
    unreadable = tuple(portable_name(relative_prefix(path, project.root)) for path in plan.unlisted_sources)

    def is_outside(key: str) -> bool:
        if key in planned:
            return False
        is_excluded_for_now = project.is_narrowed and os.path.exists(os.path.join(project.root, key))
        return is_excluded_for_now or key.startswith(unreadable) or not key.startswith(folders)

    return is_outside


def root_of_earlier_run(target: FileForAll[Any], out: str, project: Project) -> str | None:
    """Return the root that the existing file's asset paths start from, if that differs from this run's root.

    With no config, the root depends on the PATHs: it is assets/ for `export assets/`, but not for one file in it.
    """
    keys = _keys_on_disk(target, out, project)
    first = Path(project.paths[0]).absolute()
    roots = [
        str(each)
        for each in (first, *first.parents)
        if all(relative_path(p, str(each)) is not None for p in project.paths)
    ]
    # The right root is the one under which the most of those paths exist.
    best = max([project.root, *roots], key=lambda root: sum(os.path.exists(os.path.join(root, key)) for key in keys))
    return None if best == project.root else best


def _keys_on_disk(target: FileForAll[Any], out: str, project: Project) -> set[str]:
    """Return the paths, from the root, of the assets that the existing shared files hold."""
    paths = shared_paths(target, out, project).values()
    return {key for path in paths for key in target.assets_in(previous_bytes(path))}


@contextmanager
def _one_run_at_a_time(project: Project) -> Iterator[None]:
    """Keep the parallel steps of a Makefile from losing one another's entries. The lock lies beside the cache."""
    with ExitStack() as stack:
        if project.cache_dir:
            with suppress(OSError):  # A cache that cannot be written must not stop the export.
                file = stack.enter_context(FileIO(os.path.join(project.cache_dir, "assetproc.sqlite-exports"), "a"))
                stack.enter_context(locked(file))
        yield
