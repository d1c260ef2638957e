"""The options of `assetproc preview`, and what it prints."""

from typing import Unpack

import click

from assetproc.cli import options
from assetproc.diagnostics import printable


@click.command(short_help="Draw the shapes over the art, with a gallery to browse.")
@click.option(
    "--out",
    "destination",
    default="assetproc-preview",
    show_default=True,
    type=options.FOLDER,
    metavar="DIR",
    help="The folder to write in.",
)
@options.selection
@options.measuring
@options.log
@options.reporting
def preview(destination: str, **shared: Unpack[options.Options]) -> int:
    """Draw each asset's shapes over its art as a PNG, and write index.html, which puts the loosest fits first.

    The shapes are the same ones that build writes. You need not build first, and preview writes no sidecar.
    """
    from assetproc.commands.preview import preview

    request = options.request_from(shared, destination or ".")
    with options.terminal_for(shared) as terminal:
        outcome, page = preview(request, terminal)
    status = terminal.finish(request, outcome)
    if page and not shared["quiet"] and request.report == "text":
        click.echo(f"Open {printable(page)} in a browser.")
    return status
