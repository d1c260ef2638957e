"""A file's bytes to its pages, or to what is wrong with it. No reader imports numpy, so the plan may call this."""

import json
import re
from importlib import import_module
from typing import NamedTuple

from assetproc.formats.atlases.cells import Page
from assetproc.formats.atlases.formats import FORMATS, Format

_OWN_EXPORT = "<!-- Written by assetproc"
_CONFLICT = re.compile(r"^(<{7} |={7}$|>{7} )", re.MULTILINE)
# Or cut short before it says anything. A crash can leave a file full of zeros.
_EMPTY = re.compile(r'(?:[\0\s{]++|<(?:\?xml|!DOCTYPE|plist|dict)\b[^<>]*+>?)*+(?:["<][?!]?\w*)?')


class Description(NamedTuple):
    """What a file holds. A game's own data has no pages and no fault."""

    rank: int = 0
    pages: tuple[Page, ...] = ()
    images: tuple[str, ...] = ()  # their paths as written, so far as a damaged file shows them
    fault: str | None = None


def read_description(data: bytes, ending: str | None) -> Description:
    """With no ending, it may be of any format. A game's own data is never parsed, unless it has a format's keys."""
    text = searchable_text(data)
    kinds = [kind for kind in FORMATS if ending is None or ending in kind.endings]
    if _EMPTY.fullmatch(text):
        return Description(kinds[0].rank, fault="it is empty")
    if _OWN_EXPORT in text:
        return Description()
    for kind in kinds:
        if all(re.search(keys, text) for keys in kind.keys):
            try:
                if pages := _read_pages(kind, data, text):
                    return Description(kind.rank, tuple(pages), tuple(page.image for page in pages))
            except ValueError as fault:
                return Description(kind.rank, (), tuple(re.findall(kind.image, text) if kind.image else ()), str(fault))
    return Description()


def searchable_text(data: bytes) -> str:
    """For telling what a file is, whatever its encoding and its line ends."""
    return data.decode(json.detect_encoding(data), "replace").replace("\r\n", "\n").replace("\r", "\n")


def _read_pages(kind: Format, data: bytes, text: str) -> list[Page]:
    from xml.parsers.expat import ExpatError  # a run with nothing to do is spared this import

    if conflict := _CONFLICT.search(text):  # which libGDX's text and YAML would take for names
        line = text.count("\n", 0, conflict.start()) + 1
        raise ValueError(f"it has a merge conflict at line {line}")
    try:
        pages: list[Page] = import_module(f"assetproc.{kind.reader}").read_pages(data)
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text") from None
    except (SyntaxError, ExpatError, LookupError, OverflowError, RecursionError) as fault:
        raise ValueError(fault) from None
    return pages
