"""The text that `init` writes."""

import json
import posixpath
import textwrap
from collections import defaultdict
from enum import Enum
from typing import Any, NamedTuple

from assetproc.diagnostics import printable
from assetproc.project.config.globs import literal_glob
from assetproc.project.config.values import Values


class Basis(Enum):
    """Why a rule is suggested, as the heading of its part of the config. The parts come in this order."""

    CONTENT_PROJECT = "Stated by the content project."
    STATED_CUT = "Stated by the project: how the game cuts these images, and the file that says so."
    DISPUTED = "Stated by the project, but doubtful: check each of these with assetproc preview."
    STATED_WHOLE = "Stated by the project: these look like sheets, but the game uses them whole."
    GUESS = "Guessed from the pixels: how these images are cut. Check them with assetproc preview."
    DOUBTFUL = "Guessed, and doubtful: check each of these with assetproc preview."
    TEXTURE = "Guessed: these look like textures or backdrops, so they are validated but get no sidecar."


class Suggestion(NamedTuple):
    """Settings for one asset."""

    path: str  # from the config's folder, with forward slashes
    values: Values
    basis: Basis
    note: str = ""


_WIDTH = 120
_HEAD = """\
# Settings for assetproc. Paths and globs start from this file's folder.
# out = "build/assets"    # keep sidecars here, not beside their assets
# format = "msgpack"
# exclude = ["concept/"]
"""
_TABLES = {
    "sprite": [
        '# method = "outline"      # follow concavities and holes with several polygons',
        "# alpha_threshold = 25    # leave soft glows and shadows out",
        "# pixels_per_meter = 32   # the scale of your physics world",
    ],
    "model": ['# collider = "dynamic"    # or "static" for a level, or "character"', '# volumes = ["obb", "hull"]'],
}


def head_text(everywhere: Values, notes: list[str]) -> str:
    """What comes before the rules of a new config."""
    parts = [_HEAD]
    if notes:
        parts.append("".join(f"{_comment(note)}\n" for note in ["Not carried over from the content project:", *notes]))
    for table, hints in _TABLES.items():
        values = {key.removeprefix(f"{table}."): value for key, value in everywhere.items() if key.startswith(table)}
        carried = [f"{line}    # as the content pipeline has it" for line in _assignments(values)]
        parts.append("\n".join([f"[{table}]", *carried, *hints, ""]))
    return "\n".join(parts)


def rules_text(suggestions: list[Suggestion], assets: list[str]) -> tuple[str, int]:
    """The text, and how many rules it has. Assets with the same settings on the same basis share a rule."""
    families = defaultdict(set)
    for path in assets:
        families[_family(path)].add(path)
    lines, count = [], 0
    for basis in Basis:
        groups = defaultdict(list)
        for suggestion in suggestions:
            if suggestion.basis is basis and suggestion.values:
                groups[tuple(_assignments(suggestion.values))].append(suggestion)
        if groups:
            lines += ["", f"# ---- {basis.value}"]
        for assignments, group in groups.items():
            lines += ["", "[[rule]]", *_match(_globs(group, families)), *assignments]
        count += len(groups)
    return "".join(f"{line}\n" for line in lines), count


def _family(path: str) -> tuple[str, str]:
    return posixpath.dirname(path), posixpath.splitext(path)[1].lower()


def _globs(group: list[Suggestion], families: dict[tuple[str, str], set[str]]) -> list[tuple[str, str]]:
    """Each with its note. One stands for a folder's files of one suffix, where that takes in no other asset.

    That is only for what new art there probably shares: a grid, which an update checks, or being a texture.
    """
    values, basis = group[0].values, group[0].basis
    may_be_shared = basis is Basis.TEXTURE or (isinstance(values.get("sprite.grid"), tuple) and "ignore" not in values)
    members = defaultdict(list)
    for suggestion in group:
        members[_family(suggestion.path), suggestion.note].append(suggestion.path)
    globs = []
    for ((folder, suffix), note), paths in members.items():
        if may_be_shared and len(paths) > 2 and families[folder, suffix] == set(paths):
            globs.append((literal_glob(f"{folder}/") + f"*{suffix}", note))
        else:
            globs += [(literal_glob(path), note) for path in paths]
    return sorted(globs)


def _match(globs: list[tuple[str, str]]) -> list[str]:
    quoted = [(_toml(glob), note and f"  {_comment(note)}") for glob, note in globs]
    if len(quoted) == 1:
        return ["match = " + "".join(quoted[0])]
    return ["match = [", *(f"    {glob},{comment}" for glob, comment in quoted), "]"]


def _assignments(values: Values) -> list[str]:
    lines = []
    for key, value in values.items():
        line = f"{key} = {_toml(value)}"
        if key == "sprite.rects" and len(line) > _WIDTH:
            rects = " ".join(f"[{x},{y},{width},{height}]," for x, y, width, height in value)
            lines += [
                f"{key} = [",
                *textwrap.wrap(rects, _WIDTH, initial_indent=" " * 4, subsequent_indent=" " * 4),
                "]",
            ]
        else:
            lines.append(line)
    return lines


def _comment(text: str) -> str:
    """A name with a line break in it must not end the comment."""
    return f"# {printable(text)}"


def _toml(value: Any) -> str:
    """JSON's strings, numbers, booleans and lists are TOML too, but for one control character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
