"""Identifies an image's format from its first bytes. The main process uses this, so it must not import Pillow."""

import re

from assetproc.formats.images import IMAGE_FORMATS, ImageFormat

HEAD_BYTES = 1024  # This much of a file is enough to match any signature.

# These formats are recognised only so that the error can name them.
_UNSUPPORTED = {
    "AVIF": rb".{4}ftyp.{0,32}avi[fs]",
    "HEIF": rb".{4}ftyp(hei[cmsx]|hev[cx]|m[is]f1)",
    "JPEG XL": rb"\xff\x0a|\x00\x00\x00\x0cJXL ",
    "JPEG 2000": rb"\xff\x4f\xff\x51|\x00\x00\x00\x0cjP  ",
    "JPEG XR": rb"II\xbc",
    "KTX": rb"\xabKTX",
    "Basis Universal": rb"sB\x13\x00",
    "ASTC": rb"\x13\xab\xa1\x5c",
    "PVR": rb"PVR\x03|.{44}PVR!|CCZ[!p]",
    "PKM": rb"PKM [12]0",
    "VTF": rb"VTF\x00",
    "XNB": rb"XNB",
    "OpenEXR": rb"\x76\x2f\x31\x01",
    "Radiance HDR": rb"#\?(RADIANCE|RGBE)",
    "XCF": rb"gimp xcf",
    "PDN": rb"PDN3",
    "KRA": rb"PK.{0,96}application/x-krita",
    "OpenRaster": rb"PK.{0,96}image/openraster",
    "ICO": rb"\x00\x00[\x01\x02]\x00[^\x00]\x00",
    "ICNS": rb"icns",
    "MNG": rb"\x8aMNG",
    "PCX": rb"\x0a[\x00\x02-\x05]\x01[\x01\x02\x04\x08]",
    "Netpbm": rb"P[1-7]\s",
    "PDF": rb"%PDF",
    "SVG": rb"(\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*<svg",
}
# Adobe's colour swatches and 3ds Max's text scenes share the .ase extension with Aseprite.
_OTHER_ASE = rb"ASEF|(\xef\xbb\xbf)?\s*\*[0-9A-Z_]{4}"


def format_of(data: bytes, name: str = "") -> ImageFormat | None:
    """Return the format of the file that has these bytes and this file name, or None if no reader supports it."""
    extension = name.rpartition(".")[2].lower()
    candidates = (format for format in IMAGE_FORMATS if not format.needs_extension or extension in format.extensions)
    return next((format for format in candidates if re.match(format.signature, data, re.DOTALL)), None)


def unsupported_format_of(data: bytes) -> str | None:
    """Return the name of the file's format, if it is a well-known one that has no reader."""
    return next((name for name, start in _UNSUPPORTED.items() if re.match(start, data[:HEAD_BYTES], re.DOTALL)), None)


def is_another_programs_ase(head: bytes) -> bool:
    """Return whether an .ase file that starts with these bytes holds Adobe swatches or a 3ds Max scene.

    An empty file, a damaged file and a Git LFS pointer return False, so that the build reports them.
    """
    return format_of(head) is None and re.match(_OTHER_ASE, head) is not None
