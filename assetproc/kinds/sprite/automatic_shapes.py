"""The layers and slices of an Aseprite file that are shapes by their names, with no config."""

from collections.abc import Iterable, Sequence

from assetproc.diagnostics import Code, Diagnostic, warning
from assetproc.files.sources import portable_name
from assetproc.formats.shape_names import is_named_as_sensor, is_named_as_shape, letters_of
from assetproc.kinds.sprite.shape_rules import ALL_SOURCE_KEYS
from assetproc.settings.sprite import ShapeRule, SpriteSettings


def is_shape_layer(settings: SpriteSettings, layer: str) -> bool:
    """Whether a named shape is drawn on it, so that it is no part of the art."""
    taken = {dict(rule.values).get("layer", "none") for rule in settings.shapes or () if rule.name} - {"none"}
    return is_named_as_shape(layer) or portable_name(layer) in map(portable_name, taken)


def automatic_rules(
    layers: Iterable[str], slices: Iterable[str], stated: Sequence[ShapeRule]
) -> tuple[list[ShapeRule], list[Diagnostic]]:
    """A rule for each such shape. The config's, which are `stated`, come after them."""
    sources: dict[str, tuple[str, str]] = {}
    faults = []
    for key, names in (("layer", layers), ("slice", slices)):
        for source in filter(is_named_as_shape, names):
            name = portable_name(source.removeprefix("@"))
            if (first := sources.setdefault(name, (key, source))) != (key, source):
                taken = f"the {first[0]} '{first[1]}' is the shape '{name}'"
                faults.append(f"{taken}, so the {key} '{source}' is not; rename one")
    rules = [
        ShapeRule(name, (source, ("sensor", True)) if is_named_as_sensor(name) else (source,))
        for name, source in sources.items()
    ]
    return rules, [warning(Code.BAD_SETTING, fault) for fault in faults + _misspellings(list(sources), stated)]


def _misspellings(automatic: list[str], stated: Sequence[ShapeRule]) -> list[str]:
    """A table that just misses an automatic shape's name makes a second shape, out of the art."""
    spellings = {letters_of(name): name for name in automatic}
    meant = {*automatic, *(rule.name for rule in stated if dict(rule.values).keys() & ALL_SOURCE_KEYS)}
    return [
        f"the shape '{name}' is made from the art; did you mean the file's '{near}'?"
        for name in dict.fromkeys(rule.name for rule in stated)
        if name and name not in meant and (near := spellings.get(letters_of(name)))
    ]
