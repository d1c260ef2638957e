"""Finds the frames or tags whose names match a glob, without trying every name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase

from assetproc.files.sources import folded_name

_EDGE = "\0"  # This is added at both ends of names and globs, so that a fragment can say "ends in _12".
_FRAGMENT_LENGTH = 4
_WILDCARDS = re.compile(r"\[.*\]|[*?]", re.DOTALL)  # Taking too much as a bracket only makes the search less narrow.


class NameIndex:
    """A config may have a rule for each of thousands of frames, and trying each rule on each frame would take minutes.

    So names are indexed by their short fragments, and a glob is tried only on the names that have all of its own.
    """

    def __init__(self, names: Sequence[str]) -> None:
        self._folded = [folded_name(name) for name in names]
        self._by_name: dict[str, list[int]] = defaultdict(list)
        for index, name in enumerate(names):
            self._by_name[name].append(index)
        self._by_length: dict[int, dict[str, set[int]]] = {}

    def matching(self, glob: str) -> list[int]:
        """Return the indices of the names that equal the text, or else of those that match it as a glob in any case.

        An exact match comes first, because a name may contain brackets, or differ from another only in letter case.
        """
        if glob in self._by_name:
            return self._by_name[glob]
        glob = folded_name(glob)
        literals = filter(None, _WILDCARDS.split(_EDGE + glob + _EDGE))
        fragments = (each for text in literals for each in _fragments(text, min(len(text), _FRAGMENT_LENGTH)))
        candidates = set.intersection(*sorted(map(self._containing, fragments), key=len))
        return [index for index in candidates if fnmatchcase(self._folded[index], glob)]

    def _containing(self, fragment: str) -> set[int]:
        if len(fragment) not in self._by_length:
            table: dict[str, set[int]] = defaultdict(set)
            for index, name in enumerate(self._folded):
                for each in _fragments(_EDGE + name + _EDGE, len(fragment)):
                    table[each].add(index)
            self._by_length[len(fragment)] = table
        return self._by_length[len(fragment)][fragment]


def _fragments(text: str, length: int) -> list[str]:
    return [text[start : start + length] for start in range(len(text) - length + 1)]
