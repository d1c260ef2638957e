"""The engines and editors that assetproc works with.

Each has a package here, with the code that reads its projects, exports to it, and edits its files.
"""

import os
import re

from assetproc.engines import bundle, gltf, godot, ldtk, phaser, tiled, unity, xna
from assetproc.engines.engine import Engine, ProjectFile
from assetproc.files.sources import folded_name
from assetproc.formats.atlases import PACKER_FORMATS
from assetproc.formats.atlases.atlas_format import AtlasFormat

ENGINES = tuple(package.ENGINE for package in (bundle, phaser, ldtk, tiled, godot, unity, xna, gltf))

EXPORTS = {export.name: (engine, export) for engine in ENGINES for export in engine.exports}
MAP_EXTENSIONS = frozenset(f.extension[1:] for engine in ENGINES for f in engine.project_files if f.map_pattern == "")
ATLAS_FORMATS = (*(format for engine in ENGINES for format in engine.atlas_formats), *PACKER_FORMATS)
ATLAS_EXTENSIONS = tuple(dict.fromkeys(extension for format in ATLAS_FORMATS for extension in format.extensions))


def project_file_type(name: str, text: str) -> tuple[Engine, ProjectFile] | None:
    """Return the engine that a file belongs to, and the file's type, going by its extension and its text."""
    extension = os.path.splitext(name)[1].lower()
    candidates = ((engine, file) for engine in ENGINES for file in engine.project_files if file.extension == extension)
    return next((each for each in candidates if each[1].pattern is None or re.search(each[1].pattern, text)), None)


def atlas_formats_of(name: str) -> tuple[AtlasFormat, ...]:
    """Return the atlas formats that a file could have, going by its extension."""
    return tuple(format for format in ATLAS_FORMATS if name.lower().endswith(format.extensions))


def atlas_stem(name: str) -> str:
    """Return an atlas file's name without its extension, folded for comparing. For hero.png.meta that is hero.png."""
    extension = next((each for each in ATLAS_EXTENSIONS if name.lower().endswith(each)), None)
    return folded_name(name[: -len(extension)] if extension else name.rpartition(".")[0])
