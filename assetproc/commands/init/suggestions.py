"""Decides what `init` suggests for each image: a guessed cut, or no sidecar for a texture."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from assetproc.commands.init.starter import Basis, Suggestion
from assetproc.files.sources import folded_name
from assetproc.formats.atlases.cells import Tiling
from assetproc.kinds.sprite.probe import Probe
from assetproc.project.assets import Asset

_BACKDROP_SIDE = 512  # An opaque image that is smaller may well be a tile.
_MAJORITY = 0.8
_TEXTURE_MAP_NAME = re.compile(
    r"[_ .-](albedo|ao|base_?colou?r|bump|diffuse|emissive|metallic|metalness|normal|nrm|orm|roughness|specular)"
    r"(_?map)?\.\w+$"
)
_SHEET_NAME = re.compile(r"tile_?(s|map)|sheet|strip|anim|frames|atlas")
_TEXTURE_FOLDER = re.compile(r"(^|/)(tex|textures?|maps)/")


class Image(NamedTuple):
    asset: Asset
    path: str  # This is the path from the config's folder.
    probe: Probe


def suggest(images: list[Image], model_folders: set[str]) -> Iterator[Suggestion]:
    """Yield at most one suggestion for each image. What the project states is never copied, since a copy goes stale."""
    uncut = [image for image in images if not image.probe.is_cut]
    votes: dict[object, Counter[Tiling | None]] = defaultdict(Counter)
    for image in uncut:
        votes[image.asset.place, image.probe.size][image.probe.grid] += 1

    for image in uncut:
        if _is_texture(image, model_folders):
            yield Suggestion(image.path, {"sidecar": False}, Basis.TEXTURE)
        elif not image.probe.is_used_whole and (guess := _guessed(image, votes[image.asset.place, image.probe.size])):
            yield guess


def _guessed(image: Image, siblings: Counter[Tiling | None]) -> Suggestion | None:
    """Suggest a cut. Images of one size in one folder are laid out alike, so a clear majority corrects the odd one."""
    probe = image.probe
    ((common, count),) = siblings.most_common(1)
    is_agreed = common is not None and count > 2 and count >= _MAJORITY * siblings.total()
    if grid := common if is_agreed else probe.grid:
        gaps = {"sprite.margin": grid.margin, "sprite.spacing": grid.spacing}
        values = {"sprite.grid": grid.cell} | {key: pixels for key, pixels in gaps.items() if pixels}
        return Suggestion(image.path, values, Basis.GUESS if is_agreed or probe.is_sure else Basis.DOUBTFUL)
    if probe.drawings:
        return Suggestion(image.path, {"sprite.grid": "islands"}, Basis.DOUBTFUL, f"{probe.drawings} drawings")
    return None


def _is_texture(image: Image, model_folders: set[str]) -> bool:
    folder, name, probe = image.asset.place.from_root, folded_name(image.asset.name), image.probe
    is_by_a_model = folder in model_folders or bool(model_folders and _TEXTURE_FOLDER.search(folder.lower()))
    is_named_as_map = bool(_TEXTURE_MAP_NAME.search(name))
    if not probe.is_opaque:
        return is_by_a_model and is_named_as_map
    may_be_sheet = not probe.is_used_whole and bool(probe.grid or _SHEET_NAME.search(name))
    return is_by_a_model or is_named_as_map or (max(probe.size) >= _BACKDROP_SIDE and not may_be_sheet)
