"""The `assetproc schema` command."""

import click


@click.command()
def schema() -> None:
    """Print the sidecar format's JSON Schema."""
    import json

    from assetproc.sidecar import codec

    click.echo(json.dumps(codec.schema(), indent=2))
