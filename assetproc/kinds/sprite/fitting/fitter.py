"""Decides which of an image's shapes are fitted alone and which are shared between frames, and queues them."""

import hashlib
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.atlases.cells import Size
from assetproc.geometry.planar.rings import Bounds, Point
from assetproc.kinds.sprite.fitting.character import Body, find_body, origin_that_lines_up
from assetproc.kinds.sprite.fitting.methods import request_shape
from assetproc.kinds.sprite.fitting.overlay import Overlay
from assetproc.kinds.sprite.fitting.queue import QueuedShape, ShapeQueue, in_frame
from assetproc.kinds.sprite.fitting.regions import NO_PIXELS, Region
from assetproc.kinds.sprite.fitting.verify import Fitted
from assetproc.kinds.sprite.fitting.warnings import Warnings, check_fitted, warn_of_empty_core
from assetproc.kinds.sprite.shape_rules import ALL_SOURCE_KEYS, FrameShapes, key_of
from assetproc.settings.sprite import ShapeSettings, SpriteSettings
from assetproc.sidecar.sprites import Shape, Tag


@dataclass
class SharedShape:
    """Frames whose regions are laid over one another. They may be in several files, if those form a group."""

    name: str | None
    overlay: Overlay
    # For each file, these are its frames by their settings, since a rule may still fit some frames in another way.
    frames: dict["ShapeFitter", dict[ShapeSettings, list[int]]]

    @cached_property
    def body(self) -> Body | None:
        return find_body(self.overlay)


SharedShapes = dict[tuple[object, ...], SharedShape]  # The key is what the frames have in common.


class ShapeFitter:
    """Fits the shapes of one image. It takes regions as the pictures are decoded, and keeps no whole picture."""

    def __init__(
        self,
        frames: list[tuple[Size, Point]],
        tags: list[Tag] | None,
        sprite: SpriteSettings,
        is_tileset: bool,
        warnings: Warnings,
        shared: SharedShapes,
        queue: ShapeQueue,
    ) -> None:
        """`frames` has the size and origin of each frame that will be written, so it has only one under `combine`."""
        self.origins = [origin for _, origin in frames]  # Each is later rounded as the frame's own shape is.
        self.shapes: list[dict[str | None, Shape]] = [{} for _ in frames]
        self.warnings = warnings
        self._frames, self._tags, self._sprite, self._is_tileset = frames, tags or [], sprite, is_tileset
        self._shared, self._queue = shared, queue
        self._first_frames: dict[tuple[object, ...], int] = {}  # This has the first frame with each different region.
        self._copies: list[tuple[int, str | None, int]] = []  # Each is a frame, a shape's name and the frame to copy.

    def add(self, index: int, regions: dict[str | None, Region], shapes: FrameShapes) -> None:
        """Take one frame's regions, by the names of their shapes."""
        for name, region in regions.items():
            settings = shapes.settings[name]
            if self._sprite.combine:
                self._share((self,), 0, name, region, settings)
            elif (sharing := self._sharing_key(index, settings)) is not None:
                source = (getattr(settings, key) for key in ALL_SOURCE_KEYS)
                overlay_use = settings.method == "character" or (settings.core,)
                self._share(
                    (sharing, shapes.steady_frames.get(name, ()), overlay_use, *source), index, name, region, settings
                )
            elif (first := self._first_frame_like(index, name, region, settings)) != index:
                self._copies.append((index, name, first))
            else:
                self._fit([index], name, region, settings)

    def fit_shared(self, shared: SharedShape) -> None:
        """Fit a shared shape for this image's frames, once every frame that shares it has been added."""
        name, overlay, frames = shared.name, shared.overlay, shared.frames[self]
        if self._sprite.combine:
            frames = {self._combined_settings(name, list(frames)): [0]}
        for settings, indices in frames.items():
            if settings.method == "character" and not overlay.rings:
                region = self._body(shared, settings)
            else:
                region = overlay.region(settings.core)
                if overlay.stances and not region.ring and not region.solid.any():
                    warn_of_empty_core(name, indices[0], self.warnings)
            self._fit(indices, name, region, settings)

    def finish(self) -> None:
        """Complete `shapes` and `origins`, once the queue is empty."""
        for index, name, first in self._copies:
            self.shapes[index][name] = self.shapes[first][name]
            if name is None:
                self.origins[index] = self.origins[first]

    def _first_frame_like(self, index: int, name: str | None, region: Region, settings: ShapeSettings) -> int:
        """Return the first frame that has the same region for this shape. Sheets and tilesets often repeat a frame."""
        if len(self._frames) == 1:
            return index
        frame_size, origin, solid, offset, ring = region
        pixels = solid.shape, hashlib.sha256(np.packbits(solid).tobytes()).digest()
        key = name, settings, frame_size, origin, offset, pixels, ring and tuple(ring)
        return self._first_frames.setdefault(key, index)

    def _sharing_key(self, index: int, settings: ShapeSettings) -> object | None:
        """Return a key that is equal for all the frames that share this shape, or None if the frame has its own."""
        if settings.steady != "tag":
            return () if settings.steady == "all" or settings.method == "character" else None
        is_file_a_tag = not self._tags and self._sprite.group != "none"
        tag = self._first_tags[index]
        return (self, tag) if tag or is_file_a_tag else (self, index) if settings.method == "character" else None

    def _share(
        self, key: tuple[object, ...], index: int, name: str | None, region: Region, settings: ShapeSettings
    ) -> None:
        if (name, key) not in self._shared:
            is_body = settings.method == "character"
            overlay = Overlay(*self._frames[index], is_counted=is_body or settings.core > 0, is_exact=not is_body)
            self._shared[name, key] = SharedShape(name, overlay, {})
        shared = self._shared[name, key]
        shared.overlay.add(region)
        shared.frames.setdefault(self, {}).setdefault(settings, []).append(index)

    def _body(self, shared: SharedShape, settings: ShapeSettings) -> Region:
        """Return the box of a character's body as a region, and warn if it is off-centre."""
        overlay, ring = shared.overlay, None
        if body := shared.body:
            left, top, right, bottom = body.box
            grow = max(settings.grow, 0.5 - min(right - left, bottom - top) / 2)
            ring = Bounds(left - grow, top - grow, right + grow, bottom + grow).ring()
            # A game does not mirror about an origin on the frame's edge. Only a group's first file gets the warning.
            if (
                not body.is_centred
                and 0 < overlay.origin[0] < overlay.frame_size[0]
                and self is next(iter(shared.frames))
            ):
                middle, (width, height) = (left + right) / 2, overlay.frame_size
                found = f"the body lies {abs(middle - overlay.origin[0]):g} px to one side of the origin"
                remedy = f"set sprite.origin = [{middle / width:.6g}, {overlay.origin[1] / height:.6g}]"
                self.warnings.add(
                    Code.BAD_SETTING, f"{found}, so it jumps when the sprite is mirrored; {remedy}", "mirror"
                )
        return Region(overlay.frame_size, overlay.origin, NO_PIXELS, (0, 0), ring)

    def _combined_settings(self, name: str | None, of_frames: list[ShapeSettings]) -> ShapeSettings:
        """Return the settings for the one frame that `combine` makes, which are those of the first frame."""
        for key in ShapeSettings.__struct_fields__:
            if key not in (*ALL_SOURCE_KEYS, "alpha_threshold") and len({getattr(each, key) for each in of_frames}) > 1:
                message = f"sprite.combine makes one frame, so only the first frame's {key_of(name, key)} counts"
                self.warnings.add(Code.BAD_SETTING, f"{message}; set it in a rule without 'frames'", "combine")
        return of_frames[0]

    @cached_property
    def _first_tags(self) -> list[Tag | None]:
        """Return the first tag that holds each frame."""
        first: list[Tag | None] = [None] * len(self._frames)
        for tag in reversed(self._tags):
            first[tag.first : tag.last + 1] = [tag] * (tag.last + 1 - tag.first)
        return first

    def _fit(self, indices: list[int], name: str | None, region: Region, settings: ShapeSettings) -> None:
        """Queue a shape for those frames."""
        as_tile = settings.method == "tile" or (self._is_tileset and name is None and _takes_art_as_it_is(settings))
        if region.solid.base is not None and region.solid.size < region.solid.base.size:
            region = region._replace(solid=region.solid.copy())  # A view would keep its whole picture in memory.
        try:
            request = request_shape(region, settings, self._sprite.pixels_per_meter, as_tile)
        except AssetError as error:
            raise in_frame(error, indices[0], name) from None
        self._queue.add(QueuedShape(request, indices[0], name, partial(self._accept, indices, name, region, settings)))

    def _accept(
        self, indices: list[int], name: str | None, region: Region, settings: ShapeSettings, fitted: Fitted
    ) -> None:
        check_fitted(name, fitted.shape, region, settings, self.warnings)
        for index in indices:
            self.shapes[index][name] = fitted.shape
        if name is None and self.origins[indices[0]] == region.origin:
            self.origins[indices[0]] = fitted.origin


def fit_shared_shapes(shared_shapes: SharedShapes) -> None:
    for shared in shared_shapes.values():
        first = next(iter(shared.frames))
        if origin := origin_that_lines_up(shared.overlay.stances):
            found = "frames of different sizes share a shape, but do not line up when they are laid origin on origin"
            first.warnings.add(Code.BAD_SETTING, f"{found}; set sprite.origin = {origin} for all of them", "line up")
        for fitter in shared.frames:
            fitter.fit_shared(shared)


def _takes_art_as_it_is(settings: ShapeSettings) -> bool:
    """Return whether the user has left a shape to the default, and has not drawn, grown or cropped it."""
    is_adjusted = settings.grow or settings.crop != "none"
    return settings.method == "auto" and settings.layer == settings.slice == settings.mask == "none" and not is_adjusted
