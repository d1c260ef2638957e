"""The command line: the only code that prints or exits.

A command imports the pipeline when it runs, so that --help and shell completion stay instant.
"""

import gc
import os
import sys

import click

from assetproc import __version__
from assetproc.cli.build import build
from assetproc.cli.check import check
from assetproc.cli.clean import clean
from assetproc.cli.export import export
from assetproc.cli.init import init
from assetproc.cli.preview import preview
from assetproc.cli.runtime import runtime
from assetproc.cli.schema import schema
from assetproc.cli.show import show
from assetproc.cli.streams import reopen_standard_streams
from assetproc.cli.terminal import print_usage_error
from assetproc.diagnostics import UsageError


@click.group(
    commands=[build, check, clean, show, preview, export, init, schema, runtime],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="assetproc", message="%(prog)s %(version)s")
def assetproc() -> None:
    """Work out the collision shapes of a game's sprites, maps and 3D models, and write them as sidecar files.

    Start with: assetproc build assets/

    Exit status: 0 fine, 1 an error in the assets or outputs, 2 bad usage or config, 130 interrupted.
    """


def main() -> None:
    # A run makes many small records and no cycles, so collecting often would only waste time.
    gc.set_threshold(100_000)
    # In the C locale with UTF-8 turned off, no path with an accent could be opened.
    if sys.getfilesystemencoding() == "ascii":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-P", "-m", "assetproc", *sys.argv[1:]])
    reopen_standard_streams()
    status = run(sys.argv[1:])
    gc.freeze()  # This spares the garbage collection at exit.
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit status."""
    try:
        # On Windows click would also expand the globs of --exclude. The plan expands the globs of PATHs itself.
        return assetproc.main(arguments, prog_name="assetproc", standalone_mode=False, windows_expand_args=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except (UsageError, click.ClickException) as error:
        print_usage_error(error)
        return 2
    except OSError as error:  # Standard output is on a full disk, or the current folder has been deleted.
        print_usage_error(UsageError(f"{error}; check the current folder, and where the output goes"))
        sys.stdout = None  # Otherwise Python would try to flush it at exit, and print a second error.
        return 1
    except (click.Abort, KeyboardInterrupt):
        return 130
