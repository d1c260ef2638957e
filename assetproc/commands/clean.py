"""The clean command: deletes what a build wrote under the PATHs, in any format."""

import os

from assetproc.commands.exporting import listed_exports
from assetproc.diagnostics import Code, warning
from assetproc.pipeline.output.orphans import delete, is_behind_link
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.run import Outcome, finish, start
from assetproc.project.file_names import BUILD_SUFFIXES
from assetproc.project.request import Request


def clean(request: Request, progress: Progress, dry_run: bool) -> Outcome:
    plan, tally = start(request, no_assets=None)
    tally.note(plan.unlisted_outputs)
    outputs = [asset.output(suffix) for asset in plan.assets for suffix in BUILD_SUFFIXES]
    found = [path for path in outputs if os.path.isfile(path) or os.path.islink(path)]
    if exports := listed_exports(plan, tally, progress):
        found += exports.files_to_clean(dry_run)
    for path in sorted([*found, *plan.orphans, *plan.temporaries]):
        if is_behind_link(path, plan.linked):
            tally.note(
                [warning(Code.UNWRITABLE, "deleting never follows a link; clean the linked folder itself", path)]
            )
        elif dry_run:
            progress.explain(path, "would be removed")
        else:
            delete(path, "removed", plan.project.out, tally, progress)
    return finish(request, plan.assets, tally)
