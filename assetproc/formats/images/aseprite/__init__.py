"""Reads Aseprite's own file format, including its layers, tags and slices."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator

from msgspec.structs import replace
from PIL import Image

from assetproc.diagnostics import AssetError, Code, Diagnostic, warning
from assetproc.formats.images.animations import Picture
from assetproc.formats.images.aseprite.chunks import read_document
from assetproc.formats.images.aseprite.document import Slice
from assetproc.formats.images.aseprite.drawing import Painter, Selection, check_drawing_cost
from assetproc.formats.images.decoded import Decoded
from assetproc.formats.images.errors import reporting_damage
from assetproc.sidecar.sprites import Tag

__all__ = ["Aseprite", "Slice"]

MAX_LAYERS = 4096
MAX_TRANSLUCENT_DEPTH = 16
MAX_SLICES_IN_ALL_FRAMES = 2**20


def read(data: bytes) -> Decoded:
    sprite = Aseprite(data)
    return Decoded(sprite.size, sprite.frame_count, sprite.art, aseprite=sprite)


class Aseprite:
    """An opened Aseprite file. The pixels stay compressed, and each picture is decompressed when it is requested."""

    def __init__(self, data: bytes) -> None:
        self._document = document = read_document(data)
        self.size, self.frame_count = document.size, len(document.frames)
        if len(document.layers) > MAX_LAYERS:
            raise AssetError(Code.TOO_LARGE, f"it has over {MAX_LAYERS} layers and groups; merge some")
        check_drawing_cost(document)
        if len(document.slices) * self.frame_count > MAX_SLICES_IN_ALL_FRAMES:
            raise AssetError(Code.TOO_LARGE, "it has over 2^20 slices, counted in each frame; split the sprite")
        self._painter = Painter(document)
        self._selections: dict[str, Selection] = {}
        self.warnings: list[Diagnostic] = []
        self.layer_names = list(dict.fromkeys(layer.name for layer in document.layers if not layer.is_reference))
        self.tags = self._tags_within_frames()
        self._slices = self._uniquely_named_slices()
        self.slice_names = list(self._slices)

    def art(self, is_shape: Callable[[str], bool] = lambda _: False) -> Iterator[Picture]:
        """Yield a picture of each frame's visible layers, without the layers and groups whose names pass `is_shape`."""
        selection = self._select(None, is_shape)
        for frame in self._document.frames:
            yield Picture(self._painter.draw(frame, selection), frame.duration_ms if self.frame_count > 1 else None)

    def layer_picture(self, name: str, frame: int) -> Image.Image:
        """Draw only the layers and groups with this name, as if they were visible and opaque.

        Hidden layers inside such a group are still left out.
        """
        if name not in self._selections:
            self._selections[name] = self._select(name, lambda _: False)
        with reporting_damage():
            return self._painter.draw(self._document.frames[frame], self._selections[name])

    def slices_at(self, frame: int) -> dict[str, Slice]:
        """Return a frame's slices by name. A slice keeps each keyframe until the next, and an empty one hides it."""
        slices = {}
        for name, keys in self._slices.items():
            started = bisect_right(keys, frame, key=lambda key: key[0])
            if started and all(keys[started - 1][1].rect[2:]):
                slices[name] = keys[started - 1][1]
        return slices

    def _select(self, name: str | None, is_left_out: Callable[[str], bool]) -> Selection:
        """Select the visible layers inside the groups with this name, or inside the whole sprite if `name` is None.

        A layer or group that has the name itself is always selected.
        """
        selection: dict[int | None, tuple[int, ...]] = {None: ()} if name is None else {}
        for index, layer in enumerate(self._document.layers):
            if layer.name == name:
                selection[index] = ()
            elif layer.parent in selection and layer.is_visible and not is_left_out(layer.name):
                selection[index] = selection[layer.parent] + ((index,) if layer.opacity < 255 else ())
                if len(selection[index]) > MAX_TRANSLUCENT_DEPTH:
                    message = f"translucent groups are nested over {MAX_TRANSLUCENT_DEPTH} deep; flatten some"
                    raise AssetError(Code.TOO_LARGE, message)
        return {index: translucent for index, translucent in selection.items() if index is not None}

    def _tags_within_frames(self) -> list[Tag]:
        """Return the tags, trimmed to the frames that exist. Add a warning if any tag had to be trimmed or dropped."""
        last = self.frame_count - 1
        bad_tags = [tag.name for tag in self._document.tags if not tag.first <= tag.last <= last]
        if bad_tags:
            message = f"tag '{bad_tags[0]}' names frames that the sprite lacks, which are left out; correct its range"
            self.warnings.append(warning(Code.BAD_ATLAS, message))
        return [
            replace(tag, last=min(tag.last, last)) for tag in self._document.tags if tag.first <= min(tag.last, last)
        ]

    def _uniquely_named_slices(self) -> dict[str, list[tuple[int, Slice]]]:
        """Return each slice's sorted (frame, key) pairs, by name. Duplicate names are numbered to make them unique."""
        taken, copies = {name for name, _ in self._document.slices}, Counter[str]()
        slices: dict[str, list[tuple[int, Slice]]] = {}
        for name, keys in self._document.slices:
            unique = name
            while unique in slices or (unique != name and unique in taken):
                copies[name] += 1
                unique = f"{name}_{copies[name] + 1}"
            slices[unique] = sorted(keys.items())
        if copies:
            message = f"several slices are named '{next(iter(copies))}', so the later ones are numbered; rename them"
            self.warnings.append(warning(Code.BAD_ATLAS, message))
        return slices
