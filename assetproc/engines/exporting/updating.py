"""The rules by which `export --update` chooses the tiles to write, in a tileset of any editor."""

from collections.abc import Hashable, Mapping
from typing import Generic, Literal, NamedTuple, TypeVar

Key = TypeVar("Key", bound=Hashable)  # This tells a tile from the other tiles of its tileset.

# What a tile holds: no shape, the user's shapes, ours as we wrote them, or ours after the user changed them.
Content = Literal["bare", "drawn", "ours", "edited"]


class Offer(NamedTuple):
    """What the build found for one tile."""

    has_shapes: bool
    is_chosen: bool  # A setting or the art's own markers chose the tile's method.


class Choice(NamedTuple, Generic[Key]):
    to_write: set[Key]  # These tiles take the build's shapes, or lose ours if the build has none for them.
    written: set[Key]  # The file must remember these tiles, so that a shape which the user deletes stays deleted.
    note: str | None  # This says which bare tiles were left walkable, and why.


def choose_tiles(
    contents: Mapping[Key, Content],
    offers: Mapping[Key, Offer],
    written: set[Key] | None,
    has_clear_pixels: bool,
    is_square: bool = True,
) -> Choice[Key]:
    """Choose among the offered tiles. `contents` may leave out bare tiles, and `written` is what the file remembers."""
    ours = _keys_with(contents, "ours", "edited")
    if written is None:
        # Shapes of ours with no list mean that every tile was once written, so the bare ones have been emptied since.
        written = {key for key, offer in offers.items() if offer.has_shapes} if ours else set()
    bare = {key for key, offer in offers.items() if offer.has_shapes and contents.get(key, "bare") == "bare"} - written

    reason = None
    if _keys_with(contents, "drawn") - written:
        reason = "you have drawn shapes on other tiles"
    elif not has_clear_pixels:
        reason = "no tile has a clear pixel, as in a top-down game's ground"
    elif not is_square:  # The clear corners of such tiles say nothing, and most of them are floors.
        reason = "the tiles are isometric or hexagonal"
    walkable = {key for key in bare if not offers[key].is_chosen} if reason else set()

    to_write = (_keys_with(contents, "ours") & offers.keys()) | (bare - walkable)
    emptied = {key for key in to_write if not offers[key].has_shapes}
    note = (
        f"left {count_tiles(len(walkable))} walkable, because {reason}; a rule that sets sprite.method fills its tiles"
    )
    return Choice(to_write, (written | ours | to_write) - emptied, note if walkable else None)


def count_tiles(count: int) -> str:
    return "1 tile" if count == 1 else f"{count} tiles"


def _keys_with(contents: Mapping[Key, Content], *wanted: Content) -> set[Key]:
    return {key for key, content in contents.items() if content in wanted}
