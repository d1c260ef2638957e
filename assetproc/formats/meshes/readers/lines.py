"""Reads text that has one record per line, such as the body of an ASCII PLY.

numpy finds the start of every word and line at once. Each field is then read from all the records together.
"""

from collections.abc import Collection, Sequence

import numpy as np

from assetproc.formats.meshes.faces import ranks
from assetproc.formats.meshes.limits import damaged
from assetproc.formats.meshes.readers.binary_records import Column, Field, truncated
from assetproc.formats.meshes.readers.text import decode_name, parse_numbers, to_indices


class Lines:
    """Reads a text's lines in order, skipping the blank ones."""

    def __init__(self, text: bytes) -> None:
        characters = np.frombuffer(b"\n" + text + b"\n", np.uint8)
        is_space = characters <= ord(" ")
        words = np.flatnonzero(is_space[:-1] > is_space[1:])
        breaks = np.flatnonzero((characters == ord("\n")) | (characters == ord("\r")))
        first_words = np.searchsorted(words, breaks)
        self._text = text
        # For each line, these hold the index of its first word and its byte offset. A last entry marks the text's end.
        self._first_words = first_words[np.diff(first_words, prepend=-1) > 0]
        self._line_starts = np.append(words[self._first_words[:-1]], len(text))
        self._next = 0

    def rest(self) -> bytes:
        """Return the text that has not been read yet."""
        return self._text[self._line_starts[self._next] :]

    def read(self, count: int, fields: Sequence[Field], wanted: Collection[str]) -> dict[str, Column]:
        """Read `count` records, and return a Column for each wanted field.

        Exporters sometimes add or omit values after the last wanted field, so that part of a line is not checked.
        """
        first = self._next
        last = self._next = first + count if fields else first
        if last >= len(self._line_starts):
            raise truncated()
        needed = [index for index, field in enumerate(fields) if field.name in wanted]
        if not count or not needed:
            return {}
        text = self._text[self._line_starts[first] : self._line_starts[last]]
        values = parse_numbers(text)
        bounds = self._first_words[first : last + 1] - self._first_words[first]
        at, ends = bounds[:-1], bounds[1:]  # for each line, the indices in `values` of its next field and of its end
        columns = {}
        for index, field in enumerate(fields):
            if index == needed[-1] + 1:
                if text.rstrip(b" \t").endswith((b"\n", b"\r")):
                    break
                # With no final newline, the file may be truncated inside a number. So check that the last line has all
                # its remaining fields.
                at, ends = at[-1:], ends[-1:]
            sizes = np.broadcast_to(np.int64(1), len(at))
            if field.count_format:
                sizes = to_indices(np.where(at < ends, values.take(at, mode="clip"), 0)).astype(np.int64)
                at = at + 1
            is_short = at + sizes > ends
            if is_short.any():
                line = last - len(at) + int(is_short.argmax())
                shown = decode_name(self._text[self._line_starts[line] : self._line_starts[line + 1]][:60])
                raise damaged(f"the line '{shown}' is cut short: it lacks the header's '{field.name[:40]}'")
            if field.name in wanted:
                columns[field.name] = Column(values[np.repeat(at, sizes) + ranks(sizes)], sizes)
            at = at + sizes
        return columns
