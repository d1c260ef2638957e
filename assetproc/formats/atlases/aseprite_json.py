"""The tags and slices in Aseprite's JSON. They count the frames of their source file, not those of the sheet."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from assetproc.formats.atlases.aseprite_runs import Run, runs_of, sheet_run, starts_another_sprite
from assetproc.formats.atlases.cells import Page, Rect
from assetproc.formats.atlases.entries import JsonRect, text_at, typed
from assetproc.sidecar.sprites import Tag

_Listed = TypeVar("_Listed")
_MAX_SLICES_IN_ALL_FRAMES = 2**20
_REMEDY = "export one sprite to a sheet, with every frame, or build its .aseprite file"


class _Key(Struct):
    frame: int
    bounds: JsonRect


class _Slice(Struct):
    name: str
    keys: list[_Key] = []


def with_tags_and_slices(page: Page, listed_tags: Any, listed_slices: Any) -> Page:
    caveats = list(page.caveats)
    tags = _regular(listed_tags, "tag", _tag, caveats)
    slices = _regular(listed_slices, "slice", _slice, caveats)
    if not page.cells or not (tags or slices):
        return replace(page, caveats=caveats)

    runs = runs_of(page.cells, tags)
    exported = {run.tag for run in runs}
    others = [tag for tag in tags if tag not in exported]
    tags_of = _tags_by_sprite(others, runs) if None in exported or len(runs) == 1 else {}
    slices_of = _slices_by_sprite(slices, list(dict.fromkeys(run.sprite for run in runs)))
    if unplaced := [kind for kind, found in (("tags", tags_of), ("slices", slices_of)) if found is None]:
        outcome = "are left out" if runs[0].has_default_names else "may be misplaced"
        caveats.append(
            f"does not say which sprite its {' and '.join(unplaced)} belong to, so they {outcome}; {_REMEDY}"
        )
        if not runs[0].has_default_names:
            runs, tags_of, slices_of = [sheet_run(page.cells)], {"": tags}, {"": slices}

    tags_of, slices_of = tags_of or {}, slices_of or {}
    if sum(len(run.frames) * len(slices_of.get(run.sprite, ())) for run in runs) > _MAX_SLICES_IN_ALL_FRAMES:
        caveats.append("has over 2^20 slices, counted in each frame, so they are left out; split the sheet")
        slices_of = {}

    cells, placed = list(page.cells), []
    for run in runs:
        placed += _placed_tags(run, tags_of.get(run.sprite, []), caveats)
        for index, frame in enumerate(run.frames, run.start):
            if any(cells[index].rect):  # else it could not be read
                cells[index] = replace(cells[index], slices=_slices_at(frame, slices_of.get(run.sprite, [])))
    return replace(page, cells=cells, tags=placed or None, caveats=list(dict.fromkeys(caveats)))


def _regular(listed: Any, kind: str, read: Callable[[Any], _Listed], caveats: list[str]) -> list[_Listed]:
    found = []
    for entry in listed if isinstance(listed, list) else [listed] if listed else []:
        name = text_at(entry, "name")
        try:
            name.encode()  # JSON can hold half a surrogate pair, which no sidecar can
            found.append(read(entry))
        except ValueError as fault:
            caveats.append(f"has a {kind} '{name}' that cannot be read ({fault}), which is left out; export it again")
    return found


def _tag(entry: Any) -> Tag:
    if isinstance(entry, dict):
        entry = entry | {"direction": text_at(entry, "direction").lower() or "forward"}
    tag = typed(entry, Tag)
    if not 0 <= tag.first <= tag.last:
        raise ValueError(f"it runs from {tag.first} to {tag.last}")
    return tag


def _slice(entry: Any) -> _Slice:
    part = typed(entry, _Slice)
    part.keys.sort(key=lambda key: key.frame)
    return part


def _tags_by_sprite(tags: list[Tag], runs: list[Run]) -> dict[str, list[Tag]] | None:
    """The list has one sprite's tags after another's."""
    last_frames = {run.sprite: run.frames[-1] for run in runs}
    sprites = list(last_frames)
    if len(sprites) == 1 or not tags:
        return {sprites[0]: tags}
    # --tagname-format can put the sprite's name before the tag's.
    owners = [max((name for name in sprites if tag.name.startswith(name)), key=len, default=None) for tag in tags]
    if all(owners):
        return {name: [tag for tag, owner in zip(tags, owners, strict=True) if owner == name] for name in sprites}
    if shares := _shared_out(tags, sprites, starts_another_sprite):
        return shares
    # Of two tags that start together, one may lie inside the other; unless each sprite's then end with it.
    shares = _shared_out(tags, sprites, lambda a, b: b.first <= a.first)
    return shares if shares and all(shares[name][-1].last == last_frames[name] for name in sprites) else None


def _shared_out(
    tags: list[Tag], sprites: list[str], starts_anew: Callable[[Tag, Tag], bool]
) -> dict[str, list[Tag]] | None:
    groups: list[list[Tag]] = []
    for tag in tags:
        if not groups or starts_anew(groups[-1][-1], tag):
            groups.append([])
        groups[-1].append(tag)
    return dict(zip(sprites, groups, strict=True)) if len(groups) == len(sprites) else None


def _slices_by_sprite(slices: list[_Slice], sprites: list[str]) -> dict[str, list[_Slice]] | None:
    """Slices have no order, so only a list of the same names for every sprite shows whose they are."""
    if len(sprites) == 1 or not slices:
        return {sprites[0]: slices}
    count, spare = divmod(len(slices), len(sprites))
    groups = {name: slices[index * count : (index + 1) * count] for index, name in enumerate(sprites)}
    names = {frozenset(part.name for part in group) for group in groups.values()}
    return groups if not spare and len(names) == 1 else None


def _placed_tags(run: Run, tags: list[Tag], caveats: list[str]) -> list[Tag]:
    if run.tag:
        tags = [run.tag, *(tag for tag in tags if run.tag.first <= tag.first and tag.last <= run.tag.last)]
    placed = []
    for tag in tags:
        first, end = bisect_left(run.frames, tag.first), bisect_right(run.frames, tag.last)
        if tag.last > run.frames[-1] and not (run.skips_empty or run.tag):
            caveats.append(
                f"has a tag '{tag.name}' past its last frame, which is left out, "
                f"and other tags and slices may be misplaced; {_REMEDY}"
            )
        elif first < end:
            placed.append(replace(tag, first=run.start + first, last=run.start + end - 1))
    return placed


def _slices_at(frame: int, slices: list[_Slice]) -> dict[str, Rect] | None:
    """A key holds from its frame until the next key. One with no area hides the slice."""
    found: dict[str, Rect] = {}
    for part in slices:
        index = bisect_right(part.keys, frame, key=lambda key: key.frame)
        if index and (bounds := part.keys[index - 1].bounds).w > 0 and bounds.h > 0:
            name = part.name if part.name not in found else f"{part.name}#{len(found) + 1}"
            found[name] = bounds.rounded()
    return found or None
