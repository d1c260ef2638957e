"""Works out, from the frames' names, which source frame each frame of an Aseprite sheet shows.

Aseprite exports one *run* of consecutive frames for each sprite. With --split-layers or --split-tags, it exports one
run for each layer or tag. The numbers in the names restart with every run, which shows where the runs begin.
"""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from assetproc.formats.atlases.cells import Cell
from assetproc.sidecar.sprites import Tag

# Aseprite's default filename format is "{title} ({layer}) #{tag} {frame}.{extension}", without the unused parts.
_DEFAULT_NAME = re.compile(r"(.+?)(?: \((.*)\))?(?: #(.*?))?(?: (\d{1,9}))?\.(?:aseprite|ase)", re.IGNORECASE)
_NUMBERED_NAME = re.compile(r"(.*?)(\d{1,9})\D*")
_LONGEST_NAME = 500  # Longer names are cut, because these patterns could be slow on them.


class Run(NamedTuple):
    sprite: str
    start: int  # the sheet's index of the run's first frame
    frames: list[int]  # each frame's index in the source file, in ascending order
    tag: Tag | None = None  # This is set if the run holds only the frames of one tag.
    skips_empty: bool = False  # Empty frames were left out, so a tag may lack some of its frames.
    has_default_names: bool = False


class _FrameName(NamedTuple):
    sprite: str
    layer: str | None
    tag: str | None
    number: int


def whole_sheet_run(cells: list[Cell]) -> Run:
    """Return a run that treats the whole sheet as all the frames of one sprite."""
    return Run("", 0, list(range(len(cells))))


def find_runs(cells: list[Cell], tags: list[Tag]) -> list[Run]:
    """Split a sheet into runs. Without numbered names and Aseprite's durations, the whole sheet is one run."""
    names, is_default = _parse_names(cells)
    if not names or all(cell.duration_ms is None for cell in cells):
        return [whole_sheet_run(cells)]
    groups = _split_into_runs(names, is_default)
    last_tagged = max((tag.last for tag in tags), default=-1)
    may_be_one_sprite = last_tagged < len(cells) and not any(name.layer or name.tag for name in names)
    # A custom filename format may name each run after its tag.
    if not is_default and (runs := _runs_of_named_tags(groups, tags)):
        is_in_place = all(run.start == run.frames[0] for run in runs)
        if may_be_one_sprite and is_in_place:
            return [whole_sheet_run(cells)]
        if len(runs) == 1 or {run.tag for run in runs} == set(tags):
            return runs
    tags_fit_numbers = last_tagged <= max(name.number for name in names)
    is_in_order = not any(starts_another_sprite(*pair) for pair in pairwise(tags))
    if len(groups) > 1 and not tags_fit_numbers and may_be_one_sprite and is_in_order:
        return [whole_sheet_run(cells)]  # This is one sprite whose frame numbers restart with each tag.

    # Otherwise each group is a run. Its source frames come from its tag, from its numbers, or simply count from 0.
    runs, start = [], 0
    for group in groups:
        first, numbers = group[0], [name.number for name in group]
        run = Run(first.sprite, start, list(range(len(group))), has_default_names=is_default)
        if tag := _tag_named(first.tag, len(group), tags):
            is_whole = len(group) == tag.last - tag.first + 1
            run = run._replace(frames=[tag.first + each for each in (run.frames if is_whole else numbers)], tag=tag)
        elif (first.layer and tags_fit_numbers) or _skips_empty(numbers, last_tagged, is_default):
            run = run._replace(frames=numbers, skips_empty=True)
        runs.append(run)
        start += len(group)
    return runs


def starts_another_sprite(earlier: Tag, later: Tag) -> bool:
    """Return whether two tags break Aseprite's order for one sprite: by first frame, and then longest first."""
    return (later.first, -later.last) < (earlier.first, -earlier.last)


def _parse_names(cells: list[Cell]) -> tuple[list[_FrameName], bool]:
    """Return the parsed names, or none if any name lacks a number, and whether they use the default format."""
    texts = [cell.name[-_LONGEST_NAME:] for cell in cells]
    default = [found for text in texts if (found := _DEFAULT_NAME.fullmatch(text))]
    if len(default) == len(cells):
        return [_FrameName(found[1], found[2], found[3], int(found[4] or 0)) for found in default], True
    numbered = [found for text in texts if (found := _NUMBERED_NAME.fullmatch(text))]
    names = [_FrameName(found[1].rstrip(" _-./:"), None, None, int(found[2])) for found in numbered]
    return names if len(names) == len(cells) else [], False


def _split_into_runs(names: list[_FrameName], is_default: bool) -> list[list[_FrameName]]:
    """Start a new group wherever the frame number stops rising, or a default name's sprite, layer or tag changes.

    With a custom format only the number counts, because the text before it may include the tag and so change mid-run.
    """
    groups: list[list[_FrameName]] = []
    for name in names:
        if not groups or name.number <= groups[-1][-1].number or (is_default and name[:3] != groups[-1][-1][:3]):
            groups.append([])
        groups[-1].append(name)
    return groups


def _runs_of_named_tags(groups: list[list[_FrameName]], tags: list[Tag]) -> list[Run]:
    """Match each group to a tag, for a filename format such as {title}_{tag}_{tagframe}.

    Return no runs unless every group is named after a tag that has the same number of frames.
    """
    runs, start, uses = [], 0, Counter[Tag]()
    for group in groups:
        prefix = group[0].sprite
        fitting = [tag for tag in tags if tag.last - tag.first + 1 == len(group) and prefix.endswith(tag.name)]
        tag = min(fitting, key=lambda tag: (-len(tag.name), uses[tag]), default=None)
        if not tag or not tag.name or group[-1].sprite != prefix:
            return []
        runs.append(Run(prefix.removesuffix(tag.name), start, list(range(tag.first, tag.last + 1)), tag))
        uses[tag] += 1
        start += len(group)
    return runs


def _tag_named(name: str | None, length: int, tags: list[Tag]) -> Tag | None:
    """Return the tag with this name. If several sprites have one, return the tag whose length fits best."""
    same_name = [tag for tag in tags if tag.name == name] if name else []
    return min(same_name, key=lambda tag: abs(tag.last - tag.first + 1 - length), default=None)


def _skips_empty(numbers: list[int], last_tagged: int, is_default: bool) -> bool:
    """Return whether --ignore-empty left out frames that the tags still count."""
    # Some versions of Aseprite renumber the tags, which then end where the run ends.
    if last_tagged == len(numbers) - 1:
        return False
    if numbers[-1] - numbers[0] >= len(numbers):
        return is_default or numbers[0] == 0  # A custom format may start counting at any number.
    # The format {frame1} also starts at 1.
    return is_default and (numbers[0] > 1 or (numbers[0] == 1 and last_tagged >= len(numbers)))
