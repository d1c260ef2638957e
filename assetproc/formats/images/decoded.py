"""The record that every image reader returns."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from PIL import Image

from assetproc.formats.images.animations import Picture

if TYPE_CHECKING:
    from assetproc.formats.images.aseprite import Aseprite


class Decoded(NamedTuple):
    """An opened image. Its pixels are not decoded until `pictures` is called."""

    size: tuple[int, int]
    picture_count: int
    pictures: Callable[[], Iterator[Picture]]  # each call starts at the first picture and decodes one at a time
    is_lossy: bool = False
    aseprite: "Aseprite | None" = None
    is_dxt: bool = False  # The file is a DDS in one of the DXT formats.


def still(size: tuple[int, int], decode: Callable[[], Image.Image]) -> Decoded:
    """Return a Decoded for an image that has a single picture."""
    return Decoded(size, 1, lambda: iter([Picture(decode())]))
