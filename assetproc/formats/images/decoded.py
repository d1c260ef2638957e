"""What each format's reader returns."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from PIL import Image

from assetproc.formats.images.animations import Picture

if TYPE_CHECKING:
    from assetproc.formats.images.aseprite import Aseprite


class Decoded(NamedTuple):
    size: tuple[int, int]
    picture_count: int
    pictures: Callable[[], Iterator[Picture]]  # decodes one at a time, from the first, each time that it is called
    is_lossy: bool = False
    aseprite: "Aseprite | None" = None


def still(size: tuple[int, int], decode: Callable[[], Image.Image]) -> Decoded:
    return Decoded(size, 1, lambda: iter([Picture(decode())]))
