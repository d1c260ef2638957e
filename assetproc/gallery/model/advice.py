"""Works out why a model's shapes are loose, and which settings to advise. One that may not help is tried first."""

from collections.abc import Callable, Iterator
from typing import Any

from msgspec.structs import replace

from assetproc.diagnostics import AssetError
from assetproc.gallery.figures import TIGHT, Advice
from assetproc.gallery.model.layers import volume_kinds
from assetproc.gallery.model.rating import Rater, Rating
from assetproc.kinds.model.colliders.choice import add_colliders
from assetproc.kinds.model.colliders.nodes import mesh_nodes
from assetproc.kinds.model.scene import Scene
from assetproc.kinds.model.volumes import add_volumes
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.models import HullCollider, Model
from assetproc.sidecar.volumes import VOLUMES, Volume

_STATIC = {"model.collider": "static"}  # This always helps, because its last resort is the mesh itself.
_LIMITS = {"max_parts": 256, "max_hull_vertices": 4096}  # These are the highest values that the settings accept.
_WORTHWHILE = 0.8  # A setting that does not make the fit tight is advised only if it shrinks the gap to this share.
# A trial on a larger model than this would take too long.
_MAX_TRIANGLES = 20_000
_MAX_GEOMETRIES = 64


def model_advice(model: Model, scene: Scene, settings: ModelSettings, rater: Rater, now: Rating) -> Iterator[Advice]:
    """Yield the advice for a loose model. We cannot know whether it moves, so there may be advice for both cases."""
    is_small = model.triangles <= _MAX_TRIANGLES and len(model.geometries) <= _MAX_GEOMETRIES

    def trial(**values: Any) -> Rating:
        tried = replace(settings, **values)
        try:
            if "volumes" in values:
                return rater.rate(add_volumes(model, scene.meshes, tried)[0]) or now
            return rater.rate(add_colliders(model, scene, tried)[0]) or now
        except AssetError:
            return now

    if not any(node.role.is_art for node in mesh_nodes(scene)):
        yield Advice("Every node's name marks it as invisible, so no collider can be fitted. Rename the visible nodes.")
        return
    kind = volume_kinds(model)[0]
    tighter: tuple[Volume, ...] = ("obb", "hull")
    for volume in tighter if is_small and not model.colliders else ():
        if (kind == "box" or VOLUMES.index(volume) < VOLUMES.index(kind)) and trial(volumes=(volume,)).fit >= TIGHT:
            text = f"Much of its {kind} is empty. A {'rotated box' if volume == 'obb' else 'convex hull'} fits well:"
            yield Advice(text, {"model.volumes": [*settings.volumes, volume]})
            return
    if settings.collider == "static":
        return

    cause, candidates = _for_a_moving_body(model, settings, kind)
    if values := _best(candidates, trial, now) if is_small else next(iter(candidates), None):
        yield Advice(f"{cause} If physics moves it:", {f"model.{key}": value for key, value in values.items()})
        cause = ""
    elif candidates:
        tried = " and ".join(f"{key} = {value!r}" for key, value in candidates[-1].items())
        cause += f" A trial with {tried} barely narrowed the gap."
    yield Advice(f"{cause} If it never moves:".lstrip(), _STATIC)


def _best(candidates: list[dict[str, Any]], trial: Callable[..., Rating], now: Rating) -> dict[str, Any] | None:
    """Return the first settings that make the fit tight, or else the ones that help most, if any help enough."""
    best, best_gap = None, now.gap
    for values in candidates:
        if (rating := trial(**values)).fit >= TIGHT:
            return values
        if rating.gap <= _WORTHWHILE * best_gap:
            best, best_gap = values, rating.gap
    return best


def _for_a_moving_body(model: Model, settings: ModelSettings, kind: str) -> tuple[str, list[dict[str, Any]]]:
    """Return the cause of the gap, and the settings that might give tighter convex colliders."""
    if not model.colliders or settings.collider not in ("dynamic", "parts"):
        return f"Much of its {settings.collider if model.colliders else kind} is empty.", [{"collider": "dynamic"}]
    # A higher limit may help even if the model has fewer colliders than the limit, since spare ones are merged away.
    # Doubling max_parts comes first, because that is what the loose-fit warning advises.
    keys = ["max_parts"]
    hulls = [collider for collider in model.colliders if isinstance(collider, HullCollider)]
    if any(len(hull.vertices) >= settings.max_hull_vertices for hull in hulls):
        keys.append("max_hull_vertices")
    candidates = [{key: min(factor * getattr(settings, key), _LIMITS[key]) for key in keys} for factor in (2, 4)]
    return "Its convex colliders fit loosely.", [each for each in candidates if replace(settings, **each) != settings]
