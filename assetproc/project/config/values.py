"""Checks a config's keys and values against the typed settings, and applies the values to a Settings."""

import os
import re
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args, get_origin

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from assetproc.diagnostics import Code, UsageError
from assetproc.files.sources import portable_name
from assetproc.settings import Settings
from assetproc.settings.model import NODE_KEYS, ModelSettings, NodeRule
from assetproc.settings.sprite import RIVAL_KEYS, ShapeRule, ShapeSettings, SpriteSettings, with_values
from assetproc.settings.value_types import takes
from assetproc.sidecar.codec import Format

Values = dict[str, Any]  # These values have been checked. The keys are dotted, as in "sprite.method".

_Path = Annotated[Annotated[str, Meta(pattern=r"^[^\x00-\x1f]+\Z")] | None, takes("a path, with / between folders")]
_Globs = Annotated[tuple[str, ...], takes("a glob or a list of globs")]


class RunSettings(Struct, frozen=True):
    """The settings that hold for a whole run."""

    root: _Path = None
    out: _Path = None
    project: _Path = None
    format: Annotated[tuple[Format, ...], Meta(min_length=1), takes('"json", "msgpack" or a list of both')] = ("json",)
    include: _Globs = ()
    exclude: _Globs = ()
    prune: Annotated[bool, takes("true or false")] = False
    cache_dir: _Path = None
    log_file: _Path = None


_PATH_KEYS = ("root", "out", "project", "cache_dir", "log_file", "sprite.atlas")
_SHAPES = "sprite.shapes"
_NODE_RULE = "model.node_rules"
_SHAPE_KEYS = ShapeSettings.__struct_fields__


class Key(NamedTuple):
    table: type[Struct]
    field: str
    type: Any
    default: Any


@cache
def keys() -> dict[str, Key]:
    """Return every setting, by its dotted name."""

    def fields(table: type[Struct], prefix: str) -> Iterator[tuple[str, Key]]:
        types = ChainMap(*(getattr(base, "__annotations__", {}) for base in table.__mro__))
        for name, default in zip(table.__struct_fields__, table.__struct_defaults__, strict=True):
            if isinstance(default, Struct):
                yield from fields(type(default), f"{name}.")
            elif get_origin(types[name]) is Annotated:
                yield prefix + name, Key(table, name, types[name], default)

    return dict([*fields(RunSettings, ""), *fields(Settings, "")])


def checked(table: Mapping[str, Any], where: str, folder: str) -> Values:
    """Check a table, whose keys may be nested or dotted, and return its values.

    `where` names the table in messages, and the paths in it start from `folder`.
    """
    values: Values = {}
    shapes: dict[str, dict[str, Any]] = {}
    for name, value in _flatten(table, ""):
        if name == _SHAPES or name.startswith(f"{_SHAPES}."):
            for shape, shape_table in _shape_tables(name, value, where).items():
                shapes.setdefault(shape, {}).update(shape_table)
        elif name in keys():
            values[name] = _checked_value(name, keys()[name], value, where)
        else:
            raise UsageError(f"{where}: unknown key '{name}'; {_cure_for_key(name)}")
    _refuse_rivals(values, "sprite.", RIVAL_KEYS, where)
    if shapes:
        values[_SHAPES] = tuple(_shape_rule(name, shape_table, where) for name, shape_table in shapes.items())
    for name in values.keys() & _PATH_KEYS:
        if values[name] and (name != "sprite.atlas" or values[name] not in ("auto", "none")):
            values[name] = os.path.normpath(os.path.join(folder, os.path.expanduser(values[name].replace("\\", "/"))))
    return values


def for_frames(values: Values, frames: tuple[str, ...], where: str) -> Values:
    """Return the values of a rule in a form that applies only to those frames of a sprite."""
    own = _own_shape_values(values)
    if others := sorted(values.keys() - {_SHAPES, *(f"sprite.{key}" for key in own)}):
        raise UsageError(f"{where}: '{others[0]}' holds for a whole asset; move it to a rule without 'frames'")
    rules = [ShapeRule(None, tuple(own.items())), *values.get(_SHAPES, ())]
    return {_SHAPES: tuple(replace(rule, frames=frames) for rule in rules)}


def for_nodes(values: Values, nodes: tuple[str, ...], where: str) -> Values:
    """Return the values of a rule in a form that applies only to those nodes of a model."""
    own = {key: values[f"model.{key}"] for key in NODE_KEYS if f"model.{key}" in values}
    if others := sorted(values.keys() - {f"model.{key}" for key in own}):
        raise UsageError(f"{where}: '{others[0]}' holds for a whole asset; move it to a rule without 'nodes'")
    return {_NODE_RULE: NodeRule(nodes, tuple(own.items()))}


def parse_assignment(assignment: str) -> tuple[str, Any]:
    """Parse the KEY=VALUE of --set. A value that is not valid TOML is taken as a string."""
    import tomllib  # This is imported here so that a run with no config and no --set does not pay for it.

    name, equals, text = (part.strip() for part in assignment.partition("="))
    if not equals:
        raise UsageError(f"--set {assignment}: no value; write KEY=VALUE, as in sprite.max_vertices=6")
    try:
        return name, tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return name, text


def run_settings(settings: RunSettings, values: Values) -> RunSettings:
    return replace(settings, **{name: value for name, value in values.items() if keys()[name].table is RunSettings})


def asset_settings(settings: Settings, values: Values) -> Settings:
    tables: dict[str, Values] = {}
    for name, value in values.items():
        if name == _NODE_RULE or keys()[name].table is not RunSettings:
            table, _, field = name.rpartition(".")
            tables.setdefault(table, {})[field] = value
    if "sprite" in tables:
        tables["sprite"]["shapes"] = _shape_rules(settings.sprite, values)
    if "model" in tables:
        tables["model"]["node_rules"] = _node_rules(settings.model, values)
    changes = tables.pop("", {})
    return replace(settings, **changes, **{name: with_values(getattr(settings, name), tables[name]) for name in tables})


def nearest(word: str, spellings: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(word.lower(), list(spellings), n=1)), None)


def _flatten(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, Mapping) and not prefix and name not in keys():
            yield from _flatten(value, f"{name}.")
        else:
            yield prefix + name, value


def _shape_tables(name: str, value: Any, where: str) -> Mapping[str, Mapping[str, Any]]:
    """Return the table of each named shape. The key may reach into one, as sprite.shapes.body.method does."""
    for part in reversed(re.findall(r"""\.(?:"([^"]*)"|'([^']*)'|([^.]*))""", name.removeprefix(_SHAPES))):
        value = {"".join(part): value}
    if not isinstance(value, Mapping) or not all(isinstance(table, Mapping) for table in value.values()):
        raise UsageError(f"{where}: {_bad_value(_SHAPES, keys()[_SHAPES], value)}")
    return value


def _shape_rule(name: str, table: Mapping[str, Any], where: str) -> ShapeRule:
    if not name:
        raise UsageError(f"{where}: there is no name for a shape; write one as in sprite.shapes.body")
    prefix, values = f"{_SHAPES}.{name}.", {}
    for key, value in table.items():
        if key not in _SHAPE_KEYS:
            guess = None if f"sprite.{key}" in keys() else nearest(key, _SHAPE_KEYS)
            cure = f"did you mean '{guess}'?" if guess else "a shape's keys are " + ", ".join(_SHAPE_KEYS)
            raise UsageError(f"{where}: unknown key '{prefix}{key}'; {cure}")
        values[prefix + key] = _checked_value(prefix + key, keys()[f"sprite.{key}"], value, where)
    _refuse_rivals(values, prefix, (*RIVAL_KEYS, ("color", "marker_color")), where)
    return ShapeRule(portable_name(name), tuple(sorted(zip(table, values.values(), strict=True))))


def _shape_rules(earlier: SpriteSettings, values: Values) -> tuple[ShapeRule, ...] | None:
    rules = earlier.shapes or ()
    # A later table must win over an earlier rule for some frames. So after the first such rule, every key is kept as a
    # rule.
    if any(rule.name is None for rule in rules) and (own := _own_shape_values(values)):
        rules += (ShapeRule(None, tuple(own.items())),)
    return rules + values.get(_SHAPES, ()) or None


def _node_rules(earlier: ModelSettings, values: Values) -> tuple[NodeRule, ...]:
    if _NODE_RULE in values:
        return (*earlier.node_rules, values[_NODE_RULE])
    # A later table wins, so a key that it sets for the whole model is dropped from the earlier rules for some nodes.
    return tuple(
        replace(rule, values=tuple(item for item in rule.values if f"model.{item[0]}" not in values))
        for rule in earlier.node_rules
    )


def _own_shape_values(values: Values) -> Values:
    return {key: values[f"sprite.{key}"] for key in _SHAPE_KEYS if f"sprite.{key}" in values}


def _refuse_rivals(values: Values, prefix: str, groups: Iterable[tuple[str, ...]], where: str) -> None:
    for rivals in groups:
        stated = [prefix + key for key in rivals if values.get(prefix + key, "none") != "none"]
        if len(stated) > 1:
            raise UsageError(f"{where}: {stated[0]} and {stated[1]} cannot both hold; keep one of them")


def _checked_value(name: str, key: Key, value: Any, where: str) -> Any:
    value = os.fspath(value) if isinstance(value, os.PathLike) else value
    given = [value] if isinstance(value, str) and isinstance(key.default, tuple) else value
    try:
        converted = msgspec.convert(given, key.type)
        key.table(**{key.field: converted})  # This applies the checks in __post_init__, which a type cannot express.
    except ValueError:
        raise UsageError(f"{where}: {_bad_value(name, key, value)}") from None
    return converted


def _cure_for_key(name: str) -> str:
    table, _, word = name.rpartition(".")
    if name.startswith("rule"):
        return "head each rule with [[rule]], in the config"
    if word == "frames":
        return "'frames' belongs to a [[rule]], so write it beside that rule's 'match'"
    if word in keys():
        return f"'{word}' belongs to no table, so move it above the first one"
    # Matching only the last word also finds a correct name in the wrong table, which is the commonest mistake.
    names = {key.field: known for known, key in keys().items()}
    if guess := names.get(nearest(word, names) or "") or (not table and nearest(name, keys())):
        return f"did you mean '{guess}'?"
    siblings = [key.field for known, key in keys().items() if known.rpartition(".")[0] == table]
    return "the keys there are " + ", ".join(siblings) if siblings else "the tables are sprite, model and check"


def _bad_value(name: str, key: Key, value: Any) -> str:
    values = get_args(key.type)[-1].description
    spellings = [str(code) for code in Code] if name == "ignore" else re.findall(r'"([a-z_-]+)"', values)
    words = [word for word in (value if isinstance(value, list | tuple) else [value]) if isinstance(word, str)]
    guess = next((nearest(word, spellings) for word in words if word not in spellings), None)
    return f"{name} takes {values}, not {value!r}" + (f"; did you mean '{guess}'?" if guess else "")
