"""Readers that turn a model file into a Graph of nodes, meshes, skins and animation clips.

To add a format, write a module in readers/ with a `read(sources, settings)` function, like stl.py, and add a line to
READERS. A run with nothing to do imports this file, so it must not import numpy or any reader.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from assetproc.files.sources import Sources
    from assetproc.formats.meshes.graph import Graph
    from assetproc.settings.model import ModelSettings

# Maps each file extension to the module in readers/ that reads it.
READERS = {
    "glb": "gltf.nodes",
    "gltf": "gltf.nodes",
    "fbx": "fbx.nodes",
    "x": "directx.frames",
    "dae": "collada.nodes",
    "obj": "obj",
    "stl": "stl",
    "ply": "ply",
}
MESH_EXTENSIONS = frozenset(READERS)


def read_graph(sources: "Sources", settings: "ModelSettings") -> "Graph":
    """Read a model with the reader for its file extension."""
    module = READERS[sources.name.rpartition(".")[2].lower()]
    graph: Graph = import_module(f"{__name__}.readers.{module}").read(sources, settings)
    return graph
