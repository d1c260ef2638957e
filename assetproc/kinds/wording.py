"""Writes numbers and counts as `show` and the log print them."""

from collections.abc import Iterable, Sequence

WHOLE = "all"  # This labels the row of a table that is about the whole asset.


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def short_point(coordinates: Sequence[float]) -> str:
    # A rotation leaves values such as 4e-17 in place of zero, so a value that is tiny beside the others is shown as 0.
    noise = 1e-7 * max(map(abs, coordinates))
    return ", ".join(short_number(value if abs(value) > noise else 0) for value in coordinates)


def extent(sides: Iterable[float]) -> str:
    return "x".join(map(short_number, sides))


def short_number(value: float) -> str:
    """Return the number to four significant digits, but with every digit of its whole part."""
    return f"{value:.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.4g}"


def exact_point(coordinates: Sequence[float]) -> str:
    return "(" + ", ".join(str(value).removesuffix(".0") for value in coordinates) + ")"


def quote_names(names: Sequence[str]) -> str:
    """Format the first three distinct names for a message, with a count of the rest."""
    quoted = [repr(name) for name in dict.fromkeys(names)]
    return ", ".join(quoted[:3]) + (f" and {len(quoted) - 3:,} more" if len(quoted) > 3 else "")
