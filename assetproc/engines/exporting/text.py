"""Names and numbers, as every export writes them."""

from collections import Counter
from collections.abc import Collection, Sequence


def distinct(names: Sequence[str], reserved: Collection[str] = ()) -> list[str]:
    """Make the names unique. A repeat becomes name#2, name#3 and so on, skipping any such name that is in use."""
    taken = {*names, *reserved}
    counts = Counter(reserved)
    result = []
    for name in names:
        counts[name] += 1
        while counts[name] > 1 and f"{name}#{counts[name]}" in taken:
            counts[name] += 1
        result.append(name if counts[name] == 1 else f"{name}#{counts[name]}")
    return result


def number(value: float) -> str:
    """Return a number as a sidecar writes it, with no needless ".0"."""
    return repr(value).removesuffix(".0")
