"""Works out which shapes each frame has, and their settings, from the config's rules."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import json
from msgspec.structs import replace

from assetproc.diagnostics import AssetError, Code, Diagnostic, warning
from assetproc.files.sources import portable_name
from assetproc.kinds.sprite.name_index import NameIndex
from assetproc.settings.sprite import SOURCE_KEYS, ShapeRule, ShapeSettings, SpriteSettings, with_values
from assetproc.sidecar.sprites import Tag

ALL_SOURCE_KEYS = (*SOURCE_KEYS, "color", "marker_color")  # These settings choose what a shape is made from.

MAX_SHAPES = 1024
MAX_SHAPES_IN_ALL_FRAMES = 2**20
MAX_LAYER_PIXELS = 2**31

_INDICES = re.compile(r"([0-9]{1,9})(?: *- *([0-9]{1,9}))?")
_MAX_LISTED = 40


class FrameShapes(NamedTuple):
    """The shapes of one frame, by name. The frame's own shape has the name None."""

    settings: dict[str | None, ShapeSettings]
    # This has the `frames` of the last rule that set a shape's `steady`, or made it a character. Only the frames that
    # one such rule chose share the shape.
    steady_frames: dict[str | None, tuple[str, ...]]
    is_default: bool = True  # No rule changes anything for this frame.


class Names(NamedTuple):
    """The parts of an image that a rule may refer to."""

    frames: Sequence[str]
    tags: Sequence[Tag]
    layers: Sequence[str]
    slices: Sequence[str]


def shapes_by_frame(
    settings: SpriteSettings, rules: Sequence[ShapeRule], names: Names
) -> tuple[list[FrameShapes], list[Diagnostic]]:
    """Return each frame's shapes, and a warning for each `frames` entry that matches no frame."""
    chosen = _frames_by_selector(list(dict.fromkeys(selector for rule in rules for selector in rule.frames)), names)
    warnings = [
        warning(
            Code.BAD_SETTING,
            f"frames = '{selector}' matches none of its frames, which are 0 ('{names.frames[0]}') to "
            f"{len(names.frames) - 1} ('{names.frames[-1]}'); correct it, or narrow the rule's match",
        )
        for selector, indices in chosen.items()
        if not indices
    ]
    applying: list[list[int]] = [[] for _ in names.frames]  # For each frame, these are the indices of its rules.
    for number, rule in enumerate(rules):
        for index in set().union(*map(chosen.__getitem__, rule.frames)) if rule.frames else range(len(applying)):
            applying[index].append(number)
    keys = list(map(tuple, applying))
    base = replace(settings, shapes=None)  # Otherwise hashing each frame's settings would go through all the rules.
    merged = {key: _merged(base, [rules[number] for number in key], names) for key in dict.fromkeys(keys)}
    return [merged[key] for key in keys], warnings


def check_shape_limits(rules: Sequence[ShapeRule], frames: int, pixels: int) -> None:
    """Refuse too many named shapes. A small Aseprite file can have any number, and each is drawn at full size."""
    shapes = len({rule.name for rule in rules} - {None})
    if shapes > MAX_SHAPES or shapes * frames > MAX_SHAPES_IN_ALL_FRAMES:
        limits = f"the limits are {MAX_SHAPES} in a frame and 2^20 in all frames together"
        raise AssetError(Code.TOO_LARGE, f"it has {shapes} named shapes, and {limits}; split the sprite")
    layers = len({value for rule in rules for key, value in rule.values if key == "layer"})
    if layers * pixels > MAX_LAYER_PIXELS:
        raise AssetError(Code.TOO_LARGE, f"its {layers} layers of shapes hold over 2^31 pixels; split the sprite")


def key_of(name: str | None, key: str) -> str:
    """Return the full name of a shape's setting, as a config spells it."""
    if name is None:
        return f"sprite.{key}"
    return f"sprite.shapes.{name if re.fullmatch('[A-Za-z0-9_-]+', name) else json.encode(name).decode()}.{key}"


def _merged(settings: SpriteSettings, rules: list[ShapeRule], names: Names) -> FrameShapes:
    shapes: dict[str | None, ShapeSettings] = {None: settings}
    # The frame's own shape comes first, because the named shapes inherit two of its settings.
    for rule in sorted(rules, key=lambda rule: rule.name is not None):
        if rule.name not in shapes:
            own = shapes[None]
            shapes[rule.name] = ShapeSettings(alpha_threshold=own.alpha_threshold, max_vertices=own.max_vertices)
        shapes[rule.name] = with_values(shapes[rule.name], dict(rule.values))
    shapes = {name: _as_spelt_in_file(shape, names) for name, shape in shapes.items()}
    sharing = (rule for rule in rules if "steady" in dict(rule.values) or ("method", "character") in rule.values)
    return FrameShapes(shapes, {rule.name: rule.frames for rule in sharing}, shapes == {None: settings})


def _as_spelt_in_file(shape: ShapeSettings, names: Names) -> ShapeSettings:
    """Spell a shape's layer or slice as the image does. Unicode has two ways to write a letter with an accent."""
    for key, name, known in (("layer", shape.layer, names.layers), ("slice", shape.slice, names.slices)):
        if name != "none" and name not in known:
            spellings = {portable_name(spelling): spelling for spelling in known}
            if portable_name(name) not in spellings:
                raise _no_such(key, name, list(known))
            return replace(shape, **{key: spellings[portable_name(name)]})
    return shape


def _frames_by_selector(selectors: list[str], names: Names) -> dict[str, set[int]]:
    """Return the frames that each entry of a rule's `frames` chooses, such as "12-40", "tag:idle" or "grass_*"."""
    frames, tags = NameIndex(names.frames), NameIndex([tag.name for tag in names.tags])
    numbers = range(len(names.frames))

    def chosen_by(selector: str) -> set[int]:
        if indices := _INDICES.fullmatch(selector):
            return set(numbers[int(indices[1]) : int(indices[2] or indices[1]) + 1])
        if not selector.startswith("tag:"):
            return set(frames.matching(selector.removeprefix("name:")))
        name = selector.removeprefix("tag:")
        if not (found := [names.tags[index] for index in tags.matching(name)]):
            raise _no_such("tag", name, list(dict.fromkeys(tag.name for tag in names.tags)))
        return {index for tag in found for index in numbers[tag.first : tag.last + 1]}

    return {selector: chosen_by(selector) for selector in selectors}


def _no_such(kind: str, name: str, names: list[str]) -> AssetError:
    listed = ", ".join(f"'{known}'" for known in names[:_MAX_LISTED]) + (", ..." if names[_MAX_LISTED:] else "")
    known = f"its {kind}s are {listed}" if names else f"it has no {kind}s at all"
    return AssetError(
        Code.BAD_SETTING, f"it has no {kind} '{name}' ({known}); correct that, or narrow the rule's match"
    )
