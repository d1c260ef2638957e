"""Image files to RGBA pictures, with the transparency that an engine would see."""

IMAGE_EXTENSIONS = frozenset(
    {"png", "apng", "gif", "webp", "bmp", "tga", "dds", "qoi", "psd", "tif", "tiff", "jpg", "jpeg", "aseprite", "ase"}
)
