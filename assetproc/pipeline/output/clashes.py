"""Keeps the log, the depfile and the report from being written over a file that the build depends on."""

import os

from assetproc.engines import ATLAS_EXTENSIONS
from assetproc.project.assets import Asset, FilesRead
from assetproc.project.config.file import CONFIG_NAME
from assetproc.project.file_names import asset_kind, source_of


def is_used_by_build(path: str, assets: list[Asset], config: str | None, files_read: FilesRead) -> bool:
    """Return whether the file is an input or a sidecar of the build, or would be one in the next run."""
    name = os.path.basename(real := os.path.realpath(path))
    if asset_kind(name) or source_of(name) or name.lower() == CONFIG_NAME:
        return True
    stem, extension = os.path.splitext(real.lower())
    if extension in ATLAS_EXTENSIONS:  # The file would be taken for the atlas file of an image that has its stem.
        images = (asset.path for asset in assets if asset.name.lower().startswith(os.path.basename(stem)))
        if any(os.path.splitext(os.path.realpath(image).lower())[0] == stem for image in images):
            return True
    if not os.path.exists(real):
        return False
    inputs = [config or "", *(file for asset in assets for file in asset.inputs(files_read))]
    alike = (file for file in inputs if os.path.basename(file).lower() == name.lower())
    return any(os.path.exists(file) and os.path.samefile(file, real) for file in alike)
