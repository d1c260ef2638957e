"""Chooses the physics layer of a TileSet for each shape, and adds the layers that are missing."""

import math
import re

from msgspec.structs import asdict

from assetproc.engines.exporting.text import number
from assetproc.engines.godot.edit.file import TextFile
from assetproc.engines.godot.export.shapes_2d import FILTER_PROPERTIES, MATERIAL_PROPERTIES
from assetproc.engines.godot.reading.project import GodotProject, Value
from assetproc.engines.godot.text import Section, numbers
from assetproc.sidecar.base import Physics

_Layer = dict[str, float]  # This has a value for each physics key that a layer can hold.

_GODOTS_DEFAULTS: _Layer = {"category": 1, "collides_with": 1, "friction": 1, "restitution": 0}


def layer_count(tile_set: Section) -> int:
    found = (re.match(r"physics_layer_(\d{1,3})/", name) for name in tile_set.properties)
    return max((int(each[1]) + 1 for each in found if each), default=0)


class PhysicsLayers:
    """The layers of the TileSet in one section of a file. An existing layer is never changed."""

    def __init__(self, file: TextFile, section: int, project: GodotProject, path: str) -> None:
        self._file, self._section = file, section
        properties = file.sections[section].properties
        self._layers: list[_Layer] = []
        for index in range(layer_count(file.sections[section])):
            texts = {key: properties.get(f"physics_layer_{index}/{name}") for key, name in FILTER_PROPERTIES.items()}
            for material in project.named(Value(properties.get(f"physics_layer_{index}/physics_material", ""), path)):
                texts |= {key: material.text(name) for key, name in MATERIAL_PROPERTIES.items()}
            self._layers.append(_GODOTS_DEFAULTS | {key: _number(text) for key, text in texts.items() if text})

    def index_for(self, physics: Physics) -> int:
        """Return the first layer that has all the keys that are set. A new layer takes the others from the first."""
        stated = {key: value for key, value in asdict(physics).items() if key in _GODOTS_DEFAULTS and value is not None}
        for index, layer in enumerate(self._layers):
            if all(_is_same(key, layer[key], value) for key, value in stated.items()):
                return index
        self._add((self._layers[0] if self._layers else _GODOTS_DEFAULTS) | stated)
        return len(self._layers) - 1

    def _add(self, layer: _Layer) -> None:
        def changed(names: dict[str, str]) -> dict[str, str]:
            return {name: number(layer[key]) for key, name in names.items() if layer[key] != _GODOTS_DEFAULTS[key]}

        # A layer exists only once one of its properties is set.
        properties = {"collision_layer": "1"} | changed(FILTER_PROPERTIES)
        if material := changed(MATERIAL_PROPERTIES):
            properties["physics_material"] = self._file.add_resource(self._section, "PhysicsMaterial", material)
        # Godot drops a source's polygons unless their layer has been read before the source is added.
        first_source = next(
            name for name in self._file.sections[self._section].properties if name.startswith("sources/")
        )
        named = {f"physics_layer_{len(self._layers)}/{name}": value for name, value in properties.items()}
        self._file.add_before(self._section, first_source, named)
        self._layers.append(layer)


def _number(text: str) -> float:
    """Read a number, which for a mask of 32 bits is larger than `numbers` allows."""
    return int(text) if text.isdecimal() else numbers(text, 1)[0]


def _is_same(key: str, saved: float, wanted: float) -> bool:
    """Compare masks exactly, and other values to the six digits that Godot may have rounded them to."""
    return saved == wanted if key in FILTER_PROPERTIES else math.isclose(saved, wanted, rel_tol=1e-5)
