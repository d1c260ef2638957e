"""Prints a record as tables, for `assetproc show`."""

import click
from rich.box import SIMPLE_HEAD
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from assetproc.diagnostics import printable
from assetproc.kinds import KINDS
from assetproc.kinds.kind import Report, Row
from assetproc.kinds.wording import WHOLE, counted
from assetproc.sidecar.records import Bundle, Sidecar

_NUMERIC = ("#", "ms", "Pieces", "Vertices", "Area", "Triangles", "Radius", "parts", "Seconds", "Parent")
_NAMES = ("Frame", "Shape", "Node", "Material", "Clip", "Bone", "Asset")
_MAX_WRAPPED_ROWS = 1000  # rich needs half a millisecond for each row, and nobody reads so many on a terminal.


def print_tables(record: Sidecar | Bundle) -> None:
    console = Console()
    title, *parts = (
        _bundle(record) if isinstance(record, Bundle) else KINDS[record.kind].module("report").tables(record)
    )
    console.print(Text(printable(str(title)), "bold"), soft_wrap=True)
    for part in parts:
        if isinstance(part, str):
            click.echo(printable(part))
        elif part and console.is_terminal and len(part) <= _MAX_WRAPPED_ROWS:
            console.print(_wrapped_table(part))
        elif part:
            click.echo(_plain_table(part))


def _bundle(bundle: Bundle) -> Report:
    yield f"Bundle of {counted(len(bundle.assets), 'asset')}"
    yield [
        {"Asset": path, "Kind": record.kind, "Holds": KINDS[record.kind].module("report").summary(record)}
        for path, record in bundle.assets.items()
    ]


def _headings(rows: list[Row]) -> list[str]:
    """Return the headings of the columns that have something in them."""
    return [heading for heading in max(rows, key=len) if any(row.get(heading) for row in rows)]


def _wrapped_table(rows: list[Row]) -> Table:
    """Return a table that fits the terminal's width."""
    headings = _headings(rows)
    table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for heading in headings:
        style = "cyan" if heading in _NAMES else ""
        table.add_column(heading, justify="right" if heading in _NUMERIC else "left", overflow="fold", style=style)
    for row in rows:
        # In a Text, rich looks for neither markup nor emoji codes.
        cells = (Text(printable(row.get(heading, ""))) for heading in headings)
        table.add_row(*cells, style="bold" if row.get("#") == WHOLE else "")
    return table


def _plain_table(rows: list[Row]) -> str:
    """Return a table with each row on one line, which is what a program at the other end of a pipe wants."""
    columns = []
    for heading in _headings(rows):
        cells = [heading, *(printable(row.get(heading, "")) for row in rows)]
        widths = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
        widest = max(widths)
        gaps = (" " * (widest - width) for width in widths)
        columns.append(
            [gap + cell if heading in _NUMERIC else cell + gap for cell, gap in zip(cells, gaps, strict=True)]
        )
    head, *body = ("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))
    return "\n".join([head, "\N{BOX DRAWINGS LIGHT HORIZONTAL}" * max(map(len, [head, *body])), *body])
