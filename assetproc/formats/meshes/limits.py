"""The limits on a model's size, and the errors that all the model readers share."""

from assetproc.diagnostics import AssetError, Code

# These are chosen so that a model at every limit can still be built, and its sidecar loaded, in 4 GiB of memory.
MAX_NODES = 1_000_000
MAX_GEOMETRIES = 500_000
MAX_VERTICES = 200_000_000
# Each geometry lists the names of all its ancestors, so a long chain of nodes makes a sidecar grow quadratically.
MAX_PATH_NAMES = 10_000_000
MAX_NAME_BYTES = 100_000_000


def damaged(cause: str) -> AssetError:
    return AssetError(Code.UNREADABLE, f"{cause}; restore the file or export it again")


def check_limit(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise AssetError(Code.TOO_LARGE, f"the model has more than {limit:,} {things}; split it, or exclude it")
