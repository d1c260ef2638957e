"""Fits each frame's regions, and gives the frames that `steady` or `combine` joins one shape between them."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.atlases.cells import Size
from assetproc.geometry.planar.rings import Point
from assetproc.kinds.sprite.fitting.methods import fit_shape
from assetproc.kinds.sprite.fitting.overlay import Overlay
from assetproc.kinds.sprite.fitting.regions import Region
from assetproc.kinds.sprite.fitting.warnings import Warnings, check_fitted, warn_of_empty_core
from assetproc.kinds.sprite.shape_rules import ALL_SOURCE_KEYS, FrameShapes, key_of
from assetproc.settings.sprite import ShapeSettings, SpriteSettings
from assetproc.sidecar.sprites import Shape, Tag


class _Group(NamedTuple):
    """Frames whose regions are laid over one another. A rule may still have some of them fitted in another way."""

    name: str | None
    overlay: Overlay
    frames: dict[ShapeSettings, list[int]]


class ShapeFitter:
    """Takes regions as the pictures go by, and holds only the overlays of those that wait for others."""

    def __init__(
        self, frames: list[tuple[Size, Point]], tags: list[Tag] | None, sprite: SpriteSettings, warnings: Warnings
    ) -> None:
        """`frames` has the size and origin of each frame to be written, so only one under `combine`."""
        self.origins = [origin for _, origin in frames]  # each comes to be rounded as the frame's own shape is
        self.shapes: list[dict[str | None, Shape]] = [{} for _ in frames]
        self._frames, self._tags, self._sprite, self._warnings = frames, tags or [], sprite, warnings
        self._groups: dict[tuple[object, ...], _Group] = {}
        self._unverified: list[tuple[int, str | None, Callable[[], None]]] = []

    def add(self, index: int, regions: dict[str | None, Region], shapes: FrameShapes) -> None:
        """One frame's regions, by name."""
        for name, region in regions.items():
            settings = shapes.settings[name]
            if self._sprite.combine:
                self._join((), 0, name, region, settings)
                continue
            tag = self._first_tags[index] if settings.steady == "tag" else None
            if settings.steady == "all" or tag:
                source = (getattr(settings, key) for key in ALL_SOURCE_KEYS)
                key = (tag, shapes.steady_frames.get(name, ()), settings.core, *source)
                self._join(key, index, name, region, settings)
            else:
                self._fit([index], name, region, settings)

    def finish(self) -> None:
        for name, overlay, frames in self._groups.values():
            if self._sprite.combine:
                frames = {self._combined_settings(name, list(frames)): [0]}
            for settings, indices in frames.items():
                region = overlay.region(settings.core)
                if overlay.filled and not region.ring and not region.solid.any():
                    warn_of_empty_core(name, indices[0], self._warnings)
                self._fit(indices, name, region, settings)

    def verify(self) -> None:
        """Check every shape against the promises, and raise AssetError for one that breaks them."""
        for index, name, verify in self._unverified:
            try:
                verify()
            except AssetError as fault:
                raise _located(fault, index, name) from None

    def _join(
        self, key: tuple[object, ...], index: int, name: str | None, region: Region, settings: ShapeSettings
    ) -> None:
        """`key` is what the frames that share the shape have in common."""
        if (name, key) not in self._groups:
            self._groups[name, key] = _Group(name, Overlay(*self._frames[index], is_counted=settings.core > 0), {})
        group = self._groups[name, key]
        group.overlay.add(region)
        group.frames.setdefault(settings, []).append(index)

    def _combined_settings(self, name: str | None, of_frames: list[ShapeSettings]) -> ShapeSettings:
        """The one frame is fitted as the first would have been."""
        for key in ShapeSettings.__struct_fields__:
            if key not in (*ALL_SOURCE_KEYS, "alpha_threshold") and len({getattr(each, key) for each in of_frames}) > 1:
                message = f"sprite.combine makes one frame, so only the first frame's {key_of(name, key)} counts"
                self._warnings.add(Code.BAD_SETTING, f"{message}; set it in a rule without 'frames'", "combine")
        return of_frames[0]

    @cached_property
    def _first_tags(self) -> list[Tag | None]:
        first: list[Tag | None] = [None] * len(self._frames)
        for tag in reversed(self._tags):
            first[tag.first : tag.last + 1] = [tag] * (tag.last + 1 - tag.first)
        return first

    def _fit(self, indices: list[int], name: str | None, region: Region, settings: ShapeSettings) -> None:
        try:
            shape, origin, verify = fit_shape(region, settings, self._sprite.pixels_per_meter)
        except AssetError as fault:
            raise _located(fault, indices[0], name) from None
        self._unverified.append((indices[0], name, verify))
        check_fitted(name, shape, region, settings, self._warnings)
        for index in indices:
            self.shapes[index][name] = shape
        if name is None and self.origins[indices[0]] == region.origin:
            self.origins[indices[0]] = origin


def _located(fault: AssetError, frame: int, name: str | None) -> AssetError:
    where = f"frame {frame}" if name is None else f"the shape '{name}' of frame {frame}"
    return AssetError(fault.code, f"in {where}, {fault}")
