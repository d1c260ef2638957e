"""Lists what a content project does that assetproc cannot follow, for `init --from`."""

import re
from collections.abc import Callable, Iterator

from assetproc.engines.references import Size, Use
from assetproc.engines.xna.content_projects import Item, read_items
from assetproc.engines.xna.scan import PICKING_PROCESSOR, use_of
from assetproc.files.text import decode_text

_STOCK_PROCESSOR = re.compile(
    r"(Effect|(Localized)?Font(Description|Texture)?|Material|Model|PassThrough|Song|SoundEffect|(Model|Sprite)?Texture"
    r"|Video)Processor|"
)


def assets_and_notes(data: bytes, extension: str, size_of: Callable[[str], Size | None]) -> tuple[list[str], list[str]]:
    """Return the paths of the project's images and models, and the notes. `size_of` returns an image's size."""
    items = read_items(data, extension)
    lines = (line.strip() for line in decode_text(data).splitlines())
    notes = [
        f"'{line}' is not followed; check the settings of the assets that it decides"
        for line in lines
        if re.match(r"\$if |[/-]+@", line)
    ]
    uses: dict[str, Use] = {}
    for item in items:
        if use := use_of(item, is_monogame=extension == ".mgcb"):
            if uses.setdefault(item.name, use) != use and item.processor is not None:
                remedy = "but has one sidecar, which follows the last; copy the file to get both"
                notes.append(f"'{item.name}' is built twice with different parameters, {remedy}")
            notes += _resizing(item, size_of(item.name))
    for processor in dict.fromkeys(item.processor or "" for item in items):
        if not _STOCK_PROCESSOR.fullmatch(processor) and not PICKING_PROCESSOR.search(processor):
            notes.append(f"the custom processor '{processor}' may do other work too; check before you drop it")
    return list(uses), notes


def _resizing(item: Item, size: Size | None) -> Iterator[str]:
    if size and item.is_on("ResizeToPowerOfTwo"):
        width, height = (1 << (side - 1).bit_length() for side in size)
        if item.is_on("MakeSquare"):
            width = height = max(width, height)
        if (width, height) != size:
            yield (
                f"ResizeToPowerOfTwo stretches '{item.name}' to {width}x{height}, but its shapes are for "
                f"{size[0]}x{size[1]}; turn that off, or scale them in the game"
            )
