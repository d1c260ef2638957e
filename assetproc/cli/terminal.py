"""Prints a run's progress and its report: with a progress bar on a terminal, and as plain lines in a pipe."""

import os
import sys
from typing import TYPE_CHECKING, Self

import click

from assetproc.diagnostics import Code, Diagnostic, UsageError, about, printable, warning
from assetproc.pipeline.progress import Progress

if TYPE_CHECKING:
    from rich.progress import Progress as ProgressBar

    from assetproc.pipeline.run import Outcome
    from assetproc.project.request import Request

_COLORS = {"error": "red", "warning": "yellow"}


class Terminal(Progress):
    """Shows a run's progress, and then prints its report."""

    def __init__(self, quiet: bool = False, verbose: bool = False, report_on_stdout: bool = False) -> None:
        self._quiet, self.is_verbose, self._report_on_stdout = quiet, verbose, report_on_stdout
        self._shows_progress = not quiet and not verbose and sys.stderr.isatty()
        self._bar: ProgressBar | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_bar()

    def _stop_bar(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def advance(self, done: int, total: int) -> None:
        if self._shows_progress:
            self._bar = self._bar or _start_bar()
            self._bar.update(self._bar.task_ids[0], completed=done, total=total)

    def tell(self, path: str, what: str) -> None:
        if not self._quiet:
            self._stop_bar()
            click.echo(about(path, what), err=self._report_on_stdout)

    def explain(self, path: str, what: str) -> None:
        if self.is_verbose:
            click.echo(about(path, what), err=self._report_on_stdout)

    def alert(self, path: str, what: str) -> None:
        line = about(path, what)
        if self._bar:
            self._bar.console.out(line, highlight=False)  # This prints above the bar.
        else:
            click.echo(line, err=True)

    def finish(self, request: "Request", outcome: "Outcome") -> int:
        """Print the diagnostics and the summary or report. Return the exit status."""
        from assetproc.pipeline.output import reports

        report = outcome.report
        for diagnostic in report.diagnostics if self.is_verbose else _with_guesses_summed_up(report.diagnostics):
            print_diagnostic(diagnostic)
        if self._report_on_stdout:
            paths = [asset.path for asset in outcome.assets]
            click.echo(reports.render(request.report, report, paths, request.strict), nl=False)
        elif not self._quiet:
            click.echo(_styled(reports.summary_line(report), "green" if report.ok else "red"))
        return 0 if report.ok else 1


def _with_guesses_summed_up(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Put one line in place of the guessed-grid warnings, of which a real game has dozens."""
    guesses = [each for each in diagnostics if each.code == Code.GUESSED_GRID]
    if len(guesses) < 2:
        return diagnostics
    message = (
        f"this and {len(guesses) - 1} more were cut into frames on a confident guess; -v names them, "
        "and assetproc init writes the guesses into a config"
    )
    return [
        *(each for each in diagnostics if each.code != Code.GUESSED_GRID),
        warning(Code.GUESSED_GRID, message, guesses[0].path),
    ]


def print_diagnostic(diagnostic: Diagnostic) -> None:
    label = _styled(f"{diagnostic.severity} {diagnostic.code}", _COLORS[diagnostic.severity])
    click.echo(f"{about(diagnostic.path, '')}{label}: {printable(diagnostic.message)}", err=True)


def print_usage_error(error: UsageError | click.ClickException) -> None:
    message = str(error) if isinstance(error, UsageError) else " ".join(error.format_message().split())
    if isinstance(error, click.UsageError) and error.ctx:
        message += f" See '{error.ctx.command_path} --help'."
    click.echo(f"assetproc: {_styled('error', 'red')}: {printable(message)}", err=True)


def _styled(text: str, color: str) -> str:
    """Colour the text. click removes the colour again if the stream is not a terminal."""
    return text if os.environ.get("NO_COLOR") else click.style(text, fg=color, bold=True)


def _start_bar() -> "ProgressBar":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, SpinnerColumn, TimeElapsedColumn
    from rich.progress import Progress as ProgressBar

    columns = SpinnerColumn(), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    console = Console(stderr=True)
    bar = ProgressBar(*columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False)
    bar.add_task("")
    bar.start()
    return bar
