"""The options of `assetproc show`, and what it prints."""

from typing import Unpack

import click

from assetproc.cli import options
from assetproc.cli.terminal import Terminal, print_diagnostic
from assetproc.diagnostics import UsageError, printable


@click.command(short_help="Print an asset's or a sidecar's shapes as a table.")
@click.argument("file", type=options.Path(exists=True, dir_okay=False, readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print all of it, as a JSON sidecar.")
@options.configured
@options.measuring
def show(file: str, as_json: bool, **shared: Unpack[options.Options]) -> int:
    """Print FILE's frames and named shapes, its layers, or its geometries, colliders, clips and bones.

    An asset is measured as build would measure it, and no sidecar is written. A sidecar or a bundle, in JSON or
    msgpack, is shown as it is.
    """
    from assetproc.commands.show import is_asset, load_sidecar, measure_asset
    from assetproc.sidecar.codec import encode

    shared["paths"] = (file,)
    request = options.request_from(shared)
    if is_asset(file):
        with Terminal() as terminal:
            record, diagnostics, decisions = measure_asset(request, terminal)
    elif request.settings.keys() - {"cache_dir"}:
        raise UsageError(f"{file}: settings cannot change a sidecar; leave them out, or name the asset itself")
    else:
        record, diagnostics, decisions = load_sidecar(file)
    if record and as_json:
        click.echo(encode(record, "json"), nl=False)
    elif record:
        from assetproc.cli.tables import print_tables

        print_tables(record)
        for line in decisions:
            click.echo(printable(f"{line[0].upper()}{line[1:]}." if " = " not in line else f"{line}."))
    for diagnostic in diagnostics:
        print_diagnostic(diagnostic)
    return int(any(diagnostic.severity == "error" for diagnostic in diagnostics))
