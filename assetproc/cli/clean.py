"""The options of `assetproc clean`."""

from typing import Unpack

import click

from assetproc.cli import options


@click.command(short_help="Delete what build wrote, and nothing else.")
@click.option("--dry-run", is_flag=True, help="List the files, and delete none.")
@options.out_folder
@options.selection
@options.reporting
def clean(dry_run: bool, **shared: Unpack[options.Options]) -> int:
    """Delete the sidecars, stripped copies and exports that build wrote, in every format, and nothing else."""
    from assetproc.commands.clean import clean

    shared["verbose"] |= dry_run
    request, terminal = options.request_from(shared), options.terminal_for(shared)
    return terminal.finish(request, clean(request, terminal, dry_run))
