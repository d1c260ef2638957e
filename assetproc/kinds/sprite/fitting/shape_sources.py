"""Provides the pixels that a shape is made from, which are in the art, in an Aseprite layer or in a mask image."""

from itertools import islice

from PIL import Image

from assetproc.diagnostics import AssetError, Code
from assetproc.files.sources import Sources, portable_name
from assetproc.formats.atlases.cells import Cell
from assetproc.formats.images.image import Decoded, open_image
from assetproc.kinds.sprite import mask_path
from assetproc.kinds.sprite.art import Art, marker_word
from assetproc.kinds.sprite.fitting.warnings import Warnings, check_within_frames
from assetproc.kinds.sprite.solidity import PixelMasks, keyed_pictures, masks_of, pixels_of_colors
from assetproc.settings.sprite import ShapeSettings, SpriteSettings

_KeyedPicture = tuple[Image.Image, int | None]  # A picture, and the colour that counts as transparent in it.


class ShapeSources:
    """Goes through an image's pictures in order, and makes each source's masks only once for each picture."""

    def __init__(self, sources: Sources, decoded: Decoded, settings: SpriteSettings, warnings: Warnings) -> None:
        self._sources, self._decoded, self._settings, self._warnings = sources, decoded, settings, warnings
        self._mask_images: dict[str, _MaskImage] = {}
        self._number = -1

    def start_picture(self, art: Art, cells: list[Cell]) -> None:
        """Move on to the next picture, which has these frames."""
        self._art, self._cells, self._number = art, cells, self._number + 1
        own = self._settings
        # The art's masks are made already. The keys are those that `masks` builds from a shape's settings.
        self._masks: dict[tuple[object, ...], PixelMasks] = {
            ("none", "none", "none", own.alpha_threshold, marker): art.masks
            for marker in (None, marker_word(own, self._decoded))
        }

    def masks(self, shape: ShapeSettings) -> PixelMasks:
        """Return the shape's masks for the whole picture. `marked` means nothing if the shape has no marker colour."""
        source = self._decoded if shape.mask == "none" else self._mask_image(shape.mask).decoded
        marker = marker_word(shape, source)
        request = (shape.layer, shape.mask, shape.color, shape.alpha_threshold, marker)
        if request not in self._masks:
            image, key = self._picture(shape)
            if shape.color == "none":
                self._masks[request] = masks_of(image, shape.alpha_threshold, key, marker)
            else:
                if source.is_lossy:
                    self._warn_of_lossy(shape)
                colors = [shape.color] if isinstance(shape.color, str) else shape.color
                self._masks[request] = PixelMasks(pixels_of_colors(image, shape.alpha_threshold, colors))
            if shape.layer != "none" or shape.mask != "none":
                self._check_painted(shape, self._masks[request])
        return self._masks[request]

    def _warn_of_lossy(self, shape: ShapeSettings) -> None:
        source = "the image" if shape.mask == "none" else f"the mask '{shape.mask}'"
        problem = f"{source} has lossy compression, so color = {shape.color!r} misses pixels of that colour"
        self._warnings.add(Code.BAD_SETTING, f"{problem}; save it as PNG", source)

    def _check_painted(self, shape: ShapeSettings, masks: PixelMasks) -> None:
        source = f"the layer '{shape.layer}'" if shape.layer != "none" else f"the mask '{shape.mask}'"
        painted = masks.solid if masks.marked is None else masks.marked
        if shape.mask != "none" and shape.color == "none" and painted.all():
            message = f"{source} has no clear pixel; set the shape's color to the one to take"
            self._warnings.add(Code.BAD_SETTING, message, source)
        check_within_frames(source, painted, self._art.masks.solid, self._cells, self._warnings)

    def _picture(self, shape: ShapeSettings) -> _KeyedPicture:
        if shape.layer != "none":
            assert self._decoded.aseprite  # The shape rules have refused a layer that the image does not have.
            return self._decoded.aseprite.layer_picture(shape.layer, self._number), None
        if shape.mask == "none":
            return self._art.picture.image, self._art.key
        return self._mask_image(shape.mask).picture(self._number)

    def _mask_image(self, mask: str) -> "_MaskImage":
        if mask not in self._mask_images:
            self._mask_images[mask] = _MaskImage(self._sources, mask, self._decoded, self._settings)
        return self._mask_images[mask]


class _MaskImage:
    """The image that a shape's `mask` setting names."""

    def __init__(self, sources: Sources, mask: str, art: Decoded, settings: SpriteSettings) -> None:
        path = mask_path(sources.file_name, mask)
        data = sources.read_beside(path)
        self._label = f"the mask '{portable_name(path)}'"
        try:
            self.decoded = decoded = open_image(data, path)
        except AssetError as error:
            raise self._in_mask(error) from None
        if decoded.size != art.size:
            sizes = "is {}x{} and the image is {}x{}".format(*decoded.size, *art.size)
            raise AssetError(Code.BAD_SETTING, f"{self._label} {sizes}; make them the same size")
        if decoded.picture_count not in (1, art.picture_count):
            counts = f"has {decoded.picture_count} frames and the image has {art.picture_count}"
            raise AssetError(Code.BAD_SETTING, f"{self._label} {counts}; give it as many, or one")
        self._pictures = keyed_pictures(decoded, settings.color_key)
        self._last, self._number = decoded.picture_count - 1, -1

    def picture(self, number: int) -> _KeyedPicture:
        """Return the picture with this number, which must never decrease. A still mask serves for every picture."""
        try:
            for picture, key in islice(self._pictures, min(number, self._last) - self._number):
                self._current, self._number = (picture.image, key), self._number + 1
        except AssetError as error:
            raise self._in_mask(error) from None
        return self._current

    def _in_mask(self, error: AssetError) -> AssetError:
        return AssetError(error.code, f"in {self._label}, {error}")
