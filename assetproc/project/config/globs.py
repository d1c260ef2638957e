"""Matches paths against globs in the style of .gitignore. Letter case is ignored, as on Windows and macOS."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, takewhile

from assetproc.diagnostics import UsageError
from assetproc.files.sources import folded_name

Matcher = Callable[[str], bool]

# This matches one name that has no wildcard. A backslash escapes a character. A name that starts or ends with a space
# does not count as plain, because .gitignore may drop that space.
_PLAIN_NAME = re.compile(r"(?![\s!#])(?:[^\\*?\[]|\\.)+(?<!\s)")


def compile_globs(globs: Sequence[str], where: str) -> Matcher:
    """Return a function that tests a path against the globs. `where` names their source in an error.

    The path must start from the globs' own folder and have forward slashes. A folder's path must end in a slash.
    """
    if any(re.search(r"(?<!\\)\{[^}]*,[^}]*\}", glob) for glob in globs):
        raise UsageError(f"{where}: {list(globs)} holds {{a,b}}, which globs do not have; write one glob for each")
    lines = list(map(_normalized, globs))
    if all(all(map(_PLAIN_NAME.fullmatch, line.removeprefix("/").split("/"))) for line in lines):
        # A config may name thousands of files, and a regular expression for each would take seconds to compile.
        keys = set(map(_key, lines))
        return lambda path: not keys.isdisjoint(_keys_of(path))

    from pathspec import GitIgnoreSpec  # This is slow to import, and most runs have no wildcards.

    try:
        spec = GitIgnoreSpec.from_lines(lines)
    except (ValueError, re.error):
        raise UsageError(f"{where}: {list(globs)} holds a malformed glob; separate folders with /") from None
    return lambda path: spec.match_file(folded_name(path))


def index_globs(lists: Sequence[Sequence[str]]) -> Callable[[str], list[int]]:
    """Return a function from a path to the sorted indices of the lists that may match it. No other list can match."""
    by_key = defaultdict(list)
    for index, globs in enumerate(lists):
        for glob in globs:
            if not glob.startswith("!"):
                by_key[_key(_normalized(glob))].append(index)
    return lambda path: sorted({index for key in (None, *_keys_of(path)) for index in by_key.get(key, ())})


def literal_glob(path: str) -> str:
    """Return the glob that matches only this path."""
    escaped = re.sub(r"[\\\[\]*?{]|^[!#]", r"\\\g<0>", path)
    return escaped if "/" in path else f"/{escaped}"


def _normalized(glob: str) -> str:
    return folded_name(re.sub(r"^(!?)\./", r"\1/", glob))


def _key(glob: str) -> str | None:
    """Return a key that `_keys_of` returns for every path that the glob matches, or None if there is no such key.

    The key is the glob's plain start, such as '/a/b', or else a plain name in it.
    """
    names = glob.strip("/").split("/")
    start = list(takewhile(_PLAIN_NAME.fullmatch, names)) if "/" in glob.rstrip().rstrip("/") else []
    key = "/" + "/".join(start) if start else next(filter(_PLAIN_NAME.fullmatch, reversed(names)), None)
    return re.sub(r"\\(.)", r"\1", key) if key and "\\" in key else key


def _keys_of(path: str) -> list[str]:
    """Return the path's names and its starts. For 'a/b' they are 'a', 'b', '/a' and '/a/b'."""
    names = folded_name(path).strip("/").split("/")
    return [*names, *accumulate(f"/{name}" for name in names)]
