"""Matches names against a list of globs, such as model.nodes or model.clips.

A glob that starts with "!" excludes the names that it matches. If several globs match a name, the last one decides.
"""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase


def last_match(name: str, globs: Sequence[str]) -> int:
    """Return the index of the last glob that matches the name, or -1.

    A glob also matches a name that is spelled exactly like it, because a name may contain brackets.
    """
    bare = [glob.removeprefix("!") for glob in globs]
    return max((index for index, glob in enumerate(bare) if name == glob or fnmatchcase(name, glob)), default=-1)


def is_kept(match: int, globs: Sequence[str]) -> bool:
    """Return whether a name is included, given its `last_match`.

    A name that matches no glob is included only if the list starts with an exclusion.
    """
    return globs[0].startswith("!") if match < 0 else not globs[match].startswith("!")


def is_chosen(name: str, globs: Sequence[str]) -> bool:
    return is_kept(last_match(name, globs), globs)


def choices(setting: str, globs: Sequence[str], kind: str, names: Iterable[str]) -> str:
    """Return the message for a setting whose globs match nothing. It lists the first few names that exist."""
    quoted = list(dict.fromkeys(f"'{name}'" for name in names))
    listed = ", ".join(quoted[:5]) + (", ..." if len(quoted) > 5 else "")
    given = ", ".join(f'"{glob}"' for glob in globs)
    return f"{setting} = [{given}] matches no {kind}; choose among {listed}"
