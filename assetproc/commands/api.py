"""assetproc.build and assetproc.check: the two commands, for Python programs."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict, Unpack, cast

from assetproc.commands.build import build as run_build
from assetproc.commands.check import check as run_check
from assetproc.diagnostics import UsageError
from assetproc.pipeline.progress import Progress
from assetproc.pipeline.results import Report
from assetproc.project.request import Request

_Path = str | os.PathLike[str]


class _Options(TypedDict, total=False):
    out: _Path | None
    root: _Path | None
    format: str | list[str] | None
    exclude: str | Iterable[str]
    config: _Path | bool
    settings: Mapping[str, Any]
    log: _Path | bool
    jobs: int | None
    cache: _Path | bool
    strict: bool


def build(
    *paths: _Path | Iterable[_Path], force: bool = False, prune: bool = False, **options: Unpack[_Options]
) -> Report:
    """Write a sidecar for each asset under the paths, as `assetproc build` does.

    The options are the command's. `config`, `log` and `cache` each take a path, or True or False. `settings` takes
    what --set does, dotted or nested. A bad asset is a diagnostic in the report; bad options raise UsageError.
    """
    return run_build(_request(paths, options, force, prune), Progress()).report


def check(*paths: _Path | Iterable[_Path], sidecars: bool = True, **options: Unpack[_Options]) -> Report:
    """Judge the assets under the paths, and their sidecars, as `assetproc check` does. It takes `build`'s options."""
    return run_check(_request(paths, options, False, False), Progress(), sidecars).report


def _request(paths: tuple[_Path | Iterable[_Path], ...], options: _Options, force: bool, prune: bool) -> Request:
    if unknown := options.keys() - _Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    options = cast(_Options, {key: value for key, value in options.items() if value is not None})
    listed = [path for group in paths for path in _strings(group)]
    if paths and not listed:  # An empty list of changed files must not build everything.
        raise UsageError("the list of paths is empty; pass no list at all to build the config's root")
    config, log, cache = options.get("config", True), options.get("log", False), options.get("cache", True)
    places = {"out": options.get("out"), "root": options.get("root"), "log_file": log, "cache_dir": cache}
    settings: dict[str, Any] = {key: os.fspath(path) for key, path in places.items() if path and path is not True}
    settings |= {key: value for key, value in (("format", options.get("format")), ("prune", prune)) if value}
    return Request(
        paths=listed,
        config=config if isinstance(config, bool) else os.fspath(config),
        settings={**options.get("settings", {}), **settings},
        exclude=_strings(options.get("exclude", ())),
        log=bool(log),
        jobs=options.get("jobs"),
        cache=bool(cache),
        force=force,
        strict=options.get("strict", False),
        keep_records=True,
    )


def _strings(one_or_many: _Path | Iterable[_Path]) -> list[str]:
    return [os.fspath(path) for path in ([one_or_many] if isinstance(one_or_many, str | os.PathLike) else one_or_many)]
