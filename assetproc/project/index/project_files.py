"""Reads the project files under one folder, and works out how they use each asset.

Each file's summary is cached, so that editing one scene parses only that scene. The combined answer is cached too,
under the stamps of all the files, so that a run in which none has changed loads one row.
"""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import msgspec
from msgspec import Struct

from assetproc.diagnostics import AssetError, Code
from assetproc.engines import ENGINES, MAP_EXTENSIONS, project_file_type
from assetproc.engines.engine import MAX_PROJECT_FILE_BYTES
from assetproc.engines.references import Reference, Use
from assetproc.files.installation import installation_digest
from assetproc.files.paths import prefix_of, relative_prefix
from assetproc.files.sources import folded_name, portable_name, settled, stamp_of
from assetproc.files.store import Store
from assetproc.files.text import decode_text, refuse_merge_conflict
from assetproc.formats.images import IMAGE_EXTENSIONS
from assetproc.formats.meshes import MESH_EXTENSIONS
from assetproc.project.index.summaries import Content, cached_summaries

PROJECT_EXTENSIONS = tuple({file.extension for engine in ENGINES for file in engine.project_files})

_OWN_EXPORT = r"(?m)^\s*(;|<!--) Written by assetproc"
_ASSET_EXTENSIONS = "|".join(sorted(IMAGE_EXTENSIONS | MESH_EXTENSIONS))
_ASSET_PATH = rf"""(?im)(?<=["':>])[^"':<>\n]{{1,500}}\.(?:{_ASSET_EXTENSIONS})(?=["'<;]|$)"""
_PARSE_ERRORS = (ValueError, LookupError, RecursionError, SyntaxError)  # XML's ParseError is a SyntaxError.

# Paths below are relative to the searched folder, with forward slashes. They are bytes, which hold any file name.


class StoredUse(Struct, array_like=True, gc=False):
    """All the references that make one use of one asset."""

    name: bytes
    use: Use
    files: list[int]  # These index the project files, once for each reference.
    via: list[int]
    editable_by: str  # This names the engine whose `export --update` can write into those files, if any can.
    sets: list[int]


class DamagedFile(Struct, array_like=True, gc=False):
    file: int
    code: Code
    message: str
    mentions: list[str]  # These are the ends of the folded paths of the assets that it seems to use.
    is_common: bool = False  # Most files of its type use no asset, so it gets a warning only if it names one.


class ProjectUses(Struct, array_like=True, gc=False):
    key: bytes
    files: list[bytes]
    by_folder: dict[bytes, list[StoredUse]]
    damaged: list[DamagedFile]
    # For each map, by its index, these are the paths from its folder to its tilesets' images. A file that has a map's
    # extension but is not to be built has None.
    maps: dict[int, list[bytes] | None]


class ProjectSummary(Struct, array_like=True, gc=False):
    """What one project file says. A file that belongs to no engine has neither an engine nor an error."""

    engine: str = ""
    data: bytes = b""  # This is the engine's own summary, as msgpack.
    error: tuple[Code, str] | None = None
    mentions: list[str] = []
    is_common: bool = False
    is_damaged_map: bool = False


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
        earlier, uses = uses, _combine(top, files, summaries, key if is_settled else b"")
        if earlier and uses.damaged:
            _add_earlier_mentions(uses, earlier)
        store.put(os.path.join(top, "."), uses)
        store.save()
        # The cache turns a reader's 0 into 0.0. This run must see the same, or the next would take it for a change.
        uses = msgspec.msgpack.decode(msgspec.msgpack.encode(uses), type=ProjectUses)
    return uses


def _summarize(path: str, content: Content) -> ProjectSummary:
    text = decode_text(content.data)
    found = project_file_type(path, text)
    if found is None or re.search(_OWN_EXPORT, text[:1000]):
        return ProjectSummary()
    engine, file = found
    try:
        if not file.is_only_a_marker:
            _refuse_unreadable(content, text)
        summary = engine.module("scan").summarize(content.data, file.extension)
        return ProjectSummary(engine.name, msgspec.msgpack.encode(summary))
    except (AssetError, *_PARSE_ERRORS) as error:
        is_map = file.map_pattern is not None and re.search(file.map_pattern, text) is not None
        return ProjectSummary(engine.name, b"", _code_and_message(error), _mentions_in(text), file.is_common, is_map)


def _refuse_unreadable(content: Content, text: str) -> None:
    if content.error:
        raise content.error
    if content.is_head_only:
        raise AssetError(
            Code.TOO_LARGE, f"it is too large to read, at {MAX_PROJECT_FILE_BYTES >> 20} MiB or more; split it"
        )
    refuse_merge_conflict(text)


def _mentions_in(text: str) -> list[str]:
    return sorted(set(map(_path_end, re.findall(_ASSET_PATH, text))))


def _path_end(path: str) -> str:
    """Return the part of a path, as a file writes it, that the asset's real path must end with."""
    return folded_name(re.sub(r"^[./]*/", "", path.replace("\\", "/")))


def _code_and_message(error: Exception) -> tuple[Code, str]:
    if isinstance(error, AssetError):
        return error.code, str(error)
    cause = "it is not UTF-8 text" if isinstance(error, UnicodeError) else portable_name(str(error))
    return Code.UNREADABLE, f"the file is damaged ({cause}); repair it, or save it again"


def _combine(top: str, files: list[str], summaries: list[ProjectSummary], key: bytes) -> ProjectUses:
    damaged = [
        DamagedFile(index, *each.error, list(each.mentions), each.is_common)
        for index, each in enumerate(summaries)
        if each.error
    ]
    numbers = {os.path.abspath(path): index for index, path in enumerate(files)}
    found: dict[tuple[str, Use, str], StoredUse] = {}
    sets: dict[tuple[int, int], int] = {}
    maps: dict[int, list[bytes] | None] = {index: [] for index, each in enumerate(summaries) if each.is_damaged_map}
    for engine in ENGINES:
        own = {path: summaries[index] for path, index in numbers.items() if summaries[index].engine == engine.name}
        if all(summary.error for summary in own.values()):
            continue
        scan = engine.module("scan")
        decode = msgspec.msgpack.Decoder(scan.Summary).decode
        decoded = {path: decode(summary.data) for path, summary in own.items() if not summary.error}
        maps.update((numbers[path], images) for path, images in _maps(scan, decoded))
        for index, reference in _references(scan, decoded, numbers, damaged):
            identity = reference.asset, reference.use, engine.name if reference.is_editable else ""
            if identity not in found:
                name = os.fsencode(os.path.basename(reference.asset))
                found[identity] = StoredUse(name, reference.use, [], [], identity[2], [])
            found[identity].files.append(index)
            if reference.set_id is not None:
                found[identity].sets.append(sets.setdefault((index, reference.set_id), len(sets)))
            found[identity].via += [numbers[path] for path in reference.via]

    by_folder = defaultdict(list)
    for (asset, _, _), stored in found.items():
        stored.via = sorted(set(stored.via))
        if "\0" not in asset:
            by_folder[os.path.dirname(asset)].append(stored)
    names = [os.fsencode(path[len(prefix_of(top)) :]) for path in files]
    for each in damaged:  # A file such as hero.png.import belongs to the asset that it is named after.
        path = os.fsdecode(names[each.file])
        each.mentions.append(_path_end(path if each.file in maps else os.path.splitext(path)[0]))
    relative = {
        os.fsencode(relative_prefix(folder, top, follow_links=False)): uses for folder, uses in by_folder.items()
    }
    return ProjectUses(key, names, relative, damaged, maps)


def _references(
    scan: ModuleType, summaries: dict[str, Any], numbers: dict[str, int], damaged: list[DamagedFile]
) -> Iterator[tuple[int, Reference]]:
    """Yield the references in one engine's files, each with its file's index. Add the files that fail to `damaged`."""
    linked = scan.link(summaries) if hasattr(scan, "link") else summaries
    for path, summary in summaries.items():
        try:
            yield from [(numbers[path], reference) for reference in scan.references(path, linked)]
        except _PARSE_ERRORS as error:
            damaged.append(DamagedFile(numbers[path], *_code_and_message(error), _mentions_in(repr(summary))))


def _maps(scan: ModuleType, summaries: dict[str, Any]) -> Iterator[tuple[str, list[bytes] | None]]:
    """Yield the entries of ProjectUses.maps for one engine's files."""
    for path, summary in summaries.items() if hasattr(scan, "is_map") else ():
        if scan.is_map(path, summary):
            images = map(os.path.split, sorted(set(scan.tileset_images(path, summaries))))
            home = os.path.dirname(path)
            yield path, [os.fsencode(relative_prefix(at, home, follow_links=False) + name) for at, name in images]
        elif path.rpartition(".")[2].lower() in MAP_EXTENSIONS:
            yield path, None


def _add_earlier_mentions(uses: ProjectUses, earlier: ProjectUses) -> None:
    """Add the assets that each damaged file used when it was last read, since what is left may no longer name them."""
    damaged = {uses.files[each.file]: each for each in uses.damaged}
    for before in earlier.damaged:
        if now := damaged.get(earlier.files[before.file]):
            now.mentions = sorted({*now.mentions, *before.mentions})
    for folder, stored_uses in earlier.by_folder.items():
        for stored in stored_uses:
            for name in damaged.keys() & {earlier.files[index] for index in stored.files + stored.via}:
                damaged[name].mentions.append(_path_end(os.fsdecode(folder + stored.name)))
