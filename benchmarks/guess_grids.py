"""Measures how well grids are guessed from images alone.

    python benchmarks/guess_grids.py FOLDER [--refit]

FOLDER holds a folder for each game, and an expected.json that maps each image's path to its answer:
{"kind": "sheet" or "tileset", "cell": [w, h], "margin": 0, "spacing": 0}, or {"kind": "single"}.
Sizes are removed from the file names. --refit also prints the weights that fit these games best.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from scipy.optimize import minimize

from assetproc.files.sources import Sources
from assetproc.geometry.arrays import Floats, Mask
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.sprite.frames import open_sprite
from assetproc.kinds.sprite.grid_detection import SURE, Guess, candidates, guess_frames
from assetproc.kinds.sprite.grid_detection.lines import is_one_piece
from assetproc.kinds.sprite.grid_detection.names import name_hints
from assetproc.kinds.sprite.grid_detection.screening import screen
from assetproc.kinds.sprite.grid_detection.sheets import SHEET_WEIGHTS, SheetCues
from assetproc.kinds.sprite.grid_detection.tilesets import TILE_WEIGHTS, TileCues
from assetproc.settings.sprite import SpriteSettings

_SIZE_IN_NAME = re.compile(r"\d+ ?x ?\d+|\d+ ?px|strip_?\d+", re.IGNORECASE)
_VERDICTS = ("cut rightly", "cut wrongly", "right hint", "wrong hint", "no guess")
_RIDGE = 0.03
_FULL_WEIGHT = 20  # Where a game has more images of one kind than this, each counts for less.
# These weights are chosen, not fitted, because a few dozen games cannot show them. A name should settle a close call,
# but not cut through a drawing, and the sizes of tiles and the use of flat colour go with a game's style.
_CHOSEN = ("named", "animation_name", "common", "flat")


class Choice(NamedTuple):
    """One image, as a choice among its candidate cells. The first candidate is to leave it whole."""

    game: str
    kind: str
    cues: Floats  # (candidates, cues): a sheet's cues, followed by a tileset's
    is_right: Mask  # (candidates,)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--refit", action="store_true")
    arguments = parser.parse_args()

    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    choices = []
    for path, answer in json.loads((arguments.folder / "expected.json").read_bytes()).items():
        if answer["kind"] not in ("sheet", "tileset", "single"):
            continue
        whole, name = str(arguments.folder / path), _SIZE_IN_NAME.sub("", Path(path).name)
        art = next(iter(open_sprite(Sources(whole), AssetSpec(whole, SpriteSettings())).pictures))
        image, solid = art.picture.image, art.masks.unmarked
        verdicts[answer["kind"]][judge(guess_frames(image, solid, name), answer)] += 1
        if arguments.refit:
            choices.append(choice(image, solid, name, path.partition("/")[0], answer))
    for kind, counts in sorted(verdicts.items()):
        shares = (f"{verdict} {counts[verdict] / counts.total():6.1%}" for verdict in _VERDICTS)
        print(f"{kind:8} {counts.total():5}   " + "   ".join(shares))
    if arguments.refit:
        weights = fit(choices).round(1).tolist()
        print(SheetCues(*weights[: len(SHEET_WEIGHTS)]), TileCues(*weights[len(SHEET_WEIGHTS) :]), sep="\n")


def judge(guess: Guess, answer: dict[str, Any]) -> str:
    """Return one of the verdicts. A hint is a doubtful guess, which only warns."""
    grid = guess.grid
    if grid is None:
        return "wrong hint" if guess.drawings else "no guess"
    is_right = {"cell": list(grid.cell), "margin": grid.margin, "spacing": grid.spacing}.items() <= answer.items()
    if grid.confidence >= SURE:
        return "cut rightly" if is_right else "cut wrongly"
    return "right hint" if is_right else "wrong hint"


def choice(image: Image.Image, solid: Mask, name: str, game: str, answer: dict[str, Any]) -> Choice:
    screened = screen(image, solid, name_hints(name, image.size), is_one_piece(solid))
    found = list(candidates(screened, -np.inf)) if screened else []
    no_sheet, no_tiles = [0.0] * len(SHEET_WEIGHTS), [0.0] * len(TILE_WEIGHTS)
    rows = [[*cues, *no_tiles] if isinstance(cues, SheetCues) else [*no_sheet, *cues] for _, cues in found]
    is_right = [answer["kind"] == "single", *(list(cell) == answer.get("cell") for cell, _ in found)]
    return Choice(game, answer["kind"], np.array([no_sheet + no_tiles, *rows], float), np.array(is_right))


def fit(choices: list[Choice]) -> Floats:
    """Return the weights of all the cues, by multinomial logistic regression."""
    choices = [one for one in choices if len(one.cues) > 1 and one.is_right.any()]
    sizes = Counter((one.game, one.kind) for one in choices)
    importance = np.array([min(1, _FULL_WEIGHT / sizes[one.game, one.kind]) ** 0.5 for one in choices])
    cues, is_right = np.concatenate([one.cues for one in choices]), np.concatenate([one.is_right for one in choices])
    owner = np.repeat(np.arange(len(choices)), [len(one.cues) for one in choices])

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(cues @ weights)
        total, right = np.bincount(owner, odds), np.bincount(owner, odds * is_right)
        slopes = importance[owner] * odds * (1 / total[owner] - is_right / right[owner])
        value = _RIDGE * weights @ weights - importance @ np.log(right / total)
        return float(value), 2 * _RIDGE * weights + cues.T @ slopes

    current = [*SHEET_WEIGHTS._asdict().items(), *TILE_WEIGHTS._asdict().items()]
    bounds = [(weight, weight) if cue in _CHOSEN else (None, None) for cue, weight in current]
    return np.asarray(minimize(loss, np.zeros(len(current)), jac=True, method="L-BFGS-B", bounds=bounds).x)


if __name__ == "__main__":
    main()
