"""The settings in the config's [check] table. Each one is a rule that `assetproc check` applies."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from assetproc.settings.value_types import (
    CountLimit,
    SizeLimit,
    Switch,
    takes,
)


class CheckSettings(Struct, frozen=True):
    max_file_kb: SizeLimit = False
    max_image_size: CountLimit = False
    power_of_two: Switch = False
    require_markers: Switch = False
    require_convex: Switch = False
    max_polygons: CountLimit = False
    max_triangles: CountLimit = False
    max_geometries: CountLimit = False
    min_extent: SizeLimit = False
    max_extent: SizeLimit = False
    name_pattern: Annotated[str | Literal[False], takes("a regular expression, or false")] = False
    require_shapes: Annotated[tuple[str, ...], takes('a list of names such as ["hurt"]')] = ()
    require_collider: Switch = False
    max_colliders: CountLimit = False
    max_collider_triangles: CountLimit = False
    max_collider_gap: Annotated[
        Annotated[float, Meta(ge=0, le=1e30)] | Literal[False], takes("a distance, 0 or more, or false for no limit")
    ] = False
    watertight: Switch = False
    max_clip_reach: SizeLimit = False

    def __post_init__(self) -> None:
        try:
            re.compile(self.name_pattern or "")
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(error) from None
