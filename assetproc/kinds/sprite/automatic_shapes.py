"""Makes shapes of the Aseprite layers and slices that have names such as "hitbox", with no need for a config."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from string import digits

from msgspec import to_builtins
from msgspec.structs import replace

from assetproc.diagnostics import Code, Diagnostic, warning
from assetproc.files.sources import portable_name
from assetproc.formats.shape_names import is_named_as_body, is_named_as_sensor, is_named_as_shape, letters_of
from assetproc.kinds.sprite.shape_rules import ALL_SOURCE_KEYS, FrameShapes
from assetproc.settings.sprite import ShapeRule, SpriteSettings
from assetproc.sidecar.base import Physics
from assetproc.sidecar.sprites import Shape

_MIN_SIMILARITY = 0.75  # "hrut" and "hurt" are this similar, as difflib measures it.


def is_shape_layer(settings: SpriteSettings, layer: str) -> bool:
    """Return whether a named shape is drawn on the layer. Such a layer is not part of the art."""
    taken = {dict(rule.values).get("layer", "none") for rule in settings.shapes or () if rule.name} - {"none"}
    return is_named_as_shape(layer) or portable_name(layer) in map(portable_name, taken)


def automatic_rules(layers: Iterable[str], slices: Iterable[str]) -> tuple[list[ShapeRule], list[Diagnostic]]:
    """Return a rule for each layer or slice that is named as a shape, and a warning where two have one name."""
    sources: dict[str, tuple[str, str]] = {}
    clashes = []
    for key, names in (("layer", layers), ("slice", slices)):
        for source in filter(is_named_as_shape, names):
            name = portable_name(source.removeprefix("@"))
            if (first := sources.setdefault(name, (key, source))) != (key, source):
                taken = f"the {first[0]} '{first[1]}' is the shape '{name}'"
                clashes.append(warning(Code.BAD_SETTING, f"{taken}, so the {key} '{source}' is not; rename one"))
    rules = [
        ShapeRule(name, (source, ("sensor", True)) if is_named_as_sensor(name) else (source,))
        for name, source in sources.items()
    ]
    return rules, clashes


def misspelt_shapes(automatic: Sequence[ShapeRule], stated: Sequence[ShapeRule]) -> list[Diagnostic]:
    """Warn of a shape name in the config that looks like a typo, since a typo silently makes a new, solid shape."""
    by_name: dict[str, list[ShapeRule]] = defaultdict(list)
    for rule in (*automatic, *stated):
        if rule.name:
            by_name[rule.name].append(rule)
    has_source = {
        name for name, rules in by_name.items() if any(dict(rule.values).keys() & ALL_SOURCE_KEYS for rule in rules)
    }
    # A rule that is for all frames and does more than turn its shape off was surely meant to define one.
    is_defined = {
        name
        for name, rules in by_name.items()
        if name in has_source or any(not rule.frames and ("method", "none") not in rule.values for rule in rules)
    }
    found = []
    for name in (name for name in by_name if name not in has_source):
        others = [other for other in by_name if other != name and other in is_defined]
        near = [
            other
            for other in others
            if letters_of(other) == letters_of(name) and (other in has_source or name not in is_defined)
        ]
        if name not in is_defined:  # Numbered shapes, such as hit1 and hit2, are meant to be alike.
            unlike = [other for other in others if other.rstrip(digits) != name.rstrip(digits)]
            near += get_close_matches(name, unlike, cutoff=_MIN_SIMILARITY)
        if near:
            found.append(
                warning(
                    Code.BAD_SETTING, f"no other rule or layer defines the shape '{name}'; did you mean '{near[0]}'?"
                )
            )
    return found


def use_collision_as_own_shape(fitted: list[dict[str | None, Shape]], settings: list[FrameShapes]) -> None:
    """Give each frame the shape of the artist's collision layer or slice as its own, unless the config chooses one."""
    if len(settings[0].settings) == 1:
        return
    drawn = {
        name
        for shapes in fitted
        for name, shape in shapes.items()
        if name and shape.polygons and is_named_as_body(name)
    }
    for shapes, of_frame in zip(fitted, (each.settings for each in settings), strict=False):
        own = of_frame[None]
        names = [
            name
            for name in sorted(drawn & of_frame.keys())
            if (of_frame[name].layer, of_frame[name].slice) != ("none", "none")
            and not of_frame[name].sensor
            and name in shapes
        ]
        if names and own.method == "auto" and own.shape == own.layer == own.slice == own.mask == "none":
            name = next((name for name in names if shapes[name].polygons), names[0])
            # Both get the physics keys of both. An export or a game knows them for one shape because they are equal.
            keys = (to_builtins(shapes[None].physics) or {}) | (to_builtins(shapes[name].physics) or {})
            shapes[None] = shapes[name] = replace(shapes[name], physics=Physics(**keys) if keys else None)
