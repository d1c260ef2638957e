"""Works out why a sprite's shape is loose, and which setting to advise. A setting that may not help is tried first."""

import os
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from msgspec.structs import replace

from assetproc.diagnostics import Code
from assetproc.files.sources import Sources
from assetproc.gallery.figures import TIGHT, Advice
from assetproc.gallery.sprite.art import cutouts
from assetproc.gallery.sprite.fit import Fits, adjustments, has_frame_rules, measure_fits
from assetproc.geometry.planar.masks import solid_box
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.process import measure_alone
from assetproc.kinds.sprite.frames import Cutout, Frames, read_frames
from assetproc.kinds.sprite.grid_detection import GridGuess, guess_frames, guess_grid
from assetproc.kinds.sprite.sheet_warnings import grid_cuts_art
from assetproc.kinds.sprite.solidity import FAINT_ALPHA
from assetproc.settings.sprite import SpriteSettings, with_values
from assetproc.sidecar.sprites import Frame, Sprite

_MIN_GAIN = 0.02  # A setting must raise the fit by this much to be advised.
_FAINT_GROWTH = 1.5  # Faint pixels are blamed if they enlarge the art's box by this factor. A soft edge adds less.
_SPARSE_FIT = 0.2  # A sprite with a lower fit is usually stars, rain or sparks.
_MAX_RUNS = 3000  # A close outline takes about a millisecond for each horizontal run of solid pixels.
_SMALL_SIDE = 32  # In a smaller frame, the automatic tolerance is already about one pixel.
_AFTER_A_CUT = "The fit may then drop, because the card will show the fit of the loosest frame. To cut it:"
_OUTLINE = {"sprite.method": "outline"}
_CONCAVE = Advice("One convex polygon covers the art's dents and gaps. To follow them with several:", _OUTLINE)
_SCENERY = Advice("If nothing collides with it, as with a backdrop or sparks:", {"sidecar": False})
_FAINT = Advice(
    "Nearly invisible pixels (pink) count as solid. To ignore them, although the fit may then drop:",
    {"sprite.alpha_threshold": FAINT_ALPHA},
)


def sprite_advice(sprite: Sprite, spec: AssetSpec, image: Frames, fits: Fits, warnings: list[Code]) -> list[Advice]:
    """Return the card's advice. If the image is cut into the wrong frames, nothing else matters until that is fixed."""
    if cut := _cutting_advice(spec, image, warnings):
        return [Advice(f"{cut.text} {_AFTER_A_CUT}", cut.values)]
    settings, fit, index = spec.settings, fits.least, fits.loosest
    follows_art = not adjustments(settings) and not has_frame_rules(settings)
    # Faint pixels count as art, so a halo may not show in the fit. The warning's advice is offered in any case.
    has_halo = Code.FAINT_PIXELS in warnings and follows_art and settings.alpha_threshold < FAINT_ALPHA
    if fit is None or index is None or fit >= TIGHT:
        return [_FAINT] if has_halo else []

    candidates = list(_candidates(sprite.frames[index], settings))
    if has_halo or (fits.faint and _has_distant_faint_pixels(next(islice(cutouts(image, settings), index, None)))):
        candidates.insert(0, _FAINT)
    # The most common case needs no trial, because with the default settings an outline is tighter than a hull.
    has_defaults = follows_art and settings.tolerance == "auto" and not settings.polygon_budget
    is_sure = candidates == [_CONCAVE] and has_defaults and all(frame.method == "hull" for frame in sprite.frames)
    advice = [_CONCAVE if is_sure else _best(candidates, fit, spec, image)]
    if has_halo and _FAINT not in advice:
        advice = [_FAINT, *advice] if advice[0].values else [_FAINT]
    return [*advice, _SCENERY] if fit < _SPARSE_FIT else advice


def _best(candidates: list[Advice], fit: float, spec: AssetSpec, image: Frames) -> Advice:
    """Return the first candidate that makes the fit tight, or else the one that helps most."""
    masks = (cutout.masks.solid for cutout in cutouts(image, spec.settings))
    runs = sum(np.count_nonzero(solid[:, :1]) + np.count_nonzero(solid[:, 1:] > solid[:, :-1]) for solid in masks)
    text = "None of the settings that were tried fits better. For specks or fine lines, a loose shape may be best."
    if has_frame_rules(spec.settings):
        text = "A rule with 'frames' may be setting the loosest frame's shape. If it is, change that rule."
    best, best_fit = Advice(text), fit + _MIN_GAIN
    for advice in candidates:
        # An outline of intricate art is slow, so it is advised without a trial. A tolerance of 0 could take minutes.
        if runs > _MAX_RUNS and advice.values.get("sprite.method", spec.settings.method) == "outline":
            if advice is _FAINT or advice.values.get("sprite.tolerance") == 0:
                continue
            return best if best.values else advice
        if (tried := _trial_fit(spec, advice.values)) >= TIGHT:
            return advice
        if tried > best_fit:
            best, best_fit = advice, tried
    return best


def _trial_fit(spec: AssetSpec, values: dict[str, Any]) -> float:
    """Return the fit that the sprite would have under a rule with these values."""
    settings = with_values(spec.settings, {key.removeprefix("sprite."): value for key, value in values.items()})
    spec = replace(spec, settings=settings)
    if not isinstance(record := measure_alone(spec).record, Sprite):
        return 0
    return measure_fits(record, read_frames(Sources(spec.path), spec), settings).least or 0


def _cutting_advice(spec: AssetSpec, image: Frames, warnings: list[Code]) -> Advice | None:
    """If a warning proposes another way to cut the image into frames, return the same proposal as a rule."""
    grid, name, settings = image.layout.grid, os.path.basename(spec.path), spec.settings
    if Code.LOOKS_LIKE_SHEET in warnings:
        art = next(iter(image.pictures))
        guess, drawings = guess_frames(art.picture.image, art.masks.unmarked, name)
        if guess:
            return Advice("This looks like a sprite sheet.", _grid_values(guess, settings))
        return Advice(f"One shape covers {drawings:,} drawings. Each can be a frame.", {"sprite.grid": "islands"})
    if Code.BAD_SETTING in warnings and grid:
        art = next(iter(image.pictures))
        arguments = art.picture.image, art.masks.solid, name
        if grid_cuts_art(*arguments, grid) and (guess := guess_grid(*arguments)):
            return Advice("The grid cuts through the drawings.", _grid_values(guess, settings))
    return None


def _grid_values(guess: GridGuess, settings: SpriteSettings) -> dict[str, Any]:
    values = {"grid": guess.cell, "margin": guess.margin, "spacing": guess.spacing}
    return {f"sprite.{key}": value for key, value in values.items() if value != getattr(settings, key)}


def _has_distant_faint_pixels(cutout: Cutout) -> bool:
    solid, faint = cutout.masks.solid, cutout.masks.faint
    box, visible = solid_box(solid), None if faint is None else solid_box(solid & ~faint)
    return bool(box and visible and box[2] * box[3] >= _FAINT_GROWTH * visible[2] * visible[3])


def _candidates(frame: Frame, settings: SpriteSettings) -> Iterator[Advice]:
    """Yield the advice that might tighten the loosest frame, starting with the smallest change."""
    defaults = {f"sprite.{key}": default for key, default in adjustments(settings).items()}
    adjusted = f"The shape differs from the art because of {' and '.join(defaults)}. If you did not intend that:"
    if defaults:
        yield Advice(adjusted, defaults)
    if frame.method == "markers" or settings.method in ("box", "circle", "capsule"):
        subject = "The polygon through the marker pixels" if frame.method == "markers" else f"A {settings.method}"
        for method in ("hull", "outline"):
            yield Advice(f"{subject} fits this art badly. To follow the art:", {"sprite.method": method})
    elif settings.method != "outline":
        yield _CONCAVE
    if defaults and settings.method != "outline":
        yield Advice(adjusted, defaults | _OUTLINE)

    outline = {} if settings.method == "outline" else _OUTLINE
    if budget := settings.polygon_budget:
        for more in (2 * budget, 4 * budget, 0):
            text = f"This art needs more polygons than its budget of {budget}. To allow more:"
            yield Advice(text, outline | {"sprite.polygon_budget": more})
    if settings.tolerance != "auto" or not outline:
        for tolerance in _smaller_tolerances(frame, settings.tolerance):
            text = "The polygons follow the art only roughly. To follow it more closely, with more polygons:"
            yield Advice(text, outline | {"sprite.tolerance": tolerance})


def _smaller_tolerances(frame: Frame, current: float | str) -> list[float | str]:
    if isinstance(current, str):
        return [1, 0] if max(frame.size) > _SMALL_SIDE else [0]
    return ["auto", 1, 0] if current > 1 else [0] if current else []
