"""The options of `assetproc build`."""

from typing import TYPE_CHECKING, Unpack

import click

from assetproc.cli import options
from assetproc.cli.terminal import print_usage_error
from assetproc.diagnostics import UsageError

if TYPE_CHECKING:
    from assetproc.pipeline.run import Outcome


@click.command(short_help="Write a sidecar of collision shapes for each asset.")
@options.out_folder
@options.formats
@options.selection
@options.measuring
@click.option("--force", is_flag=True, help="Measure and rewrite everything.")
@click.option("--prune", is_flag=True, help="Delete sidecars whose assets are gone.")
@click.option("--watch", is_flag=True, help="Build again after each change, until Ctrl-C.")
@click.option("--depfile", type=options.FILE, help="Write each output's inputs here, for Make or ninja.")
@options.log
@options.reporting
def build(watch: bool, **shared: Unpack[options.Options]) -> int:
    """Write a sidecar of collision shapes for each sprite, map and model, and the exports that the config lists.

    A PATH is a folder or a file. With no PATH, the config's root is built. hero.png gets hero.png.bounds.json.
    """
    from msgspec.structs import replace

    from assetproc.commands.build import build

    def build_once() -> "tuple[Outcome, int]":
        request = replace(options.request_from(shared), list_exports=watch)
        with options.terminal_for(shared) as terminal:
            outcome = build(request, terminal)
        return outcome, terminal.finish(request, outcome)

    if not watch:
        return build_once()[1]

    def build_again() -> "Outcome | None":
        try:
            return build_once()[0]
        except UsageError as error:  # A config that is half edited must not end the watch.
            print_usage_error(error)
            return None
        finally:
            shared["force"] = False

    from assetproc.commands.watch import watch as watch_folders

    if not shared["quiet"]:
        click.echo("Watching for changes. Ctrl-C stops.", err=True)
    return watch_folders(options.request_from(shared), build_again)
