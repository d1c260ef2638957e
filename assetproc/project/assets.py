"""The plan of a run: each asset with its settings and outputs, and the outputs on disk that belong to none."""

import os
from collections import defaultdict
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from assetproc.diagnostics import Code, Diagnostic, error
from assetproc.files.paths import prefix_of, relative_prefix
from assetproc.files.sources import InputFile, portable_name
from assetproc.process import Job
from assetproc.project.atlas_index import Descriptions
from assetproc.project.discovery import list_folder
from assetproc.project.file_kinds import (
    BUILD_ENDINGS,
    SIDECAR_ENDINGS,
    STRIPPED_ENDING,
    asset_kind,
    is_asset,
    source_of,
)
from assetproc.project.folders import Visit, below_root, visits
from assetproc.project.masks import Masks
from assetproc.project.project import Project
from assetproc.settings import Settings
from assetproc.settings.model import ModelSettings
from assetproc.settings.sprite import SpriteSettings

FilesRead = dict[str, list[InputFile]]  # by asset


class Place(Struct, frozen=True, gc=False):
    """One folder of assets, as prefixes to which a file's name is added."""

    source: str  # as the user typed it
    output: str
    from_root: str  # with forward slashes


class Asset(Struct, frozen=True, gc=False):
    path: str
    name: str
    place: Place
    settings: Settings
    shape_settings: SpriteSettings | ModelSettings  # the part of them that decides its record
    atlases: tuple[str, ...]
    endings: tuple[str, ...]  # of the outputs that a build gives it

    @property
    def from_root(self) -> str:
        """Its path as an export, a gallery or a config names it."""
        return portable_name(self.place.from_root + self.name)

    @property
    def job(self) -> Job:
        return Job(self.path, self.shape_settings, self.atlases)

    def inputs(self, files_read: FilesRead) -> list[str]:
        """The files that its record is made from, so far as they are known yet. Its own comes first."""
        read = [os.fsdecode(file.reference) for file in files_read.get(self.path, ())]
        # A file on another drive has an absolute path.
        return [os.path.join(self.place.source, name) for name in dict.fromkeys([self.name, *self.atlases, *read])]

    def output(self, ending: str) -> str:
        return self.place.output + self.name + ending


class Plan(Struct):
    project: Project
    assets: list[Asset] = []
    diagnostics: list[Diagnostic] = []
    orphans: dict[str, str] = {}  # each with the path of its lost asset, which is gone or has become a mask
    unwanted: dict[str, list[str]] = {}  # by asset: endings of outputs on disk that today's settings do not ask for
    temporaries: list[str] = []
    linked: set[str] = set()  # prefixes of output folders that lie behind a link
    unlisted_sources: list[str] = []  # prefixes of folders that cannot be listed; each has its diagnostic
    unlisted_outputs: list[Diagnostic] = []  # which matter only to a command that looks after the outputs


def make_plan(project: Project) -> Plan:
    plan, masks = Plan(project), Masks(project)
    taken: dict[str, set[str]] = defaultdict(set)  # by folder, since overlapping PATHs reach a file twice
    for visit in visits(project, masks):
        if isinstance(visit, Diagnostic):
            plan.diagnostics.append(visit)
        else:
            _add_folder(plan, visit, masks, taken[os.path.abspath(visit.sources.prefix)])
    plan.assets.sort(key=attrgetter("path"))
    plan.diagnostics += project.unused_rules((asset.from_root for asset in plan.assets), not plan.unlisted_sources)
    return plan


def plan_one_file(project: Project, folder: str, name: str) -> list[Asset]:
    """The file as an asset, unless it is excluded. It may lie anywhere, since it is to get no output."""
    prefix = prefix_of(folder or ".")
    names = project.selected(prefix, [name] if is_asset(prefix, name) else [])
    assets = _assets(project, Descriptions(list_folder(prefix), None), Place(prefix, "", ""), names)
    return [replace(asset, endings=()) for asset in assets]


def _add_folder(plan: Plan, visit: Visit, masks: Masks, taken: set[str]) -> None:
    project, prefix = plan.project, visit.sources.prefix
    place = Place(prefix, visit.outputs.prefix, relative_prefix(prefix, project.root))
    _note_unlisted(plan, visit)
    files = visit.sources.files if visit.names is None else [n for n in visit.names if not _is_gone(prefix + n)]
    found = [name for name in files if name not in taken and is_asset(prefix, name)]
    taken.update(found)
    names = [name for name in project.selected(prefix, found) if not masks.sprites_of(prefix + name)]
    if names and project.request.destination:
        below_root(project, prefix)  # refuses a folder outside the root
    descriptions = Descriptions(visit.sources, project.cache_dir)
    assets = _assets(project, descriptions, place, names)
    plan.assets += assets
    damaged = project.not_excluded(prefix, [name for name in descriptions.warnings if name not in taken])
    taken.update(damaged)
    plan.diagnostics += [descriptions.warnings[name] for name in damaged]

    plan.temporaries += visit.outputs.temporaries
    if visit.outputs.linked:
        plan.linked.add(place.output)
    wanted = {asset.name + ending for asset in assets for ending in asset.endings}
    _add_strays(plan, visit, masks, set(names), taken, sorted(set(visit.outputs.files) - wanted - taken))


def _assets(project: Project, descriptions: Descriptions, place: Place, names: list[str]) -> list[Asset]:
    settings_of = project.settings_in(place.source)
    sidecars = tuple(SIDECAR_ENDINGS[format] for format in project.formats)
    assets = []
    for name in names:
        settings, path = settings_of(name), place.source + name
        endings = sidecars if settings.sidecar else ()
        if asset_kind(name) == "model":
            assets.append(Asset(path, name, place, settings, settings.model, (), endings))
        else:
            if settings.sprite.strip_markers and settings.sidecar:
                endings += (STRIPPED_ENDING,)
            atlases = descriptions.candidates(name, settings.sprite)
            assets.append(Asset(path, name, place, settings, settings.sprite, atlases, endings))
    return assets


def _note_unlisted(plan: Plan, visit: Visit) -> None:
    """A named file's folder counts too, since an atlas there would be missed. One that is gone holds nothing."""
    for folder in (visit.sources,) if visit.outputs is visit.sources else (visit.sources, visit.outputs):
        if folder.fault and not isinstance(folder.fault, FileNotFoundError | NotADirectoryError):
            message = f"cannot list the folder ({folder.fault.strerror}); check its permissions"
            if folder is visit.sources:
                plan.unlisted_sources.append(folder.prefix)
                plan.diagnostics.append(error(Code.UNREADABLE, f"{message}, or exclude it", folder.prefix or "."))
            else:
                plan.unlisted_outputs.append(error(Code.UNREADABLE, message, folder.prefix))


def _add_strays(plan: Plan, visit: Visit, masks: Masks, assets: set[str], taken: set[str], files: list[str]) -> None:
    """Sort out the files of an output folder that no asset asks for."""
    prefix = visit.sources.prefix
    named = None if visit.names is None else set(visit.names)
    for name in files:
        source = source_of(name) if name.endswith(BUILD_ENDINGS) else None
        if source is None or (named is not None and source not in named):
            continue
        if source in assets:
            plan.unwanted.setdefault(prefix + source, []).append(name[len(source) :])
        elif (_is_gone(prefix + source) or masks.sprites_of(prefix + source)) and plan.project.selected(
            prefix, [source]
        ):
            plan.orphans[visit.outputs.prefix + name] = prefix + source
            taken.add(name)


def _is_gone(path: str) -> bool:
    """Only a sure "no such file" counts: a folder that cannot be read must not make orphans of its outputs."""
    try:
        os.lstat(path)
    except OSError as fault:
        return isinstance(fault, FileNotFoundError | NotADirectoryError)
    return False
