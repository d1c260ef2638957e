"""What the rest of assetproc needs to know about a kind of asset."""

from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from assetproc.engines.references import StatedUse
from assetproc.kinds.jobs import AssetSpec
from assetproc.settings import Settings

# A rule of `check` takes an asset's record, the rule's value and the asset's settings. It returns what is wrong.
Rule = Callable[[Any, Any, Settings], str | None]
FileRule = Callable[[AssetSpec], str | None]  # This kind of rule reads the asset again, so it runs in a worker.
Row = dict[str, str]  # One row of a table that `show` prints, by the columns' headings.
Report = Iterator[str | list[Row]]  # Lines of text, and tables.


class Referrers(Protocol):
    """The part of the project's index that tells a kind what refers to an asset. A folder is a prefix, like "art/"."""

    def atlases_of(self, prefix: str, name: str) -> tuple[str, ...]: ...

    def uses_of(self, prefix: str, name: str) -> Sequence[StatedUse]: ...

    def maps_in(self, prefix: str) -> dict[str, list[str] | None]: ...

    def files_matching(self, prefix: str, globs: Sequence[str]) -> list[str]: ...


T = TypeVar("T")
Planner = Callable[[str, str, Settings, Referrers], T]  # This takes an asset's folder, file name and settings.


def _nothing(*_: object) -> tuple[str, ...]:
    return ()


class Kind(NamedTuple):
    """The functions here run while a build is planned, so they must be quick and must not import numpy."""

    name: str  # This also names the kind's package, its table in the config, and its package in the gallery.
    extensions: frozenset[str]
    specify: Planner[AssetSpec]
    # This returns the other assets that the asset is made from, by their paths from its folder.
    dependencies: Planner[Sequence[str]] = _nothing
    # This returns the files that only serve the asset and so get no sidecar, such as masks, by paths from its folder.
    helper_files: Planner[Sequence[str]] = _nothing
    # This tells by its bytes whether a helper file is an asset in its own right after all.
    stands_alone: Callable[[bytes], bool] | None = None
    # This returns the name of the asset's group, if it has one. The assets of a group are the members of one job.
    group: Callable[[Settings], str | None] | None = None
    # This returns the suffixes of the files that a build writes for an asset, besides its sidecars.
    extra_outputs: Callable[[Settings], tuple[str, ...]] = _nothing
    # This tells by its first bytes whether a file with one of the `shared_extensions` belongs to another program.
    is_foreign: Callable[[bytes], bool] | None = None
    shared_extensions: frozenset[str] = frozenset()
    # Few files with these extensions are assets, so one counts only if the project's index has found that it is.
    generic_extensions: frozenset[str] = frozenset()
    explained_settings: tuple[str, ...] = ()  # `show` and -v say where the values of these come from.

    def module(self, name: Literal["steps", "rules", "report"]) -> ModuleType:
        """Import one of the three modules that every kind has.

        `steps` has STEPS, the functions that take an OpenJob to a list with a Result for each member.
        `rules` has RULES, a Rule for each of its check.* settings, and FILE_RULES for those that need the file.
        `report` has `summary(record)`, `tables(record)` for `show`, and `log_lines(record)` for the log.
        """
        return import_module(f"assetproc.kinds.{self.name}.{name}")
