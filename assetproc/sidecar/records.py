"""The records that fill a whole file: the sidecar of each kind of asset, and the bundle."""

from typing import ClassVar

from assetproc.sidecar.base import Record
from assetproc.sidecar.maps import Map
from assetproc.sidecar.models import Model
from assetproc.sidecar.sprites import Sprite

Sidecar = Sprite | Model | Map


class Bundle(Record, frozen=True, kw_only=True, tag_field="kind", tag="bundle"):
    """Many sidecars in one file, each under its asset's path from the root."""

    kind: ClassVar[str] = "bundle"
    assetproc: int
    assets: dict[str, Sidecar]

    @property
    def sprites(self) -> dict[str, Sprite]:
        return {path: asset for path, asset in self.assets.items() if isinstance(asset, Sprite)}

    @property
    def models(self) -> dict[str, Model]:
        return {path: asset for path, asset in self.assets.items() if isinstance(asset, Model)}

    @property
    def maps(self) -> dict[str, Map]:
        return {path: asset for path, asset in self.assets.items() if isinstance(asset, Map)}
