"""Finds the images that are frames or animations of one character, for `init` to propose as a `sprite.group`."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator

from assetproc.commands.init.starter import Basis, Suggestion
from assetproc.commands.init.suggestions import Image

# A number alone does not make a character, since tree_0.png and tree_1.png are two trees. One of these words must too.
_ACTION = re.compile(
    r"(?<![a-z])(idle|stand|walk|run|jump|fall|climb|crouch|duck|swim|fly|dash|roll|slide|attack|shoot|hurt|hit|"
    r"die|dead|death)(s|[mn]?ing)?(?![a-z])"
)
_ADJECTIVE = re.compile(r"[a-z]+ing[ _-][a-z]")  # FlyingEnemy and WalkingEnemy are two characters.
_SEPARATORS = "/_-. ("
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")


def suggest_groups(images: list[Image]) -> Iterator[Suggestion]:
    """Yield a group for each image that has none, and shares a character with another by the project or by its name.

    A new frame of a character that is already a group joins that group.
    """
    by_character: dict[Hashable, list[Image]] = defaultdict(list)
    for image in images:
        sets = [each for stated in image.asset.uses for each in stated.sets]
        character = min(sets) if sets else _character_in(image.path)
        if character is not None:
            by_character[character].append(image)

    names = {image.asset.settings.sprite.group for image in images}
    for members in by_character.values():
        paths = [image.path for image in members if image.asset.settings.sprite.group == "none"]
        grouped = [image.asset.settings.sprite for image in members if image.asset.settings.sprite.group != "none"]
        if grouped:
            values = {"sprite.group": grouped[0].group}
            if grouped[0].method == "character":
                values["sprite.method"] = "character"
        elif len(paths) > 1:
            values = {"sprite.group": _new_name(paths, names)}
            names.add(values["sprite.group"])
        else:
            continue
        yield from (Suggestion(path, values, Basis.CHARACTER) for path in paths)


def _new_name(paths: list[str], taken: set[str]) -> str:
    paths = [re.sub("[{}]", "", path) for path in paths]  # In a group's name, braces are only for {folder}.
    name = posixpath.commonprefix(paths).rstrip(_SEPARATORS) or "character"
    return posixpath.splitext(paths[0])[0] if name in taken else name


def _character_in(path: str) -> str | None:
    """Return what comes before the action: "art/hero" for both art/hero_run_0.png and art/hero/run/0.png."""
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    parent, last_folder = posixpath.split(folder)
    for start, part in ((parent, last_folder), (folder, name)):
        words = _WORD_START.sub("_", part).lower()
        if (action := _ACTION.search(words)) and not _ADJECTIVE.match(words):
            return posixpath.join(start, words[: action.start()]).rstrip(_SEPARATORS)
    return None
