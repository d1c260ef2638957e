"""Lists of globs, as in model.nodes and model.clips. One that starts with "!" leaves out, and the last decides."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase


def last_match(name: str, globs: Sequence[str]) -> int:
    """The index of the last glob to match the name, or -1. A name may hold brackets, so it also matches itself."""
    bare = [glob.removeprefix("!") for glob in globs]
    return max((index for index, glob in enumerate(bare) if name == glob or fnmatchcase(name, glob)), default=-1)


def is_kept(match: int, globs: Sequence[str]) -> bool:
    """What `last_match` decides. A list that opens by leaving something out starts from everything."""
    return globs[0].startswith("!") if match < 0 else not globs[match].startswith("!")


def is_chosen(name: str, globs: Sequence[str]) -> bool:
    return is_kept(last_match(name, globs), globs)


def choices(setting: str, globs: Sequence[str], kind: str, names: Iterable[str]) -> str:
    """The message for globs that leave nothing."""
    quoted = list(dict.fromkeys(f"'{name}'" for name in names))
    listed = ", ".join(quoted[:5]) + (", ..." if len(quoted) > 5 else "")
    given = ", ".join(f'"{glob}"' for glob in globs)
    return f"{setting} = [{given}] matches no {kind}; choose among {listed}"
