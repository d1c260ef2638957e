"""Opens a map, and the files that it names, with the reader of the editor that saved it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase

from assetproc.diagnostics import AssetError, Code
from assetproc.engines import project_file_type
from assetproc.engines.engine import MAX_PROJECT_FILE_BYTES
from assetproc.engines.levels import SourceLevel
from assetproc.engines.references import Size
from assetproc.files.paths import spelling_on_disk
from assetproc.files.sources import Sources, folded_name, portable_name
from assetproc.files.text import decode_text, refuse_merge_conflict
from assetproc.formats.images.image import open_image


class MapFolder:
    """The files that a map names. Each is read through the map's Sources, so that it is a dependency of the map."""

    def __init__(self, sources: Sources) -> None:
        self._sources, self._folder = sources, os.path.dirname(sources.path)
        self._sizes: dict[str, Size | None] = {}

    def read(self, path: str) -> bytes | None:
        try:
            return self._sources.read_beside(self._on_disk(path))
        except AssetError:
            if os.path.exists(os.path.join(self._folder, self._on_disk(path))):
                raise
            return None

    def image_size(self, path: str) -> Size | None:
        if path not in self._sizes:
            data = self.read(path)
            with naming_image_in_errors(path):
                self._sizes[path] = None if data is None else open_image(data, os.path.basename(path)).size
        return self._sizes[path]

    def sources_of(self, path: str) -> Sources:
        return self._sources.of_dependency(self._on_disk(path))

    def _on_disk(self, path: str) -> str:
        return spelling_on_disk(self._folder, path)


@contextmanager
def naming_image_in_errors(path: str) -> Iterator[None]:
    """Add the image's path to any error, since the error is reported for the map."""
    try:
        yield
    except AssetError as error:
        raise AssetError(error.code, f"in its tileset's image '{portable_name(path)}': {error}") from None


@contextmanager
def open_levels(
    sources: Sources, files: MapFolder, is_wanted: Callable[[str], bool]
) -> Iterator[Iterator[SourceLevel]]:
    """Open the map's levels. They are read lazily, so any damage found inside the `with` block becomes an error."""
    data = sources.read(MAX_PROJECT_FILE_BYTES)
    if len(data) >= MAX_PROJECT_FILE_BYTES:
        remedy = "compress its layers, or save its levels as separate files"
        raise AssetError(Code.TOO_LARGE, f"the file is {MAX_PROJECT_FILE_BYTES >> 20} MiB or more; {remedy}")
    text = decode_text(data)
    found = project_file_type(sources.name, text)
    if found is None:
        raise AssetError(Code.UNREADABLE, "the file is not a Tiled map or an LDtk project; exclude it")
    engine = found[0]
    try:
        refuse_merge_conflict(text)
        del text
        yield engine.module("maps").read_levels(data, files, is_wanted)
    except (ValueError, SyntaxError, LookupError, RecursionError) as error:  # XML's ParseError is a SyntaxError.
        cause = "it is not UTF-8 text" if isinstance(error, UnicodeError) else portable_name(str(error))
        message = f"the file is damaged ({cause}); fix it, or save it again in {engine.title}"
        raise AssetError(Code.UNREADABLE, message) from None


def is_chosen(name: str, globs: tuple[str, ...]) -> bool:
    """Return whether the globs choose a layer, in any letter case. The last match decides, and ! excludes."""
    for glob in reversed(globs):
        pattern = folded_name(glob.removeprefix("!"))
        if folded_name(name) == pattern or fnmatchcase(folded_name(name), pattern):
            return not glob.startswith("!")
    return bool(globs) and all(glob.startswith("!") for glob in globs)
