"""Maps: the tiles of each layer of a level are merged into a few seamless shapes."""

from msgspec import Struct

from assetproc.engines import MAP_EXTENSIONS
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.kind import Kind, Referrers
from assetproc.settings import Settings
from assetproc.settings.map import MapSettings
from assetproc.settings.sprite import SpriteSettings


class MapJobSettings(Struct, frozen=True):
    map: MapSettings
    sprite: SpriteSettings  # These give the scale, and fit the tiles of an image that lies outside the project.


def _specify(prefix: str, name: str, settings: Settings, index: Referrers) -> AssetSpec:
    return AssetSpec(prefix + name, MapJobSettings(settings.map, settings.sprite))


def _tileset_images(prefix: str, name: str, settings: Settings, index: Referrers) -> list[str]:
    return index.maps_in(prefix).get(name) or []


KIND = Kind("map", MAP_EXTENSIONS, _specify, dependencies=_tileset_images, generic_extensions=frozenset({"json"}))
