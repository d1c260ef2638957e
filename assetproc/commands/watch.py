"""Builds again after each change.

An event from the file system only triggers a comparison: a build follows if the plan, an input or an output is not as
the last build left it. So the build's own writes start no further build, and new folders and configs need no special
care.
"""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple, NoReturn

from assetproc.diagnostics import UsageError, missing_library
from assetproc.files.sources import Stamp, stamp_of
from assetproc.pipeline.output.sidecars import output_paths
from assetproc.pipeline.run import Outcome
from assetproc.project.plan import make_plan
from assetproc.project.project import Project
from assetproc.project.request import Request

try:
    import watchfiles
except ImportError:
    raise UsageError(str(missing_library("--watch", "watch"))) from None

_TICK_MS = 500
_IDLE_SHARE = 0.03  # Comparisons that no event triggered may use this share of one core.


def watch(request: Request, build: Callable[[], Outcome | None]) -> NoReturn:
    """Build now and after each change, until interrupted. `build` returns None if it met a usage error."""
    prompts = _prompts(Project(request))
    references: list[str] = []
    exported: set[str] = set()
    while True:
        # The stamps are taken before the build, so that an edit made during it counts as a change.
        (planned, strays), before = _planned(request), _stamps(references)
        outputs = []
        if outcome := build():
            references = [file for asset in outcome.assets for file in asset.inputs(outcome.files_read)[1:]]
            # An export that the last build left is still expected, since it may have been deleted during this one.
            expected = exported & outcome.exports.keys()
            exported = {path for path, exists in outcome.exports.items() if exists}
            outputs = [*output_paths(outcome.assets), *expected, *exported]
        files = _stamps(references + outputs) | before
        if outcome and outcome.report.ok and not all(files[path] for path in outputs):
            continue  # An output was deleted before its stamp was taken.
        strays = set(filter(os.path.lexists, strays))  # Keep the ones that the build did not prune.
        while (now := _planned(request)).work == planned and now.strays <= strays and _stamps(files) == files:
            next(prompts)


class _Planned(NamedTuple):
    work: object  # This is only compared with an earlier value.
    strays: set[str]  # These outputs are on disk, but no asset asks for them.


def _planned(request: Request) -> _Planned:
    """Return what a build would do if it started now."""
    try:
        plan = make_plan(Project(request))
    except UsageError as error:
        return _Planned(str(error), set())
    unwanted = {asset.output(suffix) for asset in plan.assets for suffix in plan.unwanted.get(asset.path, ())}
    settings = plan.project.prune, plan.project.config.exports
    work = plan.assets, plan.diagnostics, settings, _stamps(asset.path for asset in plan.assets)
    return _Planned(work, unwanted | plan.orphans.keys())


def _stamps(paths: Iterable[str]) -> dict[str, Stamp | None]:
    return {path: stamp_of(path) for path in paths}


def _prompts(project: Project) -> Iterator[None]:
    """Yield on each event under the PATHs, and now and then without one.

    The extra turns notice what sends no event: a config above the PATHs, a file behind a link, and a folder that was
    replaced.
    """
    folders = {path if os.path.isdir(path) else os.path.dirname(path) or "." for path in project.paths}
    due = 0.0
    for has_event in _ticks(folders):
        if has_event or time.monotonic() >= due:
            start = time.process_time()
            yield
            due = time.monotonic() + min(10, (time.process_time() - start) / _IDLE_SHARE)


def _ticks(folders: set[str]) -> Iterator[bool]:
    with suppress(OSError):  # A folder may have gone, or the system may have run out of watches.
        for changes in watchfiles.watch(*folders, watch_filter=None, rust_timeout=_TICK_MS, yield_on_timeout=True):
            yield bool(changes)
    while True:
        time.sleep(_TICK_MS / 1000)
        yield False
