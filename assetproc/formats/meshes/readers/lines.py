"""Records written as text, one to a line, as in an ASCII PLY."""

from collections.abc import Collection, Sequence

import numpy as np

from assetproc.formats.meshes.faces import ranks
from assetproc.formats.meshes.limits import damaged
from assetproc.formats.meshes.readers.binary_records import Column, Field, cut_short
from assetproc.formats.meshes.readers.text import name, numbers, whole


class Lines:
    """Reads a text's lines in order. Blank ones do not count."""

    def __init__(self, text: bytes) -> None:
        characters = np.frombuffer(b"\n" + text + b"\n", np.uint8)
        is_space = characters <= ord(" ")
        words = np.flatnonzero(is_space[:-1] > is_space[1:])
        breaks = np.flatnonzero((characters == ord("\n")) | (characters == ord("\r")))
        firsts = np.searchsorted(words, breaks)
        self._text = text
        self._firsts = firsts[np.diff(firsts, prepend=-1) > 0]  # the number of each line's first word, and the total
        self._starts = np.append(words[self._firsts[:-1]], len(text))
        self._next = 0

    def rest(self) -> bytes:
        return self._text[self._starts[self._next] :]

    def read(self, count: int, fields: Sequence[Field], wanted: Collection[str]) -> dict[str, Column]:
        """The wanted fields of that many records. Exporters add and omit values after those, which does no harm."""
        first = self._next
        last = self._next = first + count if fields else first
        if last >= len(self._starts):
            raise cut_short()
        needed = [index for index, field in enumerate(fields) if field.name in wanted]
        if not count or not needed:
            return {}
        text = self._text[self._starts[first] : self._starts[last]]
        values = numbers(text)
        bounds = self._firsts[first : last + 1] - self._firsts[first]
        at, ends = bounds[:-1], bounds[1:]
        columns = {}
        for index, field in enumerate(fields):
            if index == needed[-1] + 1:
                if text.rstrip(b" \t").endswith((b"\n", b"\r")):
                    break
                at, ends = at[-1:], ends[-1:]  # a line with no end must be whole, or it may stop within a number
            sizes = np.broadcast_to(np.int64(1), len(at))
            if field.count_format:
                sizes = whole(np.where(at < ends, values.take(at, mode="clip"), 0)).astype(np.int64)
                at = at + 1
            is_short = at + sizes > ends
            if is_short.any():
                line = last - len(at) + int(is_short.argmax())
                shown = name(self._text[self._starts[line] : self._starts[line + 1]][:60])
                raise damaged(f"the line '{shown}' is cut short: it lacks the header's '{field.name[:40]}'")
            if field.name in wanted:
                columns[field.name] = Column(values[np.repeat(at, sizes) + ranks(sizes)], sizes)
            at = at + sizes
        return columns
