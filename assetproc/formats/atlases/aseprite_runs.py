"""Which source frame each frame of a sheet from Aseprite is. Only the frames' names tell.

Aseprite exports a run of frames for each sprite, or for each of its layers or tags, and numbers every run from 0.
"""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from assetproc.formats.atlases.cells import Cell
from assetproc.sidecar.sprites import Tag

# The default is {title} ({layer}) #{tag} {frame}.{extension}, with only the parts that apply.
_DEFAULT_NAME = re.compile(r"(.+?)(?: \((.*)\))?(?: #(.*?))?(?: (\d{1,9}))?\.(?:aseprite|ase)", re.IGNORECASE)
_NUMBERED_NAME = re.compile(r"(.*?)(\d{1,9})\D*")
_LONGEST_NAME = 500  # on a longer one, those patterns could take long


class Run(NamedTuple):
    sprite: str
    start: int  # in the sheet
    frames: list[int]  # each one's index in the source file, rising
    tag: Tag | None = None  # if only this tag's frames were exported
    skips_empty: bool = False  # so a tag may lack some of its frames
    has_default_names: bool = False


class _Name(NamedTuple):
    sprite: str
    layer: str | None
    tag: str | None
    number: int


def sheet_run(cells: list[Cell]) -> Run:
    """The whole sheet as every frame of one sprite."""
    return Run("", 0, list(range(len(cells))))


def runs_of(cells: list[Cell], tags: list[Tag]) -> list[Run]:
    names, is_default = _names(cells)
    if not names or all(cell.duration_ms is None for cell in cells):
        return [sheet_run(cells)]
    groups = _groups(names, is_default)
    reach = max((tag.last for tag in tags), default=-1)
    may_be_one_sprite = reach < len(cells) and not any(name.layer or name.tag for name in names)
    if not is_default and (runs := _runs_of_named_tags(groups, tags)):
        is_in_place = all(run.start == run.frames[0] for run in runs)
        if may_be_one_sprite and is_in_place:
            return [sheet_run(cells)]
        if len(runs) == 1 or {run.tag for run in runs} == set(tags):
            return runs
    is_covered = reach <= max(name.number for name in names)
    is_in_order = not any(starts_another_sprite(*pair) for pair in pairwise(tags))
    if len(groups) > 1 and not is_covered and may_be_one_sprite and is_in_order:
        return [sheet_run(cells)]  # whose frames are numbered within each tag

    runs, start = [], 0
    for group in groups:
        first, numbers = group[0], [name.number for name in group]
        run = Run(first.sprite, start, list(range(len(group))), has_default_names=is_default)
        if tag := _tag_named(first.tag, len(group), tags):
            is_whole = len(group) == tag.last - tag.first + 1
            run = run._replace(frames=[tag.first + each for each in (run.frames if is_whole else numbers)], tag=tag)
        elif (first.layer and is_covered) or _skips_empty(numbers, reach, is_default):
            run = run._replace(frames=numbers, skips_empty=True)
        runs.append(run)
        start += len(group)
    return runs


def starts_another_sprite(earlier: Tag, later: Tag) -> bool:
    """One sprite's tags are listed in the order of their first frames, the longer first."""
    return (later.first, -later.last) < (earlier.first, -earlier.last)


def _names(cells: list[Cell]) -> tuple[list[_Name], bool]:
    """Empty unless every name has a number; and whether they follow the default pattern."""
    texts = [cell.name[-_LONGEST_NAME:] for cell in cells]
    default = [found for text in texts if (found := _DEFAULT_NAME.fullmatch(text))]
    if len(default) == len(cells):
        return [_Name(found[1], found[2], found[3], int(found[4] or 0)) for found in default], True
    numbered = [found for text in texts if (found := _NUMBERED_NAME.fullmatch(text))]
    names = [_Name(found[1].rstrip(" _-./:"), None, None, int(found[2])) for found in numbered]
    return names if len(names) == len(cells) else [], False


def _groups(names: list[_Name], is_default: bool) -> list[list[_Name]]:
    """Those of each run. Under another pattern, the words before the number may change within a run, as {tag} does."""
    groups: list[list[_Name]] = []
    for name in names:
        if not groups or name.number <= groups[-1][-1].number or (is_default and name[:3] != groups[-1][-1][:3]):
            groups.append([])
        groups[-1].append(name)
    return groups


def _runs_of_named_tags(groups: list[list[_Name]], tags: list[Tag]) -> list[Run]:
    """For a pattern such as {title}_{tag}_{tagframe}. Empty unless each run bears the name of a tag of its length."""
    runs, start, uses = [], 0, Counter[Tag]()
    for group in groups:
        words = group[0].sprite
        fitting = [tag for tag in tags if tag.last - tag.first + 1 == len(group) and words.endswith(tag.name)]
        tag = min(fitting, key=lambda tag: (-len(tag.name), uses[tag]), default=None)
        if not tag or not tag.name or group[-1].sprite != words:
            return []
        runs.append(Run(words.removesuffix(tag.name), start, list(range(tag.first, tag.last + 1)), tag))
        uses[tag] += 1
        start += len(group)
    return runs


def _tag_named(name: str | None, length: int, tags: list[Tag]) -> Tag | None:
    """Two sprites may each have a tag of that name."""
    namesakes = [tag for tag in tags if tag.name == name] if name else []
    return min(namesakes, key=lambda tag: abs(tag.last - tag.first + 1 - length), default=None)


def _skips_empty(numbers: list[int], reach: int, is_default: bool) -> bool:
    """Whether --ignore-empty left frames out, which the tags, up to frame `reach`, still count."""
    if reach == len(numbers) - 1:  # some versions count the tags anew, and then they end with the run
        return False
    if numbers[-1] - numbers[0] >= len(numbers):
        return is_default or numbers[0] == 0  # another pattern may count from anywhere
    return is_default and (numbers[0] > 1 or (numbers[0] == 1 and reach >= len(numbers)))  # 1 may be from {frame1}
