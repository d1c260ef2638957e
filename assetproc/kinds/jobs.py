"""The work that a worker process is given, and the results that it returns."""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec import Struct

from assetproc.diagnostics import Diagnostic
from assetproc.engines.references import Use
from assetproc.files.sources import Sources
from assetproc.sidecar.records import Sidecar


class AssetSpec(Struct, frozen=True, gc=False):
    """One asset, with everything that decides its record apart from the contents of files."""

    path: str
    settings: Any  # This is the table of settings for the asset's kind, such as SpriteSettings.
    atlases: tuple[str, ...] = ()  # These atlas files may belong to an image. The paths start from its folder.
    uses: tuple[Use, ...] = ()  # These are the ways in which the game's project uses an image, the commonest first.
    may_guess: bool = True  # An image that nothing else cuts may be cut on a confident guess.


class Job(Struct, frozen=True, gc=False):
    """Assets of one kind that are measured together, and are cached together. Most jobs have one member."""

    members: tuple[AssetSpec, ...]
    # These are other assets that the members are made from. Their paths start from the first member's folder.
    dependencies: tuple[AssetSpec, ...] = ()


class OpenJob(NamedTuple):
    """A job in a worker. Each member's files must be read through its Sources, so that the cache knows of them."""

    job: Job
    sources: list[Sources]


class BatchStep(Struct, frozen=True):
    """A step that is quicker when it takes the values of many jobs at once. Call it to take a single job's.

    If `run` raises an error, it is run again for each value alone. So a failed run must not change the values.
    """

    run: Callable[[list[Any]], list[Any]]

    def __call__(self, value: Any) -> Any:
        return self.run([value])[0]


class Result(Struct, frozen=True, array_like=True, gc=False):
    """The result of measuring one member."""

    record: Sidecar | None  # This is None if the asset failed.
    diagnostics: list[Diagnostic]
    stripped: bytes | None = None  # A sprite's image without its markers, as a PNG.
    decisions: list[str] = []  # These say what decided a sprite's cut and origin, for `show` and -v.
    is_tileset: bool = False  # The project or a guess says that a sprite's frames are tiles.
    has_clear_pixels: bool = False  # Some frame of a sprite has a pixel that is not solid.
    chosen_frames: list[int] = []  # The user chose these frames' shapes, by a setting or by drawing them.


def cite(source: int | str) -> str:
    """Return a placeholder in a message for the file that states one of a spec's uses, or that holds a setting.

    A job does not know the names of those files, so that renaming a scene does not rebuild the images in it.
    """
    return f"\0{source}\0"
