"""How well grids are guessed from images alone.

    python benchmarks/guess_grids.py FOLDER [--refit]

FOLDER holds a folder for each game, and an expected.json that gives each image's path its answer:
{"kind": "sheet" or "tileset", "cell": [w, h], "margin": 0, "spacing": 0}, or {"kind": "single"}.
Sizes are struck from the names. --refit fits the weights for sheets, and judges each game by a fit that leaves it out.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from assetproc.files.sources import Sources
from assetproc.geometry.arrays import Floats
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.sprite.art import Art
from assetproc.kinds.sprite.frames import read_frames
from assetproc.kinds.sprite.grid_detection import SURE, guess_frames
from assetproc.kinds.sprite.grid_detection.lines import lines_of
from assetproc.kinds.sprite.grid_detection.sheets import Cues, candidates
from assetproc.settings.sprite import SpriteSettings

_SIZE_IN_NAME = re.compile(r"\d+ ?x ?\d+|\d+ ?px|strip_?\d+", re.IGNORECASE)
_RIDGE = 0.03
_FULL_WEIGHT = 20  # images of one kind in a game; where there are more, each counts for less


class Choice(NamedTuple):
    """One image, as a choice among its candidate cells. The first is to leave it whole."""

    game: str
    kind: str
    cues: Floats  # (candidates, cues)
    right: int | None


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
        whole = str(arguments.folder / path)
        art = next(iter(read_frames(Sources(whole), AssetSpec(whole, SpriteSettings(grid="none"))).pictures))
        verdict, certainty = judge(art, _SIZE_IN_NAME.sub("", Path(path).name), answer)
        verdicts[answer["kind"]][verdict] += 1
        if certainty:
            verdicts[certainty][verdict] += 1
        if arguments.refit and answer["kind"] != "tileset":
            choices.append(choice(art, path.partition("/")[0], answer))
    print_shares(verdicts)
    if arguments.refit:
        print("\nWeights:", dict(zip(Cues._fields, fit(choices).round(1).tolist(), strict=True)))
        print("By the cues for sheets alone, with each game left out of its fit:")
        print_shares(left_out(choices))


def judge(art: Art, name: str, answer: dict[str, Any]) -> tuple[str, str | None]:
    guess, drawings = guess_frames(art.picture.image, art.masks.solid, name)
    if guess:
        found = {"cell": list(guess.cell), "margin": guess.margin, "spacing": guess.spacing}
        verdict = "right" if found.items() <= answer.items() else "wrong"
        return verdict, "sure guess" if guess.confidence >= SURE else "doubtful guess"
    if drawings:
        return "wrong", None
    return "right" if answer["kind"] == "single" else "unnoticed", None


def choice(art: Art, game: str, answer: dict[str, Any]) -> Choice:
    found = dict(candidates(*lines_of(art.picture.image, art.masks.solid), [], -np.inf))
    cells = [None, *map(list, found)]
    cues = np.array([[0] * len(Cues._fields), *found.values()], float)
    return Choice(game, answer["kind"], cues, cells.index(answer.get("cell")) if answer.get("cell") in cells else None)


def fit(choices: list[Choice]) -> Floats:
    """Multinomial logistic regression."""
    choices = [one for one in choices if one.right is not None]
    sizes = Counter((one.game, one.kind) for one in choices)
    importance = np.array([min(1, _FULL_WEIGHT / sizes[one.game, one.kind]) ** 0.5 for one in choices])
    cues = np.concatenate([one.cues for one in choices])
    owner = np.repeat(np.arange(len(choices)), [len(one.cues) for one in choices])
    right = np.concatenate([np.arange(len(one.cues)) == one.right for one in choices])

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(cues @ weights)
        chances = odds / np.bincount(owner, odds)[owner]
        value = _RIDGE * weights @ weights - importance @ np.log(chances[right])
        return float(value), 2 * _RIDGE * weights + cues.T @ (importance[owner] * (chances - right))

    return np.asarray(minimize(loss, np.zeros(cues.shape[1]), jac=True, method="L-BFGS-B").x)


def left_out(choices: list[Choice]) -> dict[str, Counter[str]]:
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    for game in sorted({one.game for one in choices}):
        weights = fit([one for one in choices if one.game != game])
        for one in (one for one in choices if one.game == game):
            best = int(np.argmax(one.cues @ weights))
            verdicts[one.kind]["right" if best == one.right else "wrong" if best else "unnoticed"] += 1
    return verdicts


def print_shares(verdicts: dict[str, Counter[str]]) -> None:
    for kind, counts in sorted(verdicts.items()):
        shares = (f"{verdict} {counts[verdict] / counts.total():6.1%}" for verdict in ("right", "wrong", "unnoticed"))
        print(f"{kind:15} {counts.total():5}   " + "   ".join(shares))


if __name__ == "__main__":
    main()
