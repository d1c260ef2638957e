"""Finds what a content project's processors do to its assets that changes their shapes."""

import re
from typing import Any

from assetproc.engines.references import Reference, Use, beside, model_use
from assetproc.engines.xna.content_projects import Item, read_items
from assetproc.formats.images import IMAGE_EXTENSIONS
from assetproc.formats.meshes import MESH_EXTENSIONS

Summary = list[Reference]

# XNA's sample of this name leaves every triangle in Tag["Vertices"]. Games copied it under similar names.
PICKING_PROCESSOR = re.compile(r"triangle.?pick|picking", re.IGNORECASE)
# Both pipelines key out magenta by default, even in an image that has an alpha channel.
_DEFAULT_KEY = "255,0,255,255"


def summarize(data: bytes, extension: str) -> list[Reference]:
    built: dict[str, Use] = {}
    copied: dict[str, Use] = {}
    for item in read_items(data, extension):
        if use := use_of(item, is_monogame=extension == ".mgcb"):
            # If a file is built twice, the last entry counts.
            (built if item.processor is not None else copied)[item.name] = use
    return [Reference(name, use) for name, use in (copied | built).items()]


def use_of(item: Item, is_monogame: bool) -> Use | None:
    """Return how the pipeline treats the item, or None if it is no image or model. Raise ValueError for a bad value."""
    extension = item.name.rpartition(".")[2].lower()
    is_untouched = item.processor in (None, "PassThroughProcessor")
    if extension in IMAGE_EXTENSIONS:
        return Use("import", color_key="none" if is_untouched else _color_key(item), spares_dxt=is_monogame)
    if extension in MESH_EXTENSIONS and not is_untouched:
        return _model_use(item, is_monogame)
    return None


def _color_key(item: Item) -> str:
    if item.parameters.get("colorkeyenabled", "").lower() == "false":
        return "none"
    text = item.parameters.get("colorkeycolor") or _DEFAULT_KEY
    channels = [int(number) for number in re.findall(r"\d{1,4}", text)]
    if len(channels) not in (3, 4) or max(channels) > 255:
        raise ValueError(f"the ColorKeyColor of '{item.name}' is '{text}', and not four numbers like {_DEFAULT_KEY}")
    # The pipelines compare alpha too, so a key that is not opaque makes no solid pixel clear.
    return "#" + bytes(channels[:3]).hex() if channels[3:] in ([], [255]) else "none"


def _model_use(item: Item, is_monogame: bool) -> Use:
    def number(name: str, default: float) -> float:
        # The editors write numbers in the user's culture, but with no separator for thousands.
        return float(item.parameters.get(name.lower(), "").replace(",", ".") or default)

    try:
        values: dict[str, Any] = {"scale": number("Scale", 1)}
        values["rotate"] = tuple(number(f"Rotation{axis}", 0) for axis in "XYZ")
        if not is_monogame:  # Only XNA's importer converts an FBX to centimetres.
            values["fbx_units"] = "cm"
        if PICKING_PROCESSOR.search(item.processor or ""):
            values["collider"] = "mesh"
        return model_use(**values)
    except ValueError:
        raise ValueError(f"'{item.name}' needs a Scale above 0, and numbers for its rotations") from None


def references(path: str, summaries: dict[str, Summary]) -> list[Reference]:
    return beside(path, summaries[path])
