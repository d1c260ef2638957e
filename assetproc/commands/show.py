"""The show command: one file's record, with no output to place or to judge."""

import os

from assetproc.diagnostics import AssetError, Code, Diagnostic, error
from assetproc.files.sources import Sources
from assetproc.pipeline.measure import Measured
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.run import measure_each, new_tally
from assetproc.project.plan import plan_one_file
from assetproc.project.project import Project
from assetproc.project.request import Request
from assetproc.sidecar.codec import SidecarError, decode
from assetproc.sidecar.records import Bundle, Sidecar

Shown = tuple[Sidecar | Bundle | None, list[Diagnostic]]


def measure_asset(request: Request, progress: Progress) -> Shown:
    """The record that a build would give the request's one path, wherever that lies."""
    project = Project(request)
    (path,) = project.paths
    assets = plan_one_file(project, *os.path.split(path)).assets
    if not assets:
        return None, [error(Code.NO_ASSETS, "this is excluded, or is no asset; check include and exclude", path)]
    records = []

    def keep(measured: Measured) -> list[Diagnostic]:
        records.append(measured.record)
        return []

    tally = new_tally(project, 1)
    measure_each(assets, keep, project, tally, progress)
    return next(iter(records), None), tally.report().diagnostics


def load_sidecar(path: str) -> Shown:
    try:
        return decode(Sources(path).read()), []
    except AssetError as fault:
        return None, [error(fault.code, str(fault), path)]
    except SidecarError as fault:
        if path.lower().endswith((".json", ".msgpack")):
            return None, [error(Code.UNREADABLE, str(fault), path)]
        return None, [error(Code.NOT_AN_ASSET, "this is no sprite, model, sidecar or bundle; name one of those", path)]
