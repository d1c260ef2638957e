"""Errors and warnings. Their codes are stable, and docs/diagnostics.md explains each."""

import re
from enum import StrEnum
from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning"]


class Code(StrEnum):
    # An asset cannot be measured.
    UNREADABLE = "unreadable"
    LFS_POINTER = "lfs-pointer"
    MISSING_REFERENCE = "missing-reference"
    MISSING_READER = "missing-reader"
    NON_FINITE = "non-finite"
    TOO_LARGE = "too-large"
    BAD_SETTING = "bad-setting"
    UNVERIFIED = "unverified"
    CRASHED = "crashed"
    # Its shapes may not be what was meant.
    EMPTY = "empty"
    STRAY_MARKERS = "stray-markers"
    LOOKS_LIKE_SHEET = "looks-like-sheet"
    GUESSED_GRID = "guessed-grid"
    BAD_ATLAS = "bad-atlas"
    FAINT_PIXELS = "faint-pixels"
    FAR_ORIGIN = "far-origin"
    LOOSE_FIT = "loose-fit"
    NOT_POSED = "not-posed"
    BAD_COLLIDER = "bad-collider"
    BAD_ANIMATION = "bad-animation"
    # Something is wrong with the folder or the outputs.
    NOT_AN_ASSET = "not-an-asset"
    NO_ASSETS = "no-assets"
    CASE_COLLISION = "case-collision"
    UNWRITABLE = "unwritable"
    NOT_EXPORTED = "not-exported"
    MISSING = "missing"
    STALE = "stale"
    ORPHAN = "orphan"
    UNUSED_RULE = "unused-rule"
    # There is one of these for each check.* setting.
    MAX_FILE_KB = "max-file-kb"
    MAX_IMAGE_SIZE = "max-image-size"
    POWER_OF_TWO = "power-of-two"
    REQUIRE_MARKERS = "require-markers"
    REQUIRE_CONVEX = "require-convex"
    MAX_POLYGONS = "max-polygons"
    MAX_TRIANGLES = "max-triangles"
    MAX_GEOMETRIES = "max-geometries"
    MIN_EXTENT = "min-extent"
    MAX_EXTENT = "max-extent"
    NAME_PATTERN = "name-pattern"
    REQUIRE_SHAPES = "require-shapes"
    REQUIRE_COLLIDER = "require-collider"
    MAX_COLLIDERS = "max-colliders"
    MAX_COLLIDER_TRIANGLES = "max-collider-triangles"
    MAX_COLLIDER_GAP = "max-collider-gap"
    WATERTIGHT = "watertight"
    MAX_CLIP_REACH = "max-clip-reach"


class Diagnostic(Struct, frozen=True):
    """One error or warning. Its message says what is wrong, and then what to do."""

    path: str
    severity: Severity
    code: Code
    message: str

    def __str__(self) -> str:
        return about(self.path, f"{self.severity} {self.code}: {self.message}")


def warning(code: Code, message: str, path: str = "") -> Diagnostic:
    """Make a warning. Code that measures an asset leaves out the path, and the pipeline adds it."""
    return Diagnostic(path, "warning", code, message)


def error(code: Code, message: str, path: str = "") -> Diagnostic:
    return Diagnostic(path, "error", code, message)


class AssetError(Exception):
    """Raised when one asset fails. The run goes on with the others."""

    def __init__(self, code: Code, message: str, path: str = "") -> None:
        """`path` names the file that is to blame, if it is not simply the asset."""
        super().__init__(message)
        self.code, self.path = code, path


class UsageError(Exception):
    """Raised when the paths, the options or the config are wrong, so that nothing can be done."""


def missing_library(purpose: str, extra: str) -> AssetError:
    """Return the error for work that needs one of the package's optional extras."""
    return AssetError(
        Code.MISSING_READER,
        f"{purpose} needs the '{extra}' extra; run pip install \".[{extra}]\" in assetproc's source folder",
    )


_UNPRINTABLE = (
    *(*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029),  # These are control characters and line separators.
    *(0x061C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)),  # These reorder the text around them.
    *(*range(0xD800, 0xE000), 0xFFFE, 0xFFFF),  # These are not characters. Some stand for bytes that are not UTF-8.
)
# GitHub obeys a line that starts with "::". Both GitHub and Azure obey "##[" or "##vso[" anywhere in a line.
_CI_COMMAND = r"^\s*:(?=:)|#(?=#(vso)?\[)"
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in _UNPRINTABLE}


def printable(text: str) -> str:
    """Return the text on one line, with nothing in it that a terminal or a CI system would act on."""
    if "::" in text or "##" in text:
        text = re.sub(_CI_COMMAND, lambda found: f"\\x{ord(found[0][-1]):02x}", text)
    return text if text.isprintable() else text.translate(_ESCAPES)


def about(path: str, text: str) -> str:
    """Return a printable line about a file. A name that looks like a CI command stays a usable path."""
    return printable(f"{'./' if path.lstrip().startswith('::') else ''}{path}: {text}")
