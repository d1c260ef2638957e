"""Writes every sidecar into one file, for a game that would rather make one request than a thousand."""

import re

from assetproc.engines.exporting.target import AllAssets, FileForAll, Gathered
from assetproc.sidecar.base import FORMAT_VERSION
from assetproc.sidecar.codec import SidecarError, decode, encode
from assetproc.sidecar.records import Bundle, Sidecar


def render(assets: AllAssets[Sidecar]) -> Gathered:
    kept = {path: record for path, record in _assets_in(assets.previous).items() if assets.is_kept(path)}
    records = dict(sorted((kept | assets.records).items()))
    return Gathered(encode(Bundle(assetproc=FORMAT_VERSION, assets=records), assets.format), {})


def _assets_in(data: bytes) -> dict[str, Sidecar]:
    try:
        bundle = decode(data)
    except SidecarError:
        return {}
    return bundle.assets if isinstance(bundle, Bundle) else {}


TARGETS = {
    "bundle": FileForAll(
        names={"json": "bounds.bundle.json", "msgpack": "bounds.bundle.msgpack"},
        mark=re.compile(rb'"assetproc":\s*\d+,\s*"kind":\s*"bundle"|\xa9assetproc.\xa4kind\xa6bundle', re.DOTALL),
        render=render,
        assets_in=_assets_in,
    )
}
