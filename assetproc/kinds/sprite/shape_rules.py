"""Which shapes each frame has, and with what settings. Nothing here imports numpy, so the plan may call it."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from msgspec import json
from msgspec.structs import replace

from assetproc.diagnostics import AssetError, Code, Diagnostic, warning
from assetproc.files.sources import folded_name, portable_name
from assetproc.settings.sprite import SOURCE_KEYS, ShapeRule, ShapeSettings, SpriteSettings, with_values
from assetproc.sidecar.sprites import Tag

ALL_SOURCE_KEYS = (*SOURCE_KEYS, "color", "marker_color")

MAX_SHAPES = 1024
MAX_SHAPES_IN_ALL_FRAMES = 2**20
MAX_LAYER_PIXELS = 2**31

_INDICES = re.compile(r"([0-9]{1,9})(?: *- *([0-9]{1,9}))?")
_MAX_LISTED = 40


class FrameShapes(NamedTuple):
    """One frame's shapes, by name, and its own under None."""

    settings: dict[str | None, ShapeSettings]
    steady_frames: dict[
        str | None, tuple[str, ...]
    ]  # the `frames` of the last rule that made a shape steady or a character


class Names(NamedTuple):
    """What an image has that a rule may refer to."""

    frames: Sequence[str]
    tags: Sequence[Tag]
    layers: Sequence[str]
    slices: Sequence[str]


def shapes_by_frame(
    settings: SpriteSettings, rules: Sequence[ShapeRule], names: Names
) -> tuple[list[FrameShapes], list[Diagnostic]]:
    """Frames that the same rules apply to share one record."""
    frame_names = names.frames
    selectors = dict.fromkeys(selector for rule in rules for selector in rule.frames)
    chosen = {selector: _chosen(selector, frame_names, names.tags) for selector in selectors}
    warnings = [
        warning(
            Code.BAD_SETTING,
            f"frames = '{selector}' matches none of its frames, which are 0 ('{frame_names[0]}') to "
            f"{len(frame_names) - 1} ('{frame_names[-1]}'); correct it, or narrow the rule's match",
        )
        for selector, indices in chosen.items()
        if not indices
    ]
    applying: list[list[int]] = [[] for _ in frame_names]  # each frame's rules, by their places in the list
    for number, rule in enumerate(rules):
        for index in set().union(*map(chosen.__getitem__, rule.frames)) if rule.frames else range(len(applying)):
            applying[index].append(number)
    kinds = list(map(tuple, applying))
    merged = {kind: _merged(settings, [rules[number] for number in kind], names) for kind in dict.fromkeys(kinds)}
    return [merged[kind] for kind in kinds], warnings


def check_work(rules: Sequence[ShapeRule], frames: int, pixels: int) -> None:
    """A small Aseprite file can name any number of layers as shapes, and each is drawn at the canvas's full size."""
    shapes = len({rule.name for rule in rules} - {None})
    if shapes > MAX_SHAPES or shapes * frames > MAX_SHAPES_IN_ALL_FRAMES:
        limits = f"the limits are {MAX_SHAPES}, and 2^20 counted in each frame"
        raise AssetError(Code.TOO_LARGE, f"it has {shapes} named shapes, and {limits}; split the sprite")
    layers = len({value for rule in rules for key, value in rule.values if key == "layer"})
    if layers * pixels > MAX_LAYER_PIXELS:
        raise AssetError(Code.TOO_LARGE, f"its {layers} layers of shapes hold over 2^31 pixels; split the sprite")


def key_of(name: str | None, key: str) -> str:
    """A shape's setting, as a config spells it."""
    if name is None:
        return f"sprite.{key}"
    return f"sprite.shapes.{name if re.fullmatch('[A-Za-z0-9_-]+', name) else json.encode(name).decode()}.{key}"


def _merged(settings: SpriteSettings, rules: list[ShapeRule], names: Names) -> FrameShapes:
    shapes: dict[str | None, ShapeSettings] = {None: settings}
    for rule in sorted(rules, key=lambda rule: rule.name is not None):  # the named ones start from the frame's own
        if rule.name not in shapes:
            own = shapes[None]
            shapes[rule.name] = ShapeSettings(alpha_threshold=own.alpha_threshold, max_vertices=own.max_vertices)
        shapes[rule.name] = with_values(shapes[rule.name], dict(rule.values))
    return FrameShapes(
        {name: _as_spelt_in_file(shape, names) for name, shape in shapes.items()},
        {
            rule.name: rule.frames
            for rule in rules
            if "steady" in dict(rule.values) or ("method", "character") in rule.values
        },
    )


def _as_spelt_in_file(shape: ShapeSettings, names: Names) -> ShapeSettings:
    """One system composes an accent that another stores apart."""
    for key, name, known in (("layer", shape.layer, names.layers), ("slice", shape.slice, names.slices)):
        if name != "none" and name not in known:
            spellings = {portable_name(spelling): spelling for spelling in known}
            if portable_name(name) not in spellings:
                raise _no_such(key, name, list(known))
            return replace(shape, **{key: spellings[portable_name(name)]})
    return shape


def _chosen(selector: str, frame_names: Sequence[str], tags: Sequence[Tag]) -> set[int]:
    if indices := _INDICES.fullmatch(selector):
        return set(range(len(frame_names))[int(indices[1]) : int(indices[2] or indices[1]) + 1])
    if selector.startswith("tag:"):
        name = selector.removeprefix("tag:")
        if not (found := [tags[index] for index in _matching(name, [tag.name for tag in tags])]):
            raise _no_such("tag", name, list(dict.fromkeys(tag.name for tag in tags)))
        return {index for tag in found for index in range(len(frame_names))[tag.first : tag.last + 1]}
    return set(_matching(selector.removeprefix("name:"), frame_names))


def _matching(glob: str, names: Sequence[str]) -> list[int]:
    """A name as it stands comes first, since one may hold a glob's brackets, or differ from another only in case."""
    exact, folded = [index for index, name in enumerate(names) if name == glob], folded_name(glob)
    return exact or [index for index, name in enumerate(names) if fnmatchcase(folded_name(name), folded)]


def _no_such(kind: str, name: str, names: list[str]) -> AssetError:
    listed = ", ".join(f"'{known}'" for known in names[:_MAX_LISTED]) + (", ..." if names[_MAX_LISTED:] else "")
    known = f"its {kind}s are {listed}" if names else f"it has no {kind}s at all"
    return AssetError(
        Code.BAD_SETTING, f"it has no {kind} '{name}' ({known}); correct that, or narrow the rule's match"
    )
