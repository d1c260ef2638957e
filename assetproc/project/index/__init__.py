"""The index of everything that refers to each asset: atlas files, the config's masks, and the game's project files."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from assetproc.diagnostics import Diagnostic, warning
from assetproc.engines import ATLAS_EXTENSIONS
from assetproc.engines.references import StatedUse
from assetproc.files.listing import Folder
from assetproc.files.paths import prefix_of
from assetproc.files.sources import folded_name
from assetproc.kinds import kind_of
from assetproc.kinds.kind import Kind
from assetproc.project.file_names import BUILD_SUFFIXES, checked_kind, source_of
from assetproc.project.index.atlas_files import AtlasFiles, pair_atlas_files
from assetproc.project.index.helper_files import HelperFiles, path_key
from assetproc.project.index.project_files import PROJECT_EXTENSIONS, StoredUse, read_project_uses
from assetproc.project.index.scope import is_general_folder, project_folders
from assetproc.project.project import Project

_EXTENSIONS = tuple({*ATLAS_EXTENSIONS, *PROJECT_EXTENSIONS})


class Damage(NamedTuple):
    """A project file that cannot be read."""

    warning: Diagnostic
    mentions: list[str]  # These are the ends of the folded paths of the assets that it seems to use.
    is_common: bool  # Most files of its type use no asset, so it gets a warning only if it names one.


class _Tree(NamedTuple):
    """What the project files under one folder say."""

    files: list[str]
    by_folder: dict[str, list[tuple[str, list[StoredUse]]]]  # Each folder's key leads to its paths as spelt.
    damaged: list[Damage]
    maps: dict[str, dict[str, list[str] | None]]  # Each folder's key leads to what `Index.maps_in` returns for it.

    def stated(self, stored: StoredUse) -> StatedUse:
        files, via = ([self.files[index] for index in indices] for indices in (stored.files, stored.via))
        return StatedUse(stored.use, files, via, stored.editable_by, stored.sets)


class Index:
    """Answers what refers to an asset, reading files only when it must. A folder is a prefix, such as "art/"."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._helper_finder = HelperFiles(project, self)
        self._matches: dict[tuple[str, Sequence[str]], list[str]] = {}
        self._candidates: dict[str, list[str]] = {}
        self._atlas_files: dict[str, AtlasFiles] = {}
        self._helper_files: dict[str, dict[str, list[str]]] = {}
        self._maps: dict[str, dict[str, list[str] | None]] = {}
        self._uses: dict[str, dict[str, list[StatedUse]]] = {}

    def atlases_of(self, prefix: str, name: str) -> tuple[str, ...]:
        """Return the names of the atlas files beside an image that may describe it. Some may be damaged."""
        if prefix not in self._atlas_files:
            folder = self._project.listings.folder(prefix)
            candidates = self._candidates_in(folder)
            self._atlas_files[prefix] = pair_atlas_files(prefix, folder.files, candidates, self._project.cache_dir)
        by_image = self._atlas_files[prefix].by_image
        return tuple(by_image.get(folded_name(name), ())) if by_image else ()

    def atlas_warnings(self, prefix: str) -> dict[str, Diagnostic]:
        """Return warnings for the folder's damaged atlas files that belong to no image, if any image looked for one."""
        return self._atlas_files[prefix].warnings if prefix in self._atlas_files else {}

    def helper_files(self, prefix: str) -> dict[str, list[str]]:
        """Map the name of each helper file in the folder, such as a mask, to the paths of the assets that it serves."""
        if prefix not in self._helper_files:
            self._helper_files[prefix] = self._helper_finder.in_folder(prefix)
        return self._helper_files[prefix]

    def maps_in(self, prefix: str) -> dict[str, list[str] | None]:
        """Map the name of each map in the folder to the paths from there to its tilesets' images.

        A file that has a map's extension but is not to be built, such as a backup, has None.
        """
        if prefix not in self._maps:
            found = (tree.maps.get(_folder_key(prefix), {}) for tree in self._trees if tree.maps)
            self._maps[prefix] = {name: images for maps in found for name, images in maps.items()}
        return self._maps[prefix]

    def kinds_in(self, prefix: str, names: Iterable[str]) -> dict[str, Kind]:
        """Return the kind of each of the folder's named files that is an asset."""
        kinds = {name: checked_kind(prefix, name) for name in names}
        maps = self.maps_in(prefix) if kinds else {}
        kinds.update({name: None if maps[name] is None else kind_of(name) for name in maps.keys() & kinds.keys()})
        return {name: kind for name, kind in kinds.items() if kind}

    def files_matching(self, prefix: str, globs: Sequence[str]) -> list[str]:
        """Return the files that the globs match, by their paths from the folder. A ! glob takes some out."""
        if (prefix, globs) not in self._matches:
            found: set[str] = set()
            for glob in globs:
                matches = self._project.listings.glob(prefix, glob.removeprefix("!").replace("\\", "/").split("/"))
                found = found - set(matches) if glob.startswith("!") else found | set(matches)
            self._matches[prefix, globs] = sorted(path for path in found if not source_of(path.rpartition("/")[2]))
        return self._matches[prefix, globs]

    def uses_of(self, prefix: str, name: str) -> Sequence[StatedUse]:
        """Return the ways in which the game's project files use the asset, the commonest first."""
        if prefix not in self._uses:
            self._uses[prefix] = self._find_uses(prefix)
        return self._uses[prefix].get(name, ())

    def _find_uses(self, prefix: str) -> dict[str, list[StatedUse]]:
        found: dict[str, list[StatedUse]] = defaultdict(list)
        key, files = _folder_key(prefix), self._project.listings.folder(prefix).files
        spellings = [(tree, *each) for tree in self._trees for each in tree.by_folder.get(key, ())]
        by_folded_name = defaultdict(list)
        for name in files if spellings or self._uses_of_moved_images else ():
            by_folded_name[folded_name(name)].append(name)

        for tree, folder, stored_uses in spellings:
            is_same_spelling = os.path.abspath(folder) == os.path.abspath(prefix)
            for stored in stored_uses:
                written = os.fsdecode(stored.name)
                for name in by_folded_name.get(folded_name(written), ()):
                    if (is_same_spelling and name == written) or not _is_other_file(folder + written, prefix + name):
                        found[name].append(tree.stated(stored))
        for folded, uses in self._uses_of_moved_images.items():
            found.update({name: list(uses) for name in by_folded_name.get(folded, ()) if name not in found})
        for folder, extension, stated in self._wildcards:
            for name in files if prefix_of(key).startswith(folder) else ():
                if name.lower().endswith(extension):
                    found[name].append(stated)

        # The order must not depend on the scenes' names, or renaming a scene would rebuild its assets.
        for uses in found.values():
            if len(uses) > 1:
                uses.sort(key=lambda stated: (-len(stated.files), msgspec.msgpack.encode(stated.use)))
        return found

    @cached_property
    def damaged_files(self) -> list[Damage]:
        """List the project files that cannot be read, except for those that the user has excluded."""
        damaged = sorted((each for tree in self._trees for each in tree.damaged), key=lambda each: each.warning.path)
        places = (os.path.split(each.warning.path) for each in damaged)
        return [
            each
            for each, (folder, name) in zip(damaged, places, strict=True)
            if self._project.not_excluded(folder, [name])
        ]

    def damaged_files_of(self, path: str) -> Sequence[Diagnostic]:
        """Return the warnings for the damaged project files that seem to use the asset."""
        if not self._mentions:
            return ()
        suspects = self._mentions.get(folded_name(os.path.basename(path)), ())
        return list({found: 0 for end, found in suspects if path_key(path).replace(os.sep, "/").endswith(f"/{end}")})

    @cached_property
    def _mentions(self) -> dict[str, list[tuple[str, Diagnostic]]]:
        """Map a folded file name to the paths in damaged files that end with it, each with that file's warning."""
        by_name = defaultdict(list)
        for found, mentions, _ in self.damaged_files:
            for end in mentions:
                by_name[end.rpartition("/")[2]].append((end, found))
        return by_name

    @cached_property
    def _wildcards(self) -> list[tuple[str, str, StatedUse]]:
        """List the uses that hold for all files with one extension below a folder: its key, the extension, the use."""
        return [
            (prefix_of(_folder_key(folder)), os.fsdecode(stored.name[1:]), tree.stated(stored))
            for tree, folder, stored in self._all_uses()
            if stored.name.startswith(b"*.")
        ]

    def _all_uses(self) -> Iterator[tuple[_Tree, str, StoredUse]]:
        for tree in self._trees:
            for spellings in tree.by_folder.values():
                yield from ((tree, folder, stored) for folder, stored_uses in spellings for stored in stored_uses)

    @cached_property
    def _uses_of_moved_images(self) -> dict[str, list[StatedUse]]:
        """Map folded names to the uses of images that are not where a map says they are.

        Many games load a map's images themselves, so nobody notices when the paths in the map go stale. Such a use
        applies to an image of that name, if it also has the size that the map noted.
        """
        moved = defaultdict(list)
        for tree, folder, stored in self._all_uses():
            if stored.use.image_size and not os.path.exists(folder + os.fsdecode(stored.name)):
                stated = tree.stated(stored)._replace(use=replace(stored.use, needs_image_size=True), editable_by="")
                moved[folded_name(os.fsdecode(stored.name))].append(stated)
        return moved

    @cached_property
    def _trees(self) -> list[_Tree]:
        return [tree for top in project_folders(self._project) if (tree := self._read_tree(top))]

    def _read_tree(self, top: str) -> _Tree | None:
        files = sorted(
            folder.prefix + name
            for folder in self._folders_under(top)
            for name in self._candidates_in(folder)
            if name.lower().endswith(PROJECT_EXTENSIONS)
        )
        if not files:
            return None
        uses = read_project_uses(top, files, self._project.cache_dir)
        tree = _Tree(files, defaultdict(list), [], defaultdict(dict))
        folder_key = cache(_folder_key)
        for index, images in uses.maps.items():
            folder, name = os.path.split(files[index])
            tree.maps[folder_key(folder)][name] = None if images is None else list(map(os.fsdecode, images))
        for relative, stored_uses in uses.by_folder.items():
            folder = prefix_of(os.path.normpath(os.path.join(top, os.fsdecode(relative))))
            tree.by_folder[_folder_key(folder)].append((folder, stored_uses))
        tree.damaged.extend(
            Damage(warning(d.code, d.message, files[d.file]), d.mentions, d.is_common) for d in uses.damaged
        )
        return tree

    def _folders_under(self, top: str) -> Iterator[Folder]:
        """Walk the folder. Excluded folders count too, since a folder that has no assets may hold the scenes."""
        is_shallow = is_general_folder(top) and top not in self._project.paths
        return self._project.listings.walk(top, lambda _: is_shallow)

    def _candidates_in(self, folder: Folder) -> list[str]:
        """Return the names of the files that could refer to an asset."""
        key = os.path.abspath(folder.prefix)
        if key not in self._candidates:
            names = [name for name in folder.files if not name.endswith(BUILD_SUFFIXES)]
            self._candidates[key] = [name for name in names if name.lower().endswith(_EXTENSIONS)]
        return self._candidates[key]


def _folder_key(prefix: str) -> str:
    """Return a key for the folder that ignores letter case, as a project from Windows or macOS may."""
    return folded_name(os.path.realpath(prefix or "."))


def _is_other_file(written: str, actual: str) -> bool:
    """Return whether the written path leads to another file, as it can on a disk that tells letter cases apart."""
    try:
        return not os.path.samefile(written, actual)
    except OSError:
        return False
