"""Image files of kinds that Pillow does not write, byte by byte."""

import struct
import zlib


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def raw_png(width, depth, color_type, row, *extra, height=1):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n"
        + header
        + b"".join(extra)
        + chunk(b"IDAT", zlib.compress(b"\0" + row))
        + chunk(b"IEND", b"")
    )


def bmp32(*alphas):
    pixels = b"".join(bytes([9, 9, 9, alpha]) for alpha in alphas)
    return b"BM" + struct.pack("<IIIIiiHHIIiiII", 54 + len(pixels), 0, 54, 40, len(alphas), 1, 1, 32, *[0] * 6) + pixels


def tga(bits, flags, pixels, kind=2, palette=b"", size=(2, 1)):
    colors = (1, kind, 0, 2, 4 * len(palette)) if palette else (0, kind, 0, 0, 0)
    return struct.pack("<x2B2HB4x2H2B", *colors, *size, bits, flags) + palette + pixels


def dds(fourcc, pixels, dxgi=None):
    head = b"DDS " + struct.pack("<7I44x2I4s20x5I", 124, 0x1007, 1, 2, 0, 0, 0, 32, 4, fourcc, 0x1000, 0, 0, 0, 0)
    return head + (struct.pack("<5I", dxgi, 3, 0, 1, 0) if dxgi else b"") + pixels


def masked_dds(flags, bits, masks, pixels):
    plain = dds(bytes(4), pixels)
    return plain[:80] + struct.pack("<I4x5I", flags, bits, *masks) + plain[108:]


def tga_attributes(data, kind):
    """With version 2's extension area, whose last byte says what the alpha is."""
    return data + struct.pack("<H492xB", 495, kind) + struct.pack("<2I", len(data), 0) + b"TRUEVISION-XFILE.\0"


def bmp(bits, masks, pixels, header=56, compression=3, size=(2, 1)):
    info = struct.pack(f"<IiiHHI20x{len(masks)}I", header, *size, 1, bits, compression, *masks).ljust(header, b"\0")
    return b"BM" + struct.pack("<III", 14 + len(info) + len(pixels), 0, 14 + len(info)) + info + pixels


def psd(mode, planes, layers=None, depth=8, packed=False, resources=(), blocks=b"", palette=b"", version=1):
    """Two pixels wide and one high. `resources` are pairs of a number and its bytes."""
    listed = b"".join(
        b"8BIM" + struct.pack(">H2xI", n, len(body)) + body + bytes(len(body) % 2) for n, body in resources
    )
    layer_section = struct.pack(">Ih", 2, layers) if layers else bytes(8) + blocks if blocks else b""
    head = b"8BPS" + struct.pack(">H6xHIIHH", version, len(planes), 1, 2, depth, mode)
    sections = b"".join(struct.pack(">I", len(section)) + section for section in (palette, listed, layer_section))
    rows = [bytes([len(plane) - 1]) + plane if packed else plane for plane in planes]
    lengths = b"".join(struct.pack(">H", len(row)) for row in rows if packed)
    return head + sections + struct.pack(">H", packed) + lengths + b"".join(rows)


def gif(*frames):
    """Two pixels wide, from (pixels, disposal, whether colour 0 is clear)."""
    data = b"GIF89a" + struct.pack("<HHBBB", 2, 1, 0x80, 0, 0) + bytes([9, 9, 9, 99, 99, 99])
    for (first, second), disposal, keyed in frames:
        packed = 4 | first << 3 | second << 6 | 5 << 9  # clear code, two pixels, end code: three bits each
        data += struct.pack("<BBBBHBB", 0x21, 0xF9, 4, disposal << 2 | keyed, 7, 0, 0)
        data += struct.pack("<B4HBBBHB", 0x2C, 0, 0, 2, 1, 0, 2, 2, packed, 0)
    return data + b";"
