"""The kinds of asset. Each has a package here, with the code that measures it, checks it and reports on it."""

from assetproc.kinds import map, model, sprite
from assetproc.kinds.kind import Kind

KINDS = {kind.name: kind for kind in (sprite.KIND, model.KIND, map.KIND)}

_BY_EXTENSION = {extension: kind for kind in KINDS.values() for extension in kind.extensions | kind.generic_extensions}


def kind_of(name: str) -> Kind | None:
    """Return the kind of asset that a file with this extension can be."""
    _, dot, extension = name.rpartition(".")
    return _BY_EXTENSION.get(extension.lower()) if dot else None
