"""An asset as a run knows it: where it lies, its settings, its job and its outputs."""

import os
from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from assetproc.diagnostics import Diagnostic
from assetproc.engines.references import StatedUse
from assetproc.files.sources import InputFile, portable_name
from assetproc.kinds.jobs import AssetSpec, Job
from assetproc.kinds.kind import Kind
from assetproc.settings import Settings


class MeasuredMember(Protocol):
    @property
    def input_files(self) -> list[InputFile]: ...


FilesRead = dict[str, Sequence[MeasuredMember]]  # This maps an asset's path to what each member of its job read.


class Place(Struct, frozen=True, gc=False):
    """One folder of assets, as three prefixes to which a file's name is added."""

    source: str  # This is the folder as the user typed it.
    output: str
    from_root: str  # This one has forward slashes on every system.


class Asset(Struct, frozen=True, gc=False):
    path: str
    name: str
    place: Place
    kind: Kind
    settings: Settings
    suffixes: tuple[str, ...]  # A build writes one output for each, under the asset's name with the suffix added.
    job: Job
    member: int = 0  # This is the asset's index among the job's members.
    uses: Sequence[StatedUse] = ()  # These are the ways in which the game's project uses the asset.
    # These are the warnings for the damaged project files that seem to use an asset of the job.
    damaged_files: Sequence[Diagnostic] = ()
    related_uses: Sequence[StatedUse] = ()  # These are the uses of the job's other members and dependencies.

    @property
    def from_root(self) -> str:
        """Return the asset's path as an export, the gallery or a config names it."""
        return portable_name(self.place.from_root + self.name)

    @property
    def is_in_doubt(self) -> bool:
        """Return whether a damaged project file may have made the record wrong. If so, old outputs must stay."""
        return bool(self.damaged_files)

    @property
    def spec(self) -> AssetSpec:
        return self.job.members[self.member]

    def inputs(self, files_read: FilesRead) -> list[str]:
        """Return the files that the asset's record is made from, as far as they are known. Its own file is first."""
        paths, measured = [self.path], files_read.get(self.path)
        for index, spec in enumerate(self.job.members):
            read = [os.fsdecode(file.reference) for file in measured[index].input_files] if measured else []
            folder, name = os.path.split(spec.path)
            paths += [os.path.join(folder, reference) for reference in (name, *spec.atlases, *read)]
        paths += [file for stated in (*self.uses, *self.related_uses) for file in stated.files + stated.via]
        return list(dict.fromkeys(paths))

    def output(self, suffix: str) -> str:
        return self.place.output + self.name + suffix
