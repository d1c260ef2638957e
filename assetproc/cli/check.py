"""The options of `assetproc check`."""

from typing import Unpack

import click

from assetproc.cli import options


@click.command(short_help="Fail on a bad asset, a broken rule or an outdated sidecar.")
@click.option("--no-sidecars", is_flag=True, help="Judge the assets alone.")
@options.out_folder
@options.formats
@options.selection
@options.measuring
@options.log
@options.reporting
def check(no_sidecars: bool, **shared: Unpack[options.Options]) -> int:
    """Fail on a bad asset, a broken check.* rule, or a sidecar or export that is missing, out of date or orphaned.

    It changes no output. Give it the same options as the build.
    """
    from assetproc.commands.check import check

    request = options.request_from(shared)
    with options.terminal_for(shared) as terminal:
        outcome = check(request, terminal, sidecars=not no_sidecars)
    return terminal.finish(request, outcome)
