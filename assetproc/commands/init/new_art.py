"""For `init --update`: which suggestions are for art that the config does not provide for yet."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from operator import attrgetter

from assetproc.commands.init.starter import Basis, Suggestion
from assetproc.diagnostics import Code
from assetproc.files.sources import folded_name
from assetproc.project.config.file import Config, Rule
from assetproc.project.config.globs import literal_glob
from assetproc.project.config.values import Values, keys
from assetproc.settings import Settings

_CUTTING = {"sprite.grid", "sprite.cells", "sprite.rects", "sprite.atlas", "sidecar"}
_STATED = (Basis.STATED_CUT, Basis.DISPUTED, Basis.STATED_WHOLE)


def for_new_art(suggestions: list[Suggestion], settings: dict[str, Settings], config: Config) -> Iterator[Suggestion]:
    """`settings` are those that the config gives each asset.

    A rule that names a file has the last word on it. So has a wildcard whose grid suits next to none of a folder, since
    the user must have meant it. Otherwise it yields to what the project states, and to a sure guess at the odd file.
    """
    rules = [rule for rule in config.rules if _decides_cut(rule.values)]
    named = {folded_name(glob) for rule in rules for glob in rule.globs}
    covered = []
    for suggestion in suggestions:
        path = suggestion.path
        if suggestion.basis is Basis.CONTENT_PROJECT or (suggestion.values and not _decides_cut(suggestion.values)):
            if not _matched([rule for rule in config.rules if rule.values.keys() & suggestion.values.keys()], path):
                yield suggestion
        elif named.isdisjoint(map(folded_name, (literal_glob(path), path))):
            is_met = _is_met(suggestion.values, settings[path])
            if settings[path].sprite.grid != "none":
                covered.append((suggestion, is_met))
            elif not (is_met or _decides_cut(config.values) or _matched(rules, path)):
                yield suggestion

    votes = Counter((posixpath.dirname(one.path), is_met) for one, is_met in covered if _decides_cut(one.values))
    for suggestion, is_met in covered:
        folder = posixpath.dirname(suggestion.path)
        is_odd = suggestion.basis is Basis.GUESS and votes[folder, True] > votes[folder, False]
        if votes[folder, True] > 1 and (is_odd or suggestion.basis in _STATED):
            undone = _undone(suggestion.values, settings[suggestion.path])
            if undone or not is_met:
                yield suggestion._replace(values=undone | suggestion.values)


def _decides_cut(values: Values) -> bool:
    return not _CUTTING.isdisjoint(values) or Code.LOOKS_LIKE_SHEET in values.get("ignore", ())


def _matched(rules: list[Rule], path: str) -> bool:
    return any(rule.matches(path) for rule in rules)


def _is_met(values: Values, settings: Settings) -> bool:
    return all(attrgetter(name)(settings) == value for name, value in values.items())


def _undone(values: Values, settings: Settings) -> Values:
    """The defaults again, for what a wildcard set and the suggestion does not."""
    names = {"sprite.margin", "sprite.spacing"}
    if values.keys().isdisjoint({"sprite.grid", "sprite.rects"}):
        names.add("sprite.grid")
    defaults = {name: keys()[name].default for name in sorted(names - values.keys())}
    return {name: value for name, value in defaults.items() if attrgetter(name)(settings) != value}
