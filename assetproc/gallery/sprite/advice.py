"""Why a sprite's shape is loose, and the setting to try. One that may not help is tried first, if that is quick."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from assetproc.diagnostics import Code
from assetproc.gallery.figures import TIGHT, Advice
from assetproc.gallery.sprite.cutouts import cutouts
from assetproc.gallery.sprite.fit import Fits, departures, has_rules_for_frames
from assetproc.geometry.arrays import Mask
from assetproc.geometry.planar.masks import solid_box
from assetproc.kinds.sprite.frames import Cutout, Frames
from assetproc.kinds.sprite.grid_detection import GridGuess, guess_frames, guess_grid
from assetproc.kinds.sprite.sheet_warnings import grid_cuts_art
from assetproc.kinds.sprite.solidity import FAINT_ALPHA
from assetproc.settings.sprite import SpriteSettings
from assetproc.sidecar.sprites import Frame, Sprite

Trial = Callable[[dict[str, Any]], float]  # the fit that these values of a rule would give

_LEAST_GAIN = 0.02
_FAINT_GROWTH = 1.5  # of the box's area; a soft edge adds less
_SPARSE = 0.2  # a lesser fit is mostly that of stars, rain or sparks
_MAX_RUNS = 3000  # of solid pixels in a row, for a trial; a close outline takes about a millisecond for each
_SMALL_SIDE = 32  # in a smaller frame the automatic tolerance is about a pixel already
_OUTLINE = {"sprite.method": "outline"}
_CONCAVE = Advice("One convex polygon spans the art's dents and gaps. To follow them with several:", _OUTLINE)
_SCENERY = Advice("If nothing collides with it, as with a backdrop or sparks:", {"sidecar": False})
_FAINT = Advice(
    "Pixels too faint to see (pink) count as solid. To leave them out:", {"sprite.alpha_threshold": FAINT_ALPHA}
)


def sprite_advice(
    sprite: Sprite, image: Frames, name: str, fits: Fits, settings: SpriteSettings, warnings: list[Code], trial: Trial
) -> list[Advice]:
    """`name` is the file's. A wrong cut comes first, since it hides every other cause."""
    if cut := _cut(image, name, settings, warnings):
        return [cut]
    advice = _tighter(sprite, image, fits, settings, warnings, trial)
    return [*advice, _SCENERY] if fits.least is not None and fits.least < _SPARSE else advice


def _tighter(
    sprite: Sprite, image: Frames, fits: Fits, settings: SpriteSettings, warnings: list[Code], trial: Trial
) -> list[Advice]:
    fit, index = fits.least, fits.loosest
    is_plain = not departures(settings) and not has_rules_for_frames(settings)
    has_halo = Code.FAINT_PIXELS in warnings and is_plain and settings.alpha_threshold < FAINT_ALPHA
    if fit is None or index is None or fit >= TIGHT:
        return [_FAINT] if has_halo else []  # faint pixels count as art, so the fit does not show them

    causes = list(_causes(sprite.frames[index], settings))
    if has_halo or (fits.faint and _reaches_for_faint_pixels(next(islice(cutouts(image, settings), index, None)))):
        causes.insert(0, _FAINT)
    # The commonest case needs no trial: an outline is cut wherever that sheds a little air.
    has_defaults = settings.tolerance == "auto" and not settings.polygon_budget
    if causes == [_CONCAVE] and is_plain and has_defaults and all(f.method == "hull" for f in sprite.frames):
        return causes
    is_intricate = sum(_count_runs(cutout.masks.solid) for cutout in cutouts(image, settings)) > _MAX_RUNS
    return [_best(causes, fit, settings, trial, is_intricate)]


def _best(causes: list[Advice], fit: float, settings: SpriteSettings, trial: Trial, is_intricate: bool) -> Advice:
    """The first that makes the fit tight, or else the one that helps most.

    An outline of intricate art is slow, so it is advised untried, and never at the tolerance that would take minutes.
    """
    best, best_fit = Advice(_last_word(settings)), fit + _LEAST_GAIN
    for advice in causes:
        if is_intricate and advice.values.get("sprite.method", settings.method) == "outline":
            if advice is _FAINT or advice.values.get("sprite.tolerance") == 0:
                continue
            return best if best.values else advice
        if (tried := trial(advice.values)) >= TIGHT:
            return advice
        if tried > best_fit:
            best, best_fit = advice, tried
    return best


def _cut(image: Frames, name: str, settings: SpriteSettings, warnings: list[Code]) -> Advice | None:
    """The frames that a warning has proposed."""
    grid = image.layout.grid
    if Code.LOOKS_LIKE_SHEET in warnings:
        art = next(iter(image.pictures))
        guess, drawings = guess_frames(art.picture.image, art.masks.unmarked, name)
        if guess:
            return Advice("This looks like a sheet, but has one shape. To cut it:", _grid_values(guess, settings))
        return Advice(f"One shape holds {drawings:,} drawings. To give each its own:", {"sprite.grid": "islands"})
    if Code.BAD_SETTING in warnings and grid:
        art = next(iter(image.pictures))
        seen = art.picture.image, art.masks.solid, name
        if grid_cuts_art(*seen, grid) and (guess := guess_grid(*seen)):
            return Advice("The cells cut through the drawings. To cut between them:", _grid_values(guess, settings))
    return None


def _grid_values(guess: GridGuess, settings: SpriteSettings) -> dict[str, Any]:
    values = {"grid": guess.cell, "margin": guess.margin, "spacing": guess.spacing}
    return {f"sprite.{key}": value for key, value in values.items() if value != getattr(settings, key)}


def _reaches_for_faint_pixels(cutout: Cutout) -> bool:
    solid, faint = cutout.masks.solid, cutout.masks.faint
    box, seen = solid_box(solid), None if faint is None else solid_box(solid & ~faint)
    return bool(box and seen and box[2] * box[3] >= _FAINT_GROWTH * seen[2] * seen[3])


def _count_runs(solid: Mask) -> int:
    return int(np.count_nonzero(solid[:, :1]) + np.count_nonzero(solid[:, 1:] > solid[:, :-1]))


def _causes(frame: Frame, settings: SpriteSettings) -> Iterator[Advice]:
    """What may be to blame for the loosest frame, the mildest cure first."""
    undone = {f"sprite.{key}": default for key, default in departures(settings).items()}
    departed = f"The shape departs from the art by {' and '.join(undone)}. If that is not meant:"
    if undone:
        yield Advice(departed, undone)
    if frame.method == "markers" or settings.method in ("box", "circle", "capsule"):
        subject = "The ring of markers" if frame.method == "markers" else f"A {settings.method}"
        for method in ("hull", "outline"):
            yield Advice(f"{subject} is far from the art's shape. To follow the art:", {"sprite.method": method})
    elif settings.method != "outline":
        yield _CONCAVE
    if undone and settings.method != "outline":
        yield Advice(departed, undone | _OUTLINE)

    outline = {} if settings.method == "outline" else _OUTLINE
    if budget := settings.polygon_budget:
        for more in (2 * budget, 4 * budget, 0):
            text = f"A budget of {budget} is too few polygons for this art. To allow more:"
            yield Advice(text, outline | {"sprite.polygon_budget": more})
    if settings.tolerance != "auto" or not outline:
        for tolerance in _closer_tolerances(frame, settings.tolerance):
            text = "The polygons stand off the art. To follow it more closely, with more of them:"
            yield Advice(text, outline | {"sprite.tolerance": tolerance})


def _closer_tolerances(frame: Frame, now: float | str) -> list[float | str]:
    if isinstance(now, str):
        return [1, 0] if max(frame.size) > _SMALL_SIDE else [0]
    return ["auto", 1, 0] if now > 1 else [0] if now else []


def _last_word(settings: SpriteSettings) -> str:
    if has_rules_for_frames(settings):
        return "A rule with 'frames' may set the loosest frame's shape. If so, change that rule."
    return "No setting that was tried fits it better. If the art is specks or fine lines, a loose shape may serve best."
