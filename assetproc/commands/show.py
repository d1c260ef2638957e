"""The show command, which measures or loads one file and writes nothing."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from assetproc.diagnostics import AssetError, Code, Diagnostic, error
from assetproc.engines import project_file_type
from assetproc.files.sources import Sources
from assetproc.files.text import decode_text
from assetproc.kinds import kind_of
from assetproc.pipeline.decisions import decisions
from assetproc.pipeline.measure import Measured
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.run import measure_each
from assetproc.pipeline.tally import Tally
from assetproc.project.file_names import asset_kind, source_of
from assetproc.project.plan import plan_one_file
from assetproc.project.project import Project
from assetproc.project.request import Request
from assetproc.sidecar.codec import SidecarError, decode
from assetproc.sidecar.records import Bundle, Sidecar


class Shown(NamedTuple):
    record: Sidecar | Bundle | None
    diagnostics: list[Diagnostic]
    decisions: Sequence[str] = ()


def is_asset(path: str) -> bool:
    """Return whether the file is an asset, and not a sidecar or a bundle. Any of the three may be a .json file."""
    name = os.path.basename(path)
    if asset_kind(name) or not kind_of(name) or source_of(name):
        return bool(asset_kind(name))
    with suppress(AssetError):
        text = decode_text(Sources(path).read())
        return '"assetproc"' not in text[:100] and project_file_type(name, text) is not None
    return False


def measure_asset(request: Request, progress: Progress) -> Shown:
    """Return the record that a build would give the request's one path, which may lie outside the root."""
    project = Project(request)
    (path,) = project.paths
    plan = plan_one_file(project, *os.path.split(path))
    if not plan.assets:
        return Shown(None, [error(Code.NO_ASSETS, "this is excluded, or is no asset; check include and exclude", path)])
    results = []

    def keep(measured: Measured) -> list[Diagnostic]:
        results.append(measured.result)
        return []

    tally = Tally(project, 1)
    tally.note(plan.diagnostics)
    measure_each(plan.assets, keep, project, tally, progress)
    if not results:
        return Shown(None, tally.report().diagnostics)
    return Shown(results[0].record, tally.report().diagnostics, decisions(plan.assets[0], results[0], project))


def load_sidecar(path: str) -> Shown:
    try:
        return Shown(decode(Sources(path).read()), [])
    except AssetError as exception:
        return Shown(None, [error(exception.code, str(exception), path)])
    except SidecarError as exception:
        if path.lower().endswith((".json", ".msgpack")):
            return Shown(None, [error(Code.UNREADABLE, str(exception), path)])
        return Shown(
            None,
            [error(Code.NOT_AN_ASSET, "this is no sprite, map, model, sidecar or bundle; name one of those", path)],
        )
