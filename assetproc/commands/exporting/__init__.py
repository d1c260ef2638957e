"""Writes exports, both for the `export` command and for the config's [[export]] tables.

An export is of one of three sorts, and each has a module: `each_asset` writes files for each asset, `all_assets`
writes one file that they share, and `tilesets` edits the user's own files. `listed` runs the config's tables for
`build`, `check` and `clean`.
"""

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
