"""The errors for an image that cannot be decoded, because it is either damaged or of an unsupported kind."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager

from assetproc.diagnostics import AssetError, Code
from assetproc.formats.images import IMAGE_FORMATS

_NAMES = [format.name for format in IMAGE_FORMATS]
SUPPORTED = f"assetproc reads {', '.join(_NAMES[:-1])} and {_NAMES[-1]}"


def unsupported(kind: str, remedy: str = f"convert it to a plain PNG ({SUPPORTED})") -> AssetError:
    return AssetError(Code.UNREADABLE, f"{kind} is not supported; {remedy}")


@contextmanager
def reporting_damage() -> Iterator[None]:
    """Report any exception as a damaged image, because Pillow's decoders raise nearly every type on bad data."""
    try:
        yield
    except (AssetError, MemoryError):
        raise
    except Exception as error:
        is_truncated = isinstance(error, IndexError | EOFError | struct.error)
        cause = "it ends too soon" if is_truncated else str(error) or type(error).__name__
        raise AssetError(Code.UNREADABLE, f"the image is damaged ({cause}); restore it or export it again") from None
