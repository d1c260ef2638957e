"""One reader for each format: a module whose `read(sources, settings)` returns the file's Graph."""

from importlib import import_module
from typing import TYPE_CHECKING

from assetproc.files.sources import Sources
from assetproc.settings.model import ModelSettings

if TYPE_CHECKING:
    from assetproc.formats.meshes.graph import Graph

READERS = {
    "glb": "gltf",
    "gltf": "gltf",
    "fbx": "fbx",
    "x": "directx",
    "dae": "collada",
    "obj": "obj",
    "stl": "stl",
    "ply": "ply",
}
MESH_EXTENSIONS = frozenset(READERS)


def read_graph(sources: Sources, settings: ModelSettings) -> "Graph":
    module = READERS[sources.name.rpartition(".")[2].lower()]
    graph: Graph = import_module(f"{__name__}.readers.{module}").read(sources, settings)
    return graph
