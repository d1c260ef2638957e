"""assetproc runtime, which writes the code that a game adds to its project."""

import os

import click

from assetproc import __version__
from assetproc.cli import options
from assetproc.cli.terminal import print_diagnostic
from assetproc.diagnostics import UsageError, about


@click.command(short_help="Print the C# loader, or write the Godot 4 add-on.")
@click.argument("language", type=click.Choice(["csharp", "godot"]))
@click.option("--no-xna", is_flag=True, help="For csharp: use System.Numerics in place of XNA's types.")
@click.option("--out", "folder", type=options.FOLDER, metavar="DIR", help="For godot: the add-on's folder.")
def runtime(language: str, no_xna: bool, folder: str | None) -> int:
    """Write the code with which a game reads its sidecars.

    csharp prints one file with no dependencies, for XNA, MonoGame and FNA, or with --no-xna for any other engine.
    godot writes an add-on for Godot 4.

    \b
    assetproc runtime csharp > AssetProc.cs
    assetproc runtime godot --out addons/assetproc
    """
    if language == "godot":
        if no_xna:
            raise UsageError("--no-xna is only for csharp; leave it out")
        if not folder:
            raise UsageError("no folder to write in was given; add --out addons/assetproc")
        return _write_addon(folder)
    if folder is not None:
        raise UsageError("--out is only for godot; the C# is printed, so end the command with > AssetProc.cs")
    from assetproc.runtime.csharp import joined_source

    click.echo(joined_source(xna=not no_xna).encode(), nl=False)
    return 0


def _write_addon(folder: str) -> int:
    from assetproc.files.writing import write_marked
    from assetproc.runtime.godot import MARK, addon_files

    for name, data in addon_files(__version__).items():
        for problem in write_marked(os.path.join(folder, name), data, lambda old: MARK in old):
            print_diagnostic(problem)
            return 1
    click.echo(about(folder, "wrote the add-on; enable it in Godot under Project > Project Settings > Plugins"))
    return 0
