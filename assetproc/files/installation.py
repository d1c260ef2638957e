"""Identifies the installed assetproc and its libraries, so that the cache is dropped when any of them changes."""

import hashlib
import os
import sys
from collections.abc import Iterator
from functools import cache
from glob import glob

import assetproc

# These are the libraries whose version can change a sidecar, as their installed folders are named.
_LIBRARIES = ("dracopy-", "meshopt-", "numpy-", "pillow-", "pyyaml-", "scipy-", "shapely-", "trimesh-", "ufbx-")


@cache
def installation_digest() -> bytes:
    """Hash assetproc's source and its libraries' versions. An install from git changes without a new version number."""
    # The names of the folders hold the versions. importlib.metadata would add a fifth to a run with nothing to do.
    installed = sorted(name.lower() for folder in sys.path for name in glob("*-info", root_dir=folder))
    versions = [name for name in installed if name.startswith(_LIBRARIES)]
    # The file system's encoding decides how an asset's name is written in its sidecar.
    hasher = hashlib.sha256(repr([assetproc.__version__, sys.getfilesystemencoding(), versions]).encode())
    for part in _own_source():
        hasher.update(part)
    return hasher.digest()[:16]


def _own_source() -> Iterator[bytes]:
    """Yield the hashes that an installed wheel lists for its files or, in a checkout, the files themselves."""
    package = assetproc.__path__[0]
    try:
        with open(f"{package}-{assetproc.__version__}.dist-info/RECORD", "rb") as record:
            yield from sorted(line for line in record if line.startswith(b"assetproc/") and b".py," in line)
    except OSError:
        for path in sorted(_python_files(package)):
            with open(path, "rb", buffering=0) as file:
                yield file.readall()


def _python_files(folder: str) -> Iterator[str]:
    """Yield the .py files below the folder. This is several times quicker than a recursive glob."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".py") and not entry.name.startswith("."):
                yield entry.path
            elif entry.name != "__pycache__" and entry.is_dir():
                yield from _python_files(entry.path)
