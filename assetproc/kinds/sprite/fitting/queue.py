"""Collects the shapes to fit, because fitting and verifying many at once is much quicker than one at a time."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from assetproc.diagnostics import AssetError
from assetproc.kinds.sprite.fitting.methods import ShapeRequest, fit_shapes
from assetproc.kinds.sprite.fitting.verify import Fitted, verify_shapes

# A queue is emptied once it holds this much. That bounds its memory, and keeps the arrays in the processor's caches.
_MAX_SHAPES = 128
_MAX_PIXELS = 1 << 20


class QueuedShape(NamedTuple):
    request: ShapeRequest
    frame: int
    name: str | None
    deliver: Callable[[Fitted], None]  # This is called with the shape once it has been verified.


class ShapeQueue:
    """The shapes of one job that have not been fitted yet."""

    def __init__(self) -> None:
        self.waiting: list[QueuedShape] = []
        self.pixels = 0

    def add(self, shape: QueuedShape) -> None:
        request = shape.request
        self.waiting.append(shape)
        self.pixels += request.region.solid.size + (0 if request.tile is None else request.tile.size)
        # An outline can take long, so it is not left for a step that the worker shares between several assets.
        if len(self.waiting) >= _MAX_SHAPES or self.pixels >= _MAX_PIXELS or request.settings.method == "outline":
            fit_queued([self])


def fit_queued(queues: Sequence[ShapeQueue]) -> None:
    """Fit, verify and deliver all the shapes in the queues. If this raises an error, the queues are unchanged."""
    waiting = [shape for queue in queues for shape in queue.waiting]
    fitted = fit_shapes([shape.request for shape in waiting])
    try:
        verify_shapes(fitted)
    except AssetError:
        _blame_first_wrong_shape(waiting, fitted)
        raise
    for shape, result in zip(waiting, fitted, strict=True):
        shape.deliver(result)
    for queue in queues:
        queue.waiting, queue.pixels = [], 0


def in_frame(error: AssetError, frame: int, name: str | None) -> AssetError:
    """Return the error with a message that says which shape it is about."""
    where = f"frame {frame}" if name is None else f"the shape '{name}' of frame {frame}"
    return AssetError(error.code, f"in {where}, {error}")


def _blame_first_wrong_shape(waiting: list[QueuedShape], fitted: list[Fitted]) -> None:
    for shape, result in zip(waiting, fitted, strict=True):
        try:
            verify_shapes([result])
        except AssetError as error:
            raise in_frame(error, shape.frame, shape.name) from None
