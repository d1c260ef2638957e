"""Describes one format of atlas file: its extensions, its reader, and the patterns that recognise its text."""

from typing import NamedTuple

# Many games keep JSON or XML of their own beside their art, so a file is parsed only if it matches a format's
# patterns. The patterns search the raw text, so that they also recognise a file that is too damaged to parse.


class AtlasFormat(NamedTuple):
    # This names a module below assetproc. Its read_pages(data) returns no pages for a file that turns out to be
    # something else, and raises ValueError for a damaged one.
    reader: str
    extensions: tuple[str, ...]
    rank: int  # Where several files describe one image, the one with the lowest rank is used.
    patterns: tuple[str, ...]  # A file of this format matches every one of these.
    image_pattern: str | None = None  # This finds the paths of the images in a damaged file.
    is_tileset: bool = False  # A tileset states only a grid, which would fit any image.
    # Each file is named after its image's whole name, as hero.png.meta is, so it need not be read to find the image.
    is_companion: bool = False


JSON_IMAGE = r'"image"\s*:\s*"([^"\n]*)"'


def any_of(*patterns: str) -> str:
    return "|".join(patterns)


def nowhere(pattern: str) -> str:
    """Return a pattern that matches a text in which the given pattern does not occur."""
    return rf"\A(?!(?s:.*)(?:{pattern}))"


def xml_root(element: str) -> str:
    """Return a pattern for XML whose first element has that name, after any comments or merge-conflict markers."""
    return rf"\A(?:[^<]++|<!--(?s:.*?)(?:-->|\Z)|<(?![A-Za-z]))*+<{element}\b"
