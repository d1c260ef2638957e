"""Tells a file's format from its first bytes. The parent process uses this too, so it imports no library."""

import re

HEAD_BYTES = 1024  # enough for every test here

_READ = {
    "PNG": rb"\x89PNG",
    "Aseprite": rb".{4}\xe0\xa5.{6}[\x08\x10\x20]\x00",  # before those that its first field, a length, could spell
    "GIF": rb"GIF8",
    "WebP": rb"RIFF.{4}WEBP",
    "BMP": rb"BM",
    "DDS": rb"DDS ",
    "QOI": rb"qoif",
    "PSD": rb"8BPS",
    "TIFF": rb"II[*+]\x00|MM\x00[*+]",
    "JPEG": rb"\xff\xd8",
}
_NOT_READ = {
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
_OTHER_ASE = rb"ASEF|(\xef\xbb\xbf)?\s*\*[0-9A-Z_]{4}"  # Adobe's swatches, and 3ds Max's text scenes

_ANY_READ = re.compile(b"|".join(b"(?P<%s>%s)" % (name.encode(), start) for name, start in _READ.items()), re.DOTALL)


def format_of(data: bytes) -> str | None:
    """One of the formats that assetproc reads. TGA has no signature."""
    match = _ANY_READ.match(data)
    return match.lastgroup if match else None


def unsupported_format_of(data: bytes) -> str | None:
    return next((name for name, start in _NOT_READ.items() if re.match(start, data[:HEAD_BYTES], re.DOTALL)), None)


def is_another_programs_ase(head: bytes) -> bool:
    """Not so for an empty or damaged file or an LFS pointer, each of which must be reported."""
    return format_of(head) is None and re.match(_OTHER_ASE, head) is not None
