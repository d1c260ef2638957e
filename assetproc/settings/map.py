"""The settings in the config's [map] table."""

from typing import Annotated

from msgspec import Struct

from assetproc.settings.value_types import Switch, takes


class MapSettings(Struct, frozen=True):
    layers: Annotated[tuple[str, ...], takes('a list of globs on the names of layers, such as ["Ground*"]')] = ("*",)
    authored: Switch = True
