"""The options of `assetproc init`, and what it prints."""

import click

from assetproc.cli import options
from assetproc.cli.terminal import Terminal, print_diagnostic
from assetproc.diagnostics import printable


@click.command(short_help="Write an assetproc.toml that records the guessed cuts.")
@click.argument("folder", required=False, type=options.Path(exists=True, file_okay=False), metavar="[DIR]")
@click.option(
    "--from",
    "content_project",
    type=options.Path(exists=True, dir_okay=False),
    help="Say what this .mgcb or .contentproj does that a build cannot follow.",
)
@click.option("--update", is_flag=True, help="Append rules for new art to the config, and change no line of it.")
def init(folder: str | None, content_project: str | None, update: bool) -> None:
    """Look at the folder (by default the current one) and write a commented assetproc.toml that suits it.

    A build needs no config. Use this to confirm or correct how it guesses that images are cut, and as a start for your
    own settings. It never overwrites a config.
    """
    from assetproc.commands.init import write_config
    from assetproc.pipeline.output.reports import counted

    with Terminal() as terminal:
        written = write_config(folder, content_project, update, terminal)
    for diagnostic in written.warnings:
        print_diagnostic(diagnostic)
    path, rules = printable(written.path), counted(written.rules, "rule")
    if not written.is_new and not written.rules:
        click.echo(f"Found no new art that needs a rule, so {path} is unchanged.")
        return
    done = f"Wrote {path} with {rules}" if written.is_new else f"Added {rules} to {path}"
    doubts = f"; check the doubtful guess for {counted(written.doubtful, 'image')}" if written.doubtful else ""
    click.echo(f"{done}{doubts}. Read it over, then run assetproc build in that folder.")
