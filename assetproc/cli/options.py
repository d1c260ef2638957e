"""The options that several commands share, in groups, and how they become a Request."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar, get_args

import click

from assetproc.cli.terminal import Terminal
from assetproc.diagnostics import UsageError
from assetproc.settings.model import ColliderKind
from assetproc.settings.sprite import Method
from assetproc.sidecar.volumes import Volume

if TYPE_CHECKING:
    from assetproc.project.request import ReportForm, Request

_Command = TypeVar("_Command", bound=Callable[..., Any])


class Options(TypedDict, total=False):
    """The values of the shared options. A command has only those that it takes."""

    paths: tuple[str, ...]
    root: str | None
    exclude: tuple[str, ...]
    config: str | None
    no_config: bool
    out: str | None
    format: tuple[str, ...]
    method: str | None
    max_vertices: int | None
    grid: str | None
    volumes: str | None
    collider: str | None
    clips: bool
    assignments: tuple[str, ...]
    jobs: int | None
    cache_dir: str | None
    no_cache: bool
    force: bool
    prune: bool
    depfile: str | None
    log: str | None
    report: "ReportForm"
    report_file: str | None
    strict: bool
    quiet: bool
    verbose: bool


class Path(click.Path):
    """A path that may start with ~, which Windows shells do not expand."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(value if os.path.lexists(value) else os.path.expanduser(value), param, ctx)


FILE = Path(dir_okay=False, readable=False)
FOLDER = Path(file_okay=False, readable=False)


def _group(*options: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for option in reversed(options):
            option(command)
        return command

    return decorate


configured = _group(
    click.option("--config", type=FILE, help="Use this config, not the nearest assetproc.toml."),
    click.option("--no-config", is_flag=True, help="Use no config."),
)
selection = _group(
    click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[PATH]..."),
    click.option("--root", type=FOLDER, metavar="DIR", help="The folder whose layout the output folder mirrors."),
    click.option(
        "--exclude",
        multiple=True,
        metavar="GLOB",
        help="Skip what matches this .gitignore-style glob, from the root or from here. May repeat.",
    ),
    configured,
)
out_folder = click.option(
    "--out", type=FOLDER, metavar="DIR", help="Keep the sidecars in this folder, not beside their assets."
)
formats = click.option(
    "--format",
    multiple=True,
    type=click.Choice(["json", "msgpack"]),
    help="The sidecars' format. May repeat.  [default: json]",
)
measuring = _group(
    click.option(
        "--method", type=click.Choice(get_args(Method)), help="How sprites get their shapes.  [default: auto]"
    ),
    click.option("--max-vertices", type=int, metavar="N", help="For each polygon; 0 for no limit.  [default: 8]"),
    click.option(
        "--grid",
        metavar="WxH",
        help="A cell size such as 32x32; or square, auto, islands, slices or none.",
    ),
    click.option("--volumes", metavar="LIST", help=f"More volumes for models, from {','.join(get_args(Volume))}."),
    click.option("--collider", type=click.Choice(get_args(ColliderKind)), help="What models' colliders are for."),
    click.option("--clips", is_flag=True, help="Give models a box for each animation clip."),
    click.option(
        "--set", "assignments", multiple=True, metavar="KEY=VALUE", help="Any setting, as in sprite.grow=1. May repeat."
    ),
    click.option("-j", "--jobs", type=int, metavar="N", help="Worker processes.  [default: all cores]"),
    click.option("--cache-dir", type=FOLDER, metavar="DIR", help="Keep the cache here.  [default: .assetproc-cache]"),
    click.option("--no-cache", is_flag=True, help="Neither read nor write the cache."),
)
log = click.option(
    "--log",
    is_flag=False,
    flag_value="",
    type=Path(readable=False),
    metavar="[FILE]",
    help="Append each asset's shapes to a log.  [default: assetproc.log]",
)
reporting = _group(
    click.option(
        "--report",
        type=click.Choice(["text", "json", "github", "junit"]),
        default="text",
        help="The form of the report on standard output.",
    ),
    click.option("--report-file", type=FILE, help="Write the report to this file instead."),
    click.option("--strict", is_flag=True, help="Fail on a warning too."),
    click.option("-q", "--quiet", is_flag=True, help="Print only errors and warnings."),
    click.option("-v", "--verbose", is_flag=True, help="Say what is done to each file, and why."),
)


def terminal_for(options: Options) -> Terminal:
    report_on_stdout = options["report"] != "text" and not options["report_file"]
    return Terminal(options["quiet"], options["verbose"], report_on_stdout)


def request_from(options: Options, destination: str | None = None) -> "Request":
    """Make a Request from whichever of the shared options the command has."""
    from assetproc.project.config.values import parse_assignment
    from assetproc.project.request import Request

    if options.get("config") and options.get("no_config"):
        raise UsageError("--config and --no-config contradict each other; give one")
    if options.get("report_file") == "-":
        raise UsageError("a report goes to standard output unless --report-file is given; leave that out")
    paths, log_file = list(options.get("paths", ())), options.get("log")
    if log_file and _is_path_argument(log_file):
        paths, log_file = [*paths, log_file], None
    volumes = options.get("volumes")
    shorthands = {
        **{key: options.get(key) or None for key in ("root", "out", "format", "cache_dir", "prune")},
        "log_file": log_file or None,
        "sprite.method": options.get("method"),
        "sprite.max_vertices": options.get("max_vertices"),
        "sprite.grid": _grid(options.get("grid")),
        "model.volumes": None if volumes is None else volumes.replace(",", " ").split(),
        "model.collider": options.get("collider"),
        "model.clips": ["*"] if options.get("clips") else None,
    }
    settings = dict(map(parse_assignment, options.get("assignments", ())))
    return Request(
        paths=paths,
        config=options.get("config") or not options.get("no_config"),
        settings=settings | {key: value for key, value in shorthands.items() if value is not None},
        exclude=options.get("exclude", ()),
        log=options.get("log") is not None,
        jobs=options.get("jobs"),
        cache=not options.get("no_cache"),
        force=options.get("force", False),
        strict=options.get("strict", False),
        destination=destination,
        depfile=options.get("depfile"),
        report=options.get("report", "text"),
        report_file=options.get("report_file"),
    )


def _is_path_argument(word: str) -> bool:
    """Return whether the word after --log is something to build, as in `assetproc build --log assets/`."""
    from assetproc.project.file_names import asset_kind, source_of

    return word.endswith(("/", os.sep)) or os.path.isdir(word) or bool(asset_kind(word) or source_of(word))


def _grid(text: str | None) -> list[int] | str | None:
    if text is None or text.isalpha():
        return text
    sides = text.lower().split("x")
    if len(sides) > 2 or not all(side.isdecimal() for side in sides):
        raise UsageError(f"--grid takes a cell size such as 32x32, or a word such as 'auto', not '{text}'")
    return [int(sides[0]), int(sides[-1])]
