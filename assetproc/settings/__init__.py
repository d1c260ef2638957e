"""The settings that may differ for each asset, with their types, their defaults and the values that they take.

docs/settings.md says what each one means, and a test holds its tables to these definitions.
The cache compares settings by their repr, so write the default of a float as a float: 1.0, not 1.
"""

from typing import Annotated

from msgspec import Struct

from assetproc.diagnostics import Code
from assetproc.settings.check import CheckSettings
from assetproc.settings.map import MapSettings
from assetproc.settings.model import ModelSettings
from assetproc.settings.sprite import SpriteSettings
from assetproc.settings.value_types import Flag, Switch, takes


class Settings(Struct, frozen=True):
    log: Flag = None
    sidecar: Switch = True
    ignore: Annotated[tuple[Code, ...], takes('a list of codes such as ["empty"]')] = ()
    sprite: SpriteSettings = SpriteSettings()
    model: ModelSettings = ModelSettings()
    map: MapSettings = MapSettings()
    check: CheckSettings = CheckSettings()
