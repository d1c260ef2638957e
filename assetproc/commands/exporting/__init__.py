"""What `export` shares with `build`, `check` and `clean`, which look after the exports that the config lists."""

from typing import TYPE_CHECKING

from assetproc.pipeline.progress import Progress
from assetproc.pipeline.tally import Tally
from assetproc.project.plan import Plan

if TYPE_CHECKING:
    from assetproc.commands.exporting.listed import ListedExports


def listed_exports(plan: Plan, tally: Tally, progress: Progress, is_check: bool = False) -> "ListedExports | None":
    """Return the exports that the config lists. If there are none, the code for them is not even imported."""
    if not plan.project.config.exports:
        return None
    from assetproc.commands.exporting.listed import ListedExports

    return ListedExports(plan, tally, progress, is_check)
