"""Globs in the style of .gitignore. Letter case does not count, as on Windows and macOS."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, takewhile

from assetproc.diagnostics import UsageError
from assetproc.files.sources import folded_name

Matcher = Callable[[str], bool]

# One name between slashes, with no wildcard. A backslash escapes, and a space at either end may be dropped.
_PLAIN_NAME = re.compile(r"(?![\s!#])(?:[^\\*?\[]|\\.)+(?<!\s)")


def compile_globs(globs: Sequence[str], where: str) -> Matcher:
    """A test for paths with forward slashes, from the globs' own folder. A folder's path ends in a slash."""
    if any(re.search(r"(?<!\\)\{[^}]*,[^}]*\}", glob) for glob in globs):
        raise UsageError(f"{where}: {list(globs)} holds {{a,b}}, which globs do not have; write one glob for each")
    lines = list(map(_normalized, globs))
    if all(all(map(_PLAIN_NAME.fullmatch, line.removeprefix("/").split("/"))) for line in lines):
        # A config may name thousands of files, and a regular expression for each would take seconds to compile.
        keys = set(map(_key, lines))
        return lambda path: not keys.isdisjoint(_keys_of(path))

    from pathspec import GitIgnoreSpec  # slow to import, and most runs have no wildcards

    try:
        spec = GitIgnoreSpec.from_lines(lines)
    except (ValueError, re.error):
        raise UsageError(f"{where}: {list(globs)} holds a malformed glob; separate folders with /") from None
    return lambda path: spec.match_file(folded_name(path))


def index_globs(lists: Sequence[Sequence[str]]) -> Callable[[str], list[int]]:
    """For a path, gives in order the indices of the lists that may match it, so that the others need not be tried."""
    by_key = defaultdict(list)
    for index, globs in enumerate(lists):
        for glob in globs:
            if not glob.startswith("!"):
                by_key[_key(_normalized(glob))].append(index)
    return lambda path: sorted({index for key in (None, *_keys_of(path)) for index in by_key.get(key, ())})


def literal_glob(path: str) -> str:
    """The glob that matches only this path."""
    escaped = re.sub(r"[\\\[\]*?{]|^[!#]", r"\\\g<0>", path)
    return escaped if "/" in path else f"/{escaped}"


def _normalized(glob: str) -> str:
    return folded_name(re.sub(r"^(!?)\./", r"\1/", glob))


def _key(glob: str) -> str | None:
    """What every path that matches has among its `_keys_of`: '/a/b' for one that starts so, or a bare name."""
    names = glob.strip("/").split("/")
    start = list(takewhile(_PLAIN_NAME.fullmatch, names)) if "/" in glob.rstrip().rstrip("/") else []
    key = "/" + "/".join(start) if start else next(filter(_PLAIN_NAME.fullmatch, reversed(names)), None)
    return re.sub(r"\\(.)", r"\1", key) if key and "\\" in key else key


def _keys_of(path: str) -> list[str]:
    names = folded_name(path).strip("/").split("/")
    return [*names, *accumulate(f"/{name}" for name in names)]
