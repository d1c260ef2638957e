"""What to tell the user when an image will not decode: that it is damaged, or that its kind is not supported."""

import struct

from assetproc.diagnostics import AssetError, Code

SUPPORTED = "assetproc reads PNG, Aseprite, GIF, WebP, BMP, TGA, DDS, QOI, PSD, TIFF and JPEG"


def unsupported(kind: str, remedy: str = f"convert it to a plain PNG ({SUPPORTED})") -> AssetError:
    return AssetError(Code.UNREADABLE, f"{kind} is not supported; {remedy}")


def explain(fault: Exception) -> Exception:
    """Pillow's decoders answer damage with nearly every kind of exception, so each kind means the same."""
    if isinstance(fault, AssetError | MemoryError):
        return fault
    is_cut_short = isinstance(fault, IndexError | EOFError | struct.error)
    cause = "it ends too soon" if is_cut_short else str(fault) or type(fault).__name__
    return AssetError(Code.UNREADABLE, f"the image is damaged ({cause}); restore it or export it again")
