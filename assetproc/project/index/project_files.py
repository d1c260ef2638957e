"""Reads the project files under one folder, and works out how they use each asset.

Two things are cached. Each file's summary is, so that editing one scene parses only that scene. So is the combined
answer, under the stamps of all the files, so that a run in which none has changed loads one row.
"""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from assetproc.diagnostics import Code
from assetproc.engines import ENGINES
from assetproc.engines.references import Use
from assetproc.files.installation import installation_digest
from assetproc.files.paths import prefix_of, relative_prefix
from assetproc.files.sources import folded_name, portable_name, settled
from assetproc.files.store import Store
from assetproc.files.text import decode_text, refuse_merge_conflict
from assetproc.kinds import KINDS
from assetproc.project.index.summaries import HUGE_BYTES, Content, cached_summaries, stamp_of

PROJECT_EXTENSIONS = tuple({file.extension for engine in ENGINES for file in engine.project_files})

_OWN_EXPORT = r"(?m)^\s*(;|<!--) Written by assetproc"
_ASSET_EXTENSIONS = "|".join(extension for kind in KINDS.values() for extension in kind.extensions)
_ASSET_PATH = rf"""(?im)(?<=["':>])[^"':<>\n]{{1,500}}\.(?:{_ASSET_EXTENSIONS})(?=["<;]|$)"""
_DAMAGE = (ValueError, LookupError, RecursionError, SyntaxError)  # XML's ParseError is a SyntaxError.

# Paths below are relative to the searched folder, with forward slashes. They are bytes, which hold any file name.


class StoredUse(Struct, array_like=True, gc=False):
    """All the references that make one use of one asset."""

    name: bytes
    use: Use
    files: list[int]  # These index the project files, once for each reference.
    editable_by: str  # This names the engine whose `export --update` can write into those files, if any can.


class DamagedFile(Struct, array_like=True, gc=False):
    file: int
    code: Code
    message: str
    mentions: list[str]  # These are the ends of the folded paths of the assets that it seems to use.


class ProjectUses(Struct, array_like=True, gc=False):
    key: bytes
    by_folder: dict[bytes, list[StoredUse]]
    damaged: list[DamagedFile]


class ProjectSummary(Struct, array_like=True, gc=False):
    """A file that belongs to no engine has neither an engine nor an error."""

    engine: str = ""
    data: bytes = b""  # This is the engine's own summary, as msgpack.
    error: tuple[Code, str] | None = None
    mentions: list[str] = []


def read_project_uses(top: str, files: list[str], cache_dir: str | None) -> ProjectUses:
    """Return what the files, which all start with `prefix_of(top)`, say about the assets."""
    stamps = list(map(stamp_of, files))
    names = "\0".join([path[len(prefix_of(top)) :] for path in files])
    key = hashlib.sha256(installation_digest() + os.fsencode(names) + msgspec.msgpack.encode(stamps)).digest()
    store = Store(cache_dir, "project_uses", ProjectUses)
    (uses,) = store.load([os.path.join(top, ".")])
    if uses is None or uses.key != key:
        is_settled = all(each and settled(each) for each in stamps)
        summaries = cached_summaries(files, _summarize, ProjectSummary, cache_dir)
        uses = _combine(top, files, summaries, key if is_settled else b"")
        store.put(os.path.join(top, "."), uses)
        store.save()
    return uses


def _summarize(path: str, content: Content) -> ProjectSummary:
    extension, text = os.path.splitext(path)[1].lower(), decode_text(content.data)
    engines = (
        engine
        for engine in ENGINES
        for file in engine.project_files
        if file.extension == extension and (file.pattern is None or re.search(file.pattern, text))
    )
    engine = next(engines, None)
    if engine is None or re.search(_OWN_EXPORT, text[:1000]):
        return ProjectSummary()
    if content.error:
        return ProjectSummary(engine.name, error=(content.error.code, str(content.error)))
    if content.is_head_only:
        error = Code.TOO_LARGE, f"it is too large to read, at {HUGE_BYTES >> 20} MiB or more; split it"
        return ProjectSummary(engine.name, error=error)
    try:
        refuse_merge_conflict(text)
        summary = engine.module("scan").summarize(content.data, extension)
        return ProjectSummary(engine.name, msgspec.msgpack.encode(summary))
    except _DAMAGE as fault:
        mentions = {re.sub(r"^[./]*/", "", path.replace("\\", "/")) for path in re.findall(_ASSET_PATH, text)}
        return ProjectSummary(engine.name, error=_unreadable(fault), mentions=sorted(map(folded_name, mentions)))


def _unreadable(fault: Exception) -> tuple[Code, str]:
    cause = "it is not UTF-8 text" if isinstance(fault, UnicodeError) else portable_name(str(fault))
    return Code.UNREADABLE, f"the file is damaged ({cause}); mend it, or save it again"


def _combine(top: str, files: list[str], summaries: list[ProjectSummary], key: bytes) -> ProjectUses:
    damaged = [DamagedFile(index, *each.error, each.mentions) for index, each in enumerate(summaries) if each.error]
    found: dict[tuple[str, Use, str], list[int]] = defaultdict(list)
    for engine in ENGINES:
        own = [index for index, each in enumerate(summaries) if each.engine == engine.name and not each.error]
        for index, reference in _references(engine.module("scan"), own, files, summaries, damaged) if own else ():
            found[reference.asset, reference.use, engine.name if reference.is_editable else ""].append(index)

    by_folder: dict[str, list[StoredUse]] = defaultdict(list)
    for (asset, use, editable_by), indices in found.items():
        folder, name = os.path.split(asset)
        if "\0" not in asset:
            by_folder[folder].append(StoredUse(os.fsencode(name), use, indices, editable_by))
    top = os.path.abspath(top)
    relative = {
        os.fsencode(relative_prefix(folder, top, follow_links=False)): uses for folder, uses in by_folder.items()
    }
    return ProjectUses(key, relative, damaged)


def _references(
    scan: Any, indices: list[int], files: list[str], summaries: list[ProjectSummary], damaged: list[DamagedFile]
) -> Iterator[tuple[int, Any]]:
    """Yield the references in one engine's files, each with its file's index. Add the files that fail to `damaged`."""
    decode = msgspec.msgpack.Decoder(scan.Summary).decode
    paths = {index: os.path.abspath(files[index]) for index in indices}
    decoded = {path: decode(summaries[index].data) for index, path in paths.items()}
    linked = scan.link(decoded) if hasattr(scan, "link") else decoded
    for index, path in paths.items():
        try:
            yield from [(index, reference) for reference in scan.references(path, linked)]
        except _DAMAGE as fault:
            damaged.append(DamagedFile(index, *_unreadable(fault), []))
