"""Finds and reads assetproc.toml."""

import os
from collections.abc import Sequence
from itertools import permutations
from typing import Any, NamedTuple

from assetproc.diagnostics import UsageError
from assetproc.engines import EXPORTS
from assetproc.files.listing import Listings
from assetproc.files.paths import prefix_of, relative_path
from assetproc.project.config.globs import Matcher, compile_globs
from assetproc.project.config.values import RunSettings, Values, checked, for_frames, for_nodes, keys, nearest

CONFIG_NAME = "assetproc.toml"


class Rule(NamedTuple):
    globs: list[str]
    matches: Matcher
    values: Values


class ExportTable(NamedTuple):
    """One [[export]]. It has either a folder to write in, or `update`."""

    target: str
    out: str | None
    update: bool


class Config(NamedTuple):
    path: str | None  # This is None if there is no config. Its folder is then the current one.
    values: Values
    rules: list[Rule]
    text: str = ""
    exports: tuple[ExportTable, ...] = ()

    @property
    def folder(self) -> str:
        return os.path.dirname(self.path or "") or "."


NO_CONFIG = Config(None, {}, [])


def find_config(paths: Sequence[str], listings: Listings) -> str | None:
    """Return the nearest config at or above the paths. Raise UsageError unless they all have the same one."""
    folders = {path if os.path.isdir(path) else os.path.dirname(path) or "." for path in paths or ["."]}
    found = {_nearest_config(folder, listings): folder for folder in sorted(folders)}
    if len(found) > 1:
        config = max(filter(None, found), key=len)
        raise UsageError(
            f"{found[config]}: this is under {_near(config)} and other paths are not; "
            f"build {_near(os.path.dirname(config))} by itself"
        )
    (only,) = found
    return only and _near(only)


def config_in(prefix: str, listings: Listings) -> str | None:
    """Return the name of a folder's config. Windows and macOS open it in any letter case, so Linux must too."""
    if os.path.isfile(prefix + CONFIG_NAME):
        return CONFIG_NAME
    files = listings.folder(prefix).files
    names = sorted(name for name in files if len(name) == len(CONFIG_NAME) and name.lower() == CONFIG_NAME)
    if len(names) > 1:
        raise UsageError(f"{_near(prefix + names[0])}: {names[1]} beside it is a config too; keep one of them")
    return names[0] if names else None


def _nearest_config(folder: str, listings: Listings) -> str | None:
    folder, child = os.path.abspath(folder), None
    while folder != child:
        if name := config_in(prefix_of(folder), listings):
            return os.path.join(folder, name)
        folder, child = os.path.dirname(folder), folder
    return None


def read_config(path: str) -> Config:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return parse_config(file.read(), path)
    except OSError as error:
        if isinstance(error, FileNotFoundError) and os.path.islink(path):
            target = os.readlink(path)
            raise UsageError(f"{path}: this is a link to '{target}', which does not exist; fix or remove it") from None
        raise UsageError(f"{path}: cannot open the config ({error.strerror}); check the path") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path}: the config is not in UTF-8; save it in that encoding") from None


def parse_config(text: str, path: str) -> Config:
    import tomllib  # This is imported here so that a run with no config does not pay for it.

    try:
        tree = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: not valid TOML: {error}; correct it (write paths with /)") from None
    rules, exports = (_pop_tables(tree, name, path) for name in ("rule", "export"))
    folder = os.path.dirname(path)
    config = Config(
        path,
        checked(tree, path, folder),
        [_rule(rule, f"{path}: rule {number}", folder) for number, rule in enumerate(rules, 1)],
        text,
        tuple(_export(table, f"{path}: export {number}", folder) for number, table in enumerate(exports, 1)),
    )
    _refuse_overlapping_exports(config.exports, path)
    return config


def _pop_tables(tree: dict[str, Any], name: str, path: str) -> list[dict[str, Any]]:
    tables = tree.pop(name, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise UsageError(f"{path}: '{name}' is a list of tables; head each one with [[{name}]]")
    return tables


def _export(table: dict[str, Any], where: str, folder: str) -> ExportTable:
    target, update = table.pop("target", None), table.pop("update", False)
    if unknown := table.keys() - {"out"}:
        raise UsageError(f"{where}: unknown key '{min(unknown)}'; an export takes target, and either out or update")
    if not isinstance(target, str) or target not in EXPORTS:
        raise UsageError(f"{where}: 'target' must be one of {', '.join(EXPORTS)}")
    if not isinstance(update, bool) or update == ("out" in table):
        raise UsageError(f'{where}: give either a folder, as in out = "collision", or update = true')
    if update and not EXPORTS[target][1].can_update:
        raise UsageError(f"{where}: {target} cannot update your own files; give it a folder with out")
    return ExportTable(target, checked(table, where, folder).get("out"), update)


def _refuse_overlapping_exports(exports: Sequence[ExportTable], path: str) -> None:
    """Keep the folders of one engine's exports apart, since each would replace or prune the other's files."""
    for (number, inner), (other, outer) in permutations(enumerate(exports, 1), 2):
        engine, export = EXPORTS[inner.target]
        has_same_names = engine == EXPORTS[outer.target][0] and not export.is_one_file
        if has_same_names and inner.out and outer.out and relative_path(inner.out, outer.out) is not None:
            raise UsageError(
                f"{path}: export {number} writes {engine.title} files inside the folder of export {other}, "
                "which would take them for its own; give them separate folders"
            )


def _rule(table: dict[str, Any], where: str, folder: str) -> Rule:
    match = table.pop("match", None)
    globs = [match] if isinstance(match, str) else match
    if not isinstance(globs, list) or not all(isinstance(glob, str) for glob in globs):
        slip = nearest("match", table)
        remedy = f"did you mean 'match' for '{slip}'?" if slip else 'give it one, as in match = "heroes/**"'
        raise UsageError(f"{where}: 'match' must be a glob or a list of globs; {remedy}")
    frames, nodes = table.pop("frames", None), table.pop("nodes", None)
    values = checked(table, where, folder)
    for name in values:
        if keys()[name].table is RunSettings:
            raise UsageError(f"{where}: '{name}' holds for the whole run; move it to the top of the file")
    if frames is not None and nodes is not None:
        raise UsageError(f"{where}: 'frames' is for sprites and 'nodes' is for models; give each a rule of its own")
    if nodes is not None:
        values = for_nodes(values, _nodes(nodes, where), where)
    if frames is not None:
        values = for_frames(values, _frames(frames, where), where)
    return Rule(globs, compile_globs(globs, where), values)


def _frames(value: Any, where: str) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    if not items or not all(item != "" and (type(item) is str or (type(item) is int and item >= 0)) for item in items):
        raise UsageError(f'{where}: frames takes a list such as ["3", "12-40", "grass_*", "tag:idle"], not {value!r}')
    return tuple(map(str, items))


def _nodes(value: Any, where: str) -> tuple[str, ...]:
    globs = value if isinstance(value, list) else [value]
    if not globs or not all(isinstance(glob, str) for glob in globs):
        raise UsageError(f'{where}: nodes takes a list of globs such as ["Leaves*"], not {value!r}')
    return tuple(globs)


def _near(path: str) -> str:
    """Return the path from the current folder, which is how the user would type it."""
    try:
        return os.path.relpath(path)
    except ValueError:  # The path is on another drive.
        return path
