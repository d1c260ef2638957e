"""Applies the tags and slices of Aseprite's JSON to the frames of a sheet.

Tags and slices refer to frames by their index in the .aseprite file, which need not be their index in the sheet.
aseprite_runs.py recovers the original indices. If a sheet holds several sprites, the JSON does not say which sprite a
tag or a slice belongs to, so this module infers that from their names and their order.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from assetproc.formats.atlases.aseprite_runs import Run, find_runs, starts_another_sprite, whole_sheet_run
from assetproc.formats.atlases.cells import Page, Rect
from assetproc.formats.atlases.entries import JsonRect, text_at, typed
from assetproc.sidecar.sprites import Tag

_Item = TypeVar("_Item")
_MAX_SLICES_IN_ALL_FRAMES = 2**20
_REMEDY = "export one sprite to a sheet, with every frame, or build its .aseprite file"


class _Key(Struct):
    frame: int
    bounds: JsonRect


class _Slice(Struct):
    name: str
    keys: list[_Key] = []


def with_tags_and_slices(page: Page, listed_tags: Any, listed_slices: Any) -> Page:
    """Return the page with the JSON's `frameTags` and `slices` added, and warnings for any that cannot be placed."""
    warnings = list(page.warnings)
    tags = _read_each(listed_tags, "tag", _read_tag, warnings)
    slices = _read_each(listed_slices, "slice", _read_slice, warnings)
    if not page.cells or not (tags or slices):
        return replace(page, warnings=warnings)

    runs = find_runs(page.cells, tags)
    exported = {run.tag for run in runs}
    others = [tag for tag in tags if tag not in exported]
    # A run that was exported for one tag already has that tag. The remaining tags and the slices need an owner.
    tags_of = _tags_by_sprite(others, runs) if None in exported or len(runs) == 1 else {}
    slices_of = _slices_by_sprite(slices, list(dict.fromkeys(run.sprite for run in runs)))
    if unplaced := [kind for kind, found in (("tags", tags_of), ("slices", slices_of)) if found is None]:
        outcome = "are left out" if runs[0].has_default_names else "may be misplaced"
        warnings.append(
            f"does not say which sprite its {' and '.join(unplaced)} belong to, so they {outcome}; {_REMEDY}"
        )
        if not runs[0].has_default_names:
            runs, tags_of, slices_of = [whole_sheet_run(page.cells)], {"": tags}, {"": slices}

    tags_of, slices_of = tags_of or {}, slices_of or {}
    if sum(len(run.frames) * len(slices_of.get(run.sprite, ())) for run in runs) > _MAX_SLICES_IN_ALL_FRAMES:
        warnings.append("has over 2^20 slices, counted in each frame, so they are left out; split the sheet")
        slices_of = {}

    cells, placed = list(page.cells), []
    for run in runs:
        placed += _renumbered_tags(run, tags_of.get(run.sprite, []), warnings)
        for index, frame in enumerate(run.frames, run.start):
            if any(cells[index].rect):  # An unreadable frame has an empty rectangle, and gets no slices.
                cells[index] = replace(cells[index], slices=_slices_at(frame, slices_of.get(run.sprite, [])))
    return replace(page, cells=cells, tags=placed or None, warnings=list(dict.fromkeys(warnings)))


def _read_each(listed: Any, kind: str, read: Callable[[Any], _Item], warnings: list[str]) -> list[_Item]:
    """Read a list of tags or slices. Skip each unreadable entry, and add a warning for it."""
    found = []
    for entry in listed if isinstance(listed, list) else [listed] if listed else []:
        name = text_at(entry, "name")
        try:
            name.encode()  # This rejects a lone surrogate, which JSON allows but a sidecar cannot hold.
            found.append(read(entry))
        except ValueError as error:
            warnings.append(f"has a {kind} '{name}' that cannot be read ({error}), which is left out; export it again")
    return found


def _read_tag(entry: Any) -> Tag:
    if isinstance(entry, dict):
        entry = entry | {"direction": text_at(entry, "direction").lower() or "forward"}
    tag = typed(entry, Tag)
    if not 0 <= tag.first <= tag.last:
        raise ValueError(f"it runs from {tag.first} to {tag.last}")
    return tag


def _read_slice(entry: Any) -> _Slice:
    part = typed(entry, _Slice)
    part.keys.sort(key=lambda key: key.frame)
    return part


def _tags_by_sprite(tags: list[Tag], runs: list[Run]) -> dict[str, list[Tag]] | None:
    """Assign each tag to a sprite, or return None if that is ambiguous. Aseprite lists the tags sprite by sprite."""
    last_frames = {run.sprite: run.frames[-1] for run in runs}
    sprites = list(last_frames)
    if len(sprites) == 1 or not tags:
        return {sprites[0]: tags}
    # --tagname-format can put the sprite's name before the tag's.
    owners = [max((name for name in sprites if tag.name.startswith(name)), key=len, default=None) for tag in tags]
    if all(owners):
        return {name: [tag for tag, owner in zip(tags, owners, strict=True) if owner == name] for name in sprites}
    if by_sprite := _split_tags(tags, sprites, starts_another_sprite):
        return by_sprite
    # Two tags that start on the same frame may be nested, or may belong to different sprites. Assume different sprites
    # only if every sprite's last tag then ends on its last frame.
    by_sprite = _split_tags(tags, sprites, lambda a, b: b.first <= a.first)
    return by_sprite if by_sprite and all(by_sprite[name][-1].last == last_frames[name] for name in sprites) else None


def _split_tags(
    tags: list[Tag], sprites: list[str], starts_new_sprite: Callable[[Tag, Tag], bool]
) -> dict[str, list[Tag]] | None:
    """Split the tags wherever `starts_new_sprite` is true. Return None unless that makes one group per sprite."""
    groups: list[list[Tag]] = []
    for tag in tags:
        if not groups or starts_new_sprite(groups[-1][-1], tag):
            groups.append([])
        groups[-1].append(tag)
    return dict(zip(sprites, groups, strict=True)) if len(groups) == len(sprites) else None


def _slices_by_sprite(slices: list[_Slice], sprites: list[str]) -> dict[str, list[_Slice]] | None:
    """Assign each slice to a sprite, or return None if that is ambiguous.

    Slices are in no particular order, so they can be assigned only if every sprite has the same slice names.
    """
    if len(sprites) == 1 or not slices:
        return {sprites[0]: slices}
    count, remainder = divmod(len(slices), len(sprites))
    groups = {name: slices[index * count : (index + 1) * count] for index, name in enumerate(sprites)}
    names = {frozenset(part.name for part in group) for group in groups.values()}
    return groups if not remainder and len(names) == 1 else None


def _renumbered_tags(run: Run, tags: list[Tag], warnings: list[str]) -> list[Tag]:
    """Return the tags that cover frames of this run, with their frames numbered as in the sheet."""
    if run.tag:
        tags = [run.tag, *(tag for tag in tags if run.tag.first <= tag.first and tag.last <= run.tag.last)]
    placed = []
    for tag in tags:
        first, end = bisect_left(run.frames, tag.first), bisect_right(run.frames, tag.last)
        if tag.last > run.frames[-1] and not (run.skips_empty or run.tag):
            warnings.append(
                f"has a tag '{tag.name}' past its last frame, which is left out, "
                f"and other tags and slices may be misplaced; {_REMEDY}"
            )
        elif first < end:
            placed.append(replace(tag, first=run.start + first, last=run.start + end - 1))
    return placed


def _slices_at(frame: int, slices: list[_Slice]) -> dict[str, Rect] | None:
    """Return the slices of a source frame. A key lasts until the next key, and an empty key hides the slice."""
    found: dict[str, Rect] = {}
    for part in slices:
        index = bisect_right(part.keys, frame, key=lambda key: key.frame)
        if index and (bounds := part.keys[index - 1].bounds).w > 0 and bounds.h > 0:
            name = part.name if part.name not in found else f"{part.name}#{len(found) + 1}"
            found[name] = bounds.rounded()
    return found or None
