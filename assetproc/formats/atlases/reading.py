"""Reads an atlas file of any format. No reader imports numpy, so this may be called while a build is planned."""

import re
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from assetproc.files.sources import folded_name
from assetproc.files.text import decode_text, refuse_merge_conflict
from assetproc.formats.atlases.atlas_format import AtlasFormat
from assetproc.formats.atlases.cells import Page

_OWN_EXPORT = "<!-- Written by assetproc"
# This also matches a file that is cut off before it says anything, or that a crash has left full of zeros.
_EMPTY = r'(?:[\0\s{]++|<(?:\?xml|!DOCTYPE|plist|dict)\b[^<>]*+>?)*+(?:["<][?!]?\w*)?'


class AtlasFile(NamedTuple):
    """What an atlas file holds. A file that is something else, such as a game's own data, has no pages and no error."""

    format: AtlasFormat  # If the text does not show the format, this is the best-ranked one that it could have.
    pages: tuple[Page, ...] = ()
    images: tuple[str, ...] = ()  # These are the images' paths as written, as far as a damaged file shows them.
    error: str | None = None


def read_atlas_file(data: bytes, formats: Sequence[AtlasFormat]) -> AtlasFile:
    """Read the file in the first of the formats whose patterns it matches."""
    text, best_ranked = decode_text(data), min(formats, key=lambda format: format.rank)
    if re.fullmatch(_EMPTY, text):
        return AtlasFile(best_ranked, error="it is empty")
    for format in formats if _OWN_EXPORT not in text else ():
        if all(re.search(pattern, text) for pattern in format.patterns):
            try:
                if pages := _read_pages(format, data, text):
                    return AtlasFile(format, tuple(pages), tuple(page.image for page in pages))
            except ValueError as error:
                images = re.findall(format.image_pattern, text) if format.image_pattern else ()
                return AtlasFile(format, (), tuple(images), str(error))
    return AtlasFile(best_ranked)


def image_name(path: str) -> str:
    """Return the file name in an image's path as an atlas file writes it, folded for comparing."""
    return folded_name(path.replace("\\", "/").rpartition("/")[2])


def _read_pages(format: AtlasFormat, data: bytes, text: str) -> list[Page]:
    from xml.parsers.expat import ExpatError  # A run with nothing to do does not pay for this import.

    refuse_merge_conflict(text)  # The readers of libGDX's text and of YAML would take the markers for names.
    try:
        pages: list[Page] = import_module(f"assetproc.{format.reader}").read_pages(data)
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text") from None
    except (SyntaxError, ExpatError, LookupError, OverflowError, RecursionError) as error:
        raise ValueError(error) from None
    return pages
