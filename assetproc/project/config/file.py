"""Finds and reads assetproc.toml."""

import os
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from assetproc.diagnostics import UsageError
from assetproc.project.config.globs import Matcher, compile_globs
from assetproc.project.config.values import RunSettings, Values, checked, for_frames, keys, nearest

CONFIG_NAME = "assetproc.toml"
# Windows and macOS take any letter case. Trying the likely ones is far quicker than listing every folder above.
CONFIG_SPELLINGS = (CONFIG_NAME, "Assetproc.toml", "AssetProc.toml", "assetproc.TOML", "ASSETPROC.TOML")


class Rule(NamedTuple):
    globs: list[str]
    matches: Matcher
    values: Values


class Config(NamedTuple):
    path: str | None  # None stands for no config: the defaults, and the current folder
    values: Values
    rules: list[Rule]

    @property
    def folder(self) -> str:
        return os.path.dirname(self.path or "") or "."


NO_CONFIG = Config(None, {}, [])


def find_config(paths: Sequence[str]) -> str | None:
    """The nearest config at or above the paths, which must all have the same one."""
    folders = {path if os.path.isdir(path) else os.path.dirname(path) or "." for path in paths or ["."]}
    found = {next(filter(os.path.isfile, _config_places(folder)), None): folder for folder in sorted(folders)}
    if len(found) > 1:
        config = max(filter(None, found), key=len)
        raise UsageError(
            f"{found[config]}: this is under {_near(config)} and other paths are not; "
            f"build {_near(os.path.dirname(config))} by itself"
        )
    (only,) = found
    return only and _near(only)


def _config_places(folder: str) -> Iterator[str]:
    """Where a config for that folder may lie, nearest first."""
    folder, child = os.path.abspath(folder), None
    while folder != child:
        yield from (os.path.join(folder, name) for name in CONFIG_SPELLINGS)
        folder, child = os.path.dirname(folder), folder


def read_config(path: str) -> Config:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return parse_config(file.read(), path)
    except OSError as fault:
        raise UsageError(f"{path}: cannot open the config ({fault.strerror}); check the path") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path}: the config is not in UTF-8; save it in that encoding") from None


def parse_config(text: str, path: str) -> Config:
    import tomllib  # a run with no config is spared it

    try:
        tree = tomllib.loads(text)
    except (ValueError, RecursionError) as fault:
        raise UsageError(f"{path}: not valid TOML: {fault}; correct it (write paths with /)") from None
    rules = tree.pop("rule", [])
    if not isinstance(rules, list) or not all(isinstance(rule, dict) for rule in rules):
        raise UsageError(f"{path}: 'rule' is a list of tables; head each one with [[rule]]")
    folder = os.path.dirname(path)
    return Config(
        path,
        checked(tree, path, folder),
        [_rule(rule, f"{path}: rule {number}", folder) for number, rule in enumerate(rules, 1)],
    )


def _rule(table: dict[str, Any], where: str, folder: str) -> Rule:
    match = table.pop("match", None)
    globs = [match] if isinstance(match, str) else match
    if not isinstance(globs, list) or not all(isinstance(glob, str) for glob in globs):
        slip = nearest("match", table)
        remedy = f"did you mean 'match' for '{slip}'?" if slip else 'give it one, as in match = "heroes/**"'
        raise UsageError(f"{where}: 'match' must be a glob or a list of globs; {remedy}")
    frames = table.pop("frames", None)
    values = checked(table, where, folder)
    for name in values:
        if keys()[name].table is RunSettings:
            raise UsageError(f"{where}: '{name}' holds for the whole run; move it to the top of the file")
    if frames is not None:
        values = for_frames(values, _frames(frames, where), where)
    return Rule(globs, compile_globs(globs, where), values)


def _frames(value: Any, where: str) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    if not items or not all(item != "" and (type(item) is str or (type(item) is int and item >= 0)) for item in items):
        raise UsageError(f'{where}: frames takes a list such as ["3", "12-40", "grass_*", "tag:idle"], not {value!r}')
    return tuple(map(str, items))


def _near(path: str) -> str:
    """From the current folder, which is how the user would type it."""
    try:
        return os.path.relpath(path)
    except ValueError:  # on another drive
        return path
