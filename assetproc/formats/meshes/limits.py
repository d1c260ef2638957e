"""The limits on a model, and the errors that all the readers share."""

from assetproc.diagnostics import AssetError, Code

# A model that is at all of these at once builds, and its sidecar loads, within 4 GiB.
MAX_NODES = 1_000_000
MAX_GEOMETRIES = 500_000
MAX_VERTICES = 200_000_000
# Each geometry lists its ancestors, so a chain of nodes that all draw fills its sidecar quadratically.
MAX_PATH_NAMES = 10_000_000
MAX_NAME_BYTES = 100_000_000


def damaged(cause: str) -> AssetError:
    return AssetError(Code.UNREADABLE, f"{cause}; restore the file or export it again")


def check_limit(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise AssetError(Code.TOO_LARGE, f"the model has more than {limit:,} {things}; split it, or exclude it")
