"""Writes the text of the config that `init` makes."""

import json
from collections import defaultdict
from enum import Enum
from typing import Any, NamedTuple

from assetproc.diagnostics import printable
from assetproc.project.config.globs import literal_glob
from assetproc.project.config.values import Values


class Basis(Enum):
    """Why a rule is suggested. Each value heads a part of the config, and the parts come in this order."""

    GUESS = "Guessed from the pixels: how these images are cut. Check them with assetproc preview."
    DOUBTFUL = "Guessed, and doubtful: check each of these with assetproc preview."
    CHARACTER = "Guessed: each rule's files are one character. Set its method to give them all one body."
    TEXTURE = "Guessed: these look like textures or backdrops, so they are validated but get no sidecar."


class Suggestion(NamedTuple):
    """Settings for one asset."""

    path: str  # This is the path from the config's folder, with forward slashes.
    values: Values
    basis: Basis
    note: str = ""


_HEAD = """\
# Settings for assetproc. Paths and globs start from this file's folder.
# out = "build/assets"    # keep sidecars here, not beside their assets
# format = "msgpack"
# exclude = ["concept/"]
"""
_TABLES = """\
[sprite]
# method = "outline"      # follow concavities and holes with several polygons
# alpha_threshold = 25    # leave soft glows and shadows out
# pixels_per_meter = 32   # the scale of your physics world

[model]
# collider = "dynamic"    # or "static" for a level, or "character"
# volumes = ["obb", "hull"]
"""


def head_text(project: str | None, notes: list[str]) -> str:
    """Return what comes before the rules of a new config."""
    parts = [
        _HEAD
        + (f"project = {_toml(project)}    # the game's maps, scenes or content project are there\n" if project else "")
    ]
    if notes:
        parts.append("".join(f"{_comment(note)}\n" for note in ["Not followed in the content project:", *notes]))
    return "\n".join([*parts, _TABLES])


def rules_text(suggestions: list[Suggestion]) -> tuple[str, int]:
    """Return the rules' text and their number. Assets that get the same settings for the same reason share a rule.

    Every file is named. A wildcard would silently apply to art that is added later, and that nobody has looked at.
    """
    lines, count = [], 0
    for basis in Basis:
        groups = defaultdict(list)
        for suggestion in suggestions:
            if suggestion.basis is basis:
                groups[tuple(f"{key} = {_toml(value)}" for key, value in suggestion.values.items())].append(suggestion)
        if groups:
            lines += ["", f"# ---- {basis.value}"]
        for assignments, group in groups.items():
            lines += ["", "[[rule]]", *_match(group), *assignments]
            if basis is Basis.CHARACTER and "sprite.method" not in group[0].values:
                lines.append('# sprite.method = "character"')
        count += len(groups)
    return "".join(f"{line}\n" for line in lines), count


def _match(group: list[Suggestion]) -> list[str]:
    globs = sorted((_toml(literal_glob(each.path)), each.note and f"  {_comment(each.note)}") for each in group)
    if len(globs) == 1:
        return ["match = " + "".join(globs[0])]
    return ["match = [", *(f"    {glob},{comment}" for glob, comment in globs), "]"]


def _comment(text: str) -> str:
    return f"# {printable(text)}"  # A line break in a name must not end the comment.


def _toml(value: Any) -> str:
    """Write a value as TOML. JSON's strings, numbers, booleans and lists are TOML too, but for one character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
