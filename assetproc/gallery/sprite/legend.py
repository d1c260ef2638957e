"""Describes a sprite's named shapes: their colours, whether they are sensors, and which frames have them."""

from collections import defaultdict
from itertools import cycle, groupby

from msgspec import Struct

from assetproc.gallery.colors import NAMED, Color
from assetproc.sidecar.sprites import Frame, Shape

_MAX_RANGES = 3  # If a shape's frames form more ranges than this, they are counted instead of listed.


class NamedShape(Struct, frozen=True):
    name: str
    color: Color
    label: str  # For example, "hit (sensor)".
    frames: str  # For example, "frames 9-10". This is empty if every frame has the shape.


def named_shapes(frames: list[Frame]) -> list[NamedShape]:
    """Return the shapes that any of the frames has, sorted by name."""
    found: dict[str, dict[int, Shape]] = defaultdict(dict)
    for index, frame in enumerate(frames):
        for name, shape in frame.shapes.items():
            if shape.polygons:
                found[name][index] = shape
    return [
        NamedShape(name, color, name + sensor_note(list(shapes.values())), _frames_text(list(shapes), len(frames)))
        for (name, shapes), color in zip(sorted(found.items()), cycle(NAMED))
    ]


def is_sensor(shape: Shape) -> bool:
    return bool(shape.physics and shape.physics.sensor)


def sensor_note(shapes: list[Shape]) -> str:
    """Return the words that follow a shape's name. `shapes` holds that shape from each frame that has it."""
    sensors = sum(map(is_sensor, shapes))
    return "" if not sensors else " (sensor)" if sensors == len(shapes) else " (sensor in some frames)"


def _frames_text(indices: list[int], count: int) -> str:
    if len(indices) == count:
        return ""
    # Consecutive indices all differ by the same amount from their positions in the list.
    runs = [[index for _, index in run] for _, run in groupby(enumerate(indices), lambda pair: pair[1] - pair[0])]
    if len(runs) > _MAX_RANGES:
        return f"{len(indices):,} of {count:,} frames"
    ranges = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"{'frames' if len(indices) > 1 else 'frame'} {', '.join(ranges)}"
