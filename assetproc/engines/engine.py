"""What the rest of assetproc needs to know about an engine or an editor."""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from assetproc.formats.atlases.atlas_format import AtlasFormat

# The parent process parses project files, and there a lack of memory would end the whole run.
MAX_PROJECT_FILE_BYTES = 2**26


class ProjectFile(NamedTuple):
    """A type of file in which an engine's project says how it uses its assets."""

    extension: str
    pattern: str | None = None  # If other programs use the extension too, the engine's files match this pattern.
    # Most files of this type say nothing about any asset, so damage is reported only in one that names an asset.
    is_common: bool = False
    is_only_a_marker: bool = False  # Only the file's place matters, so it cannot be damaged.
    map_pattern: str | None = None  # A file that matches this is a map even if it is damaged. "" stands for every file.


class Export(NamedTuple):
    """One target of `assetproc export`. The engine's `export` module has it in TARGETS, under this name."""

    name: str
    summary: str  # This is shown by --help.
    kinds: tuple[str, ...]  # These are the kinds of asset that it can hold.
    is_one_file: bool = False  # It writes one file for all the assets, and not files for each.
    can_update: bool = False  # The engine's `edit` module can write shapes into the user's own tilesets.
    # --update takes a whole game: it edits every tileset that uses an image, and passes over all other assets.
    updates_whole_project: bool = False
    # The target needs these settings for FBX files. They win over the project's, and the config wins over them.
    fbx_defaults: tuple[tuple[str, str], ...] = ()


FBX_IN_METRES_WITH_Y_UP = (("model.fbx_units", "m"), ("model.fbx_up", "y"))


class Engine(NamedTuple):
    """An engine's entry in the table. It is read at every start, so it only names the modules that do the work.

    An engine that has project files has a module `scan`, with these three names:
    - `summarize(data, extension)` returns what matters in one file. It raises ValueError if the file is damaged.
    - `Summary` is the type that it returns, which the cache must be able to store.
    - `references(path, summaries)` yields the References that one file makes. `summaries` has the summaries of all of
      the engine's files by their absolute paths, after `link(summaries)` if the module has such a function.

    An engine that has maps also has the module `maps` that engines/levels.py describes, and these two in `scan`:
    - `is_map(path, summary)` tells whether a file is a map that should be built, and not a tileset or a backup.
    - `tileset_images(path, summaries)` returns the absolute paths of the images whose tiles a map may use.
    """

    name: str  # This is also the name of its package.
    title: str
    project_files: tuple[ProjectFile, ...] = ()
    atlas_formats: tuple[AtlasFormat, ...] = ()
    exports: tuple[Export, ...] = ()

    def module(self, name: str) -> ModuleType:
        return import_module(f"assetproc.engines.{self.name}.{name}")
