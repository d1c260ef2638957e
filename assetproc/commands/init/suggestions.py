"""Decides what to suggest for each image. What the project states beats a guess."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from assetproc.commands.init.starter import Basis, Suggestion
from assetproc.commands.init.stated_cuts import StatedCut, grid_values, stated_cut
from assetproc.diagnostics import Code
from assetproc.engines.references import Use
from assetproc.files.paths import relative_prefix
from assetproc.files.sources import folded_name, portable_name
from assetproc.formats.atlases.cells import Tiling
from assetproc.kinds.sprite.probe import Probe
from assetproc.project.assets import Asset
from assetproc.project.config.values import Values
from assetproc.project.index import StatedUse

_BACKDROP_SIDE = 512  # an opaque image that is smaller may well be a tile
_MAJORITY = 0.8
_MAP_NAME = re.compile(
    r"[_ .-](albedo|ao|base_?colou?r|bump|diffuse|emissive|metallic|metalness|normal|nrm|orm|roughness|specular)"
    r"(_?map)?\.\w+$"
)
_SHEET_NAME = re.compile(r"tile_?(s|map)|sheet|strip|anim|frames|atlas")
_TEXTURE_FOLDER = re.compile(r"(^|/)(tex|textures?|maps)/")


class Image(NamedTuple):
    asset: Asset
    path: str  # from the config's folder
    probe: Probe
    uses: list[StatedUse]

    def stating(self, use: Use) -> StatedUse:
        return next(stated for stated in self.uses if stated.use == use)


def _path_from(folder: str, path: str) -> str:
    """As a config in that folder names the file."""
    return portable_name(relative_prefix(os.path.dirname(path), folder) + os.path.basename(path))


def suggest(images: list[Image], model_folders: set[str], config_folder: str) -> Iterator[Suggestion]:
    """At most one suggestion for each image. One with no values says that the image is to be left whole."""
    votes: dict[object, Counter[Tiling | None]] = defaultdict(Counter)
    for image in images:
        votes[image.asset.place, image.probe.size][image.probe.grid] += 1
    for image in images:
        probe = image.probe
        if probe.is_described:
            continue
        stated = stated_cut([each.use for each in image.uses], probe.size, probe.grid.cell if probe.grid else None)
        if stated and stated.values:
            yield _stated(image, stated, config_folder)
        elif _is_texture(image, model_folders, is_whole=bool(stated)):
            yield Suggestion(image.path, {"sidecar": False} | _left_whole(image), Basis.TEXTURE)
        elif stated:
            values = _color_key(stated.use) | _left_whole(image)
            basis = Basis.STATED_WHOLE if probe.looks_like_sheet else Basis.STATED_CUT
            yield Suggestion(image.path, values, basis, _path_from(config_folder, image.stating(stated.use).files[0]))
        elif guess := _guessed(image, votes[image.asset.place, probe.size]):
            yield guess


def _stated(image: Image, stated: StatedCut, config_folder: str) -> Suggestion:
    values, note = stated.values | _color_key(stated.use), _path_from(config_folder, image.stating(stated.use).files[0])
    if _leaves_art_out(stated.values, image.probe):
        values |= _ignoring(image, Code.BAD_SETTING)
        note += ", whose grid leaves out some art at the right or bottom"
    elif (
        image.stating(stated.use).editable_by and stated.use.image_size == image.probe.size and "sprite.grid" in values
    ):
        values = {"sprite.atlas": note}  # so that a build follows the tileset, and an export can find it
    if stated.rival:
        note += f", but {_path_from(config_folder, image.stating(stated.rival).files[0])} also cuts it another way"
    elif len(values.get("sprite.rects", ())) == 1 and image.probe.looks_like_sheet:
        note += ", but it looks like a sheet of more"
    else:
        return Suggestion(image.path, values, Basis.STATED_CUT, note)
    return Suggestion(image.path, values, Basis.DISPUTED, note)


def _leaves_art_out(values: Values, probe: Probe) -> bool:
    """A build warns of that, since a grid that was typed by hand is then probably wrong."""
    margin, spacing = values.get("sprite.margin", 0), values.get("sprite.spacing", 0)
    return any(
        end > length - (length - margin + spacing) % (side + spacing) + max(margin, spacing) - spacing
        for side, length, end in zip(values.get("sprite.grid", ()), probe.size, probe.art_end, strict=False)
    )


def _guessed(image: Image, siblings: Counter[Tiling | None]) -> Suggestion | None:
    """Images of one size in one folder are laid out alike, so a clear majority corrects the odd one."""
    probe = image.probe
    ((common, count),) = siblings.most_common(1)
    is_agreed = common is not None and count > 2 and count >= _MAJORITY * siblings.total()
    if grid := common if is_agreed else probe.grid:
        return Suggestion(image.path, grid_values(grid), Basis.GUESS if is_agreed or probe.is_sure else Basis.DOUBTFUL)
    if probe.drawings:
        return Suggestion(image.path, {"sprite.grid": "islands"}, Basis.DOUBTFUL, f"{probe.drawings} drawings")
    return Suggestion(image.path, {}, Basis.GUESS) if probe.is_one_drawing else None


def _is_texture(image: Image, model_folders: set[str], is_whole: bool) -> bool:
    folder, name, probe = image.asset.place.from_root, folded_name(image.asset.name), image.probe
    is_by_a_model = folder in model_folders or bool(model_folders and _TEXTURE_FOLDER.search(folder.lower()))
    is_map = bool(_MAP_NAME.search(name))
    if not probe.is_opaque:
        return is_by_a_model and is_map
    may_be_sheet = not is_whole and bool(probe.grid or _SHEET_NAME.search(name))
    return is_by_a_model or is_map or (max(probe.size) >= _BACKDROP_SIDE and not may_be_sheet)


def _left_whole(image: Image) -> Values:
    return _ignoring(image, Code.LOOKS_LIKE_SHEET) if image.probe.looks_like_sheet else {}


def _ignoring(image: Image, code: Code) -> Values:
    """A rule's list takes the place of an earlier one, so it repeats that."""
    return {"ignore": tuple(dict.fromkeys([*image.asset.settings.ignore, code]))}


def _color_key(use: Use) -> Values:
    return {"sprite.color_key": use.color_key} if use.color_key else {}
