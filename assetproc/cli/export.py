"""The options of `assetproc export`."""

from typing import Unpack

import click

from assetproc.cli import options
from assetproc.diagnostics import UsageError
from assetproc.engines import EXPORTS

# click keeps the lines of a paragraph that starts with \b.
_TARGET_LIST = "\b\nTargets:\n" + "\n".join(f"  {name:8}{each.summary}" for name, (_, each) in EXPORTS.items())
_CAN_UPDATE = [name for name, (_, each) in EXPORTS.items() if each.can_update]


@click.command(short_help="Write the shapes in the form that another engine reads.", epilog=_TARGET_LIST)
@click.argument("target", type=click.Choice(list(EXPORTS)), metavar="TARGET")
@click.option("--out", "destination", type=options.FOLDER, metavar="DIR", help="The folder to write in.")
@click.option("--update", is_flag=True, help="For tiled and godot4: write into your own tilesets. It needs no --out.")
@click.option("--dry-run", is_flag=True, help="With --update: say how many tiles would change, and write nothing.")
@options.formats
@options.selection
@options.measuring
@options.log
@options.reporting
def export(target: str, destination: str | None, update: bool, dry_run: bool, **shared: Unpack[options.Options]) -> int:
    """Write the shapes of the sprites and models in the form that TARGET reads.

    They are the shapes that build gives, but no build is needed first. Only bundle takes --format.
    """
    from assetproc.commands import export as command

    if update and target not in _CAN_UPDATE:
        raise UsageError(f"--update is only for {' and '.join(_CAN_UPDATE)}; leave it out for {target}")
    if dry_run and not update:
        raise UsageError("--dry-run is only for --update; add that, or leave it out")
    if destination is None and not update:
        raise UsageError("no folder to write in was given; add --out DIR")
    request = options.request_from(shared, None if destination is None else destination or ".")
    with options.terminal_for(shared) as terminal:
        outcome = (
            command.update(request, terminal, target, dry_run) if update else command.export(request, terminal, target)
        )
    return terminal.finish(request, outcome)
