"""The arrays that a COLLADA <geometry> or <controller> holds, reached through its <input> elements."""

from xml.etree.ElementTree import Element

import numpy as np

from assetproc.formats.meshes.limits import damaged
from assetproc.formats.meshes.readers.collada.document import Ids, natural, values
from assetproc.geometry.arrays import Floats


def find_input(element: Element, semantic: str) -> Element:
    found = element.find(f"input[@semantic='{semantic}']")
    if found is None:
        raise damaged(f"a <{element.tag}> has no {semantic} input")
    return found


def input_column(element: Element, semantic: str) -> slice:
    """Where an input's indices lie in the element's list, in which each corner has one for every offset."""
    stride = 1 + max((natural(each, "offset", 0) for each in element.iterfind("input")), default=0)
    return slice(natural(find_input(element, semantic), "offset", 0), None, stride)


def source_rows(element: Element, semantic: str, ids: Ids, width: int) -> Floats:
    """(n, width): an input's points, matrices or weights."""
    accessor, array = _source(element, semantic, ids, "float_array", "int_array")
    numbers = values(array)
    # A <param> with no name marks a value to skip. A whole matrix is one <param>.
    named = [index for index, param in enumerate(accessor.iterfind("param")) if param.get("name")]
    columns = named[:width] if len(named) > 1 else list(range(width))
    count, offset = natural(accessor, "count", 0), natural(accessor, "offset", 0)
    stride = max(natural(accessor, "stride", 1), columns[-1] + 1)
    count = min(count, (len(numbers) - offset - columns[-1] - 1) // stride + 1)  # some exporters count the numbers
    rows = np.zeros((max(count, 0), width))
    for place, column in enumerate(columns):
        rows[:, place] = numbers[offset + column :: stride][: len(rows)]
    return rows


def source_names(element: Element, semantic: str, ids: Ids) -> tuple[list[str], bool]:
    """An input's names, and whether they are ids rather than sids."""
    _, array = _source(element, semantic, ids, "Name_array", "IDREF_array", "SIDREF_array")
    return (array.text or "").split(), array.tag == "IDREF_array"


def _source(element: Element, semantic: str, ids: Ids, *tags: str) -> tuple[Element, Element]:
    """An input's accessor and its array."""
    source = ids.follow(find_input(element, semantic).get("source", ""), "source")
    accessor = source.find("technique_common/accessor")
    if accessor is None:
        raise damaged(f"the source {source.get('id')!r} has no <accessor>")
    array = next((child for child in source if child.tag in tags), None)
    return accessor, ids.follow(accessor.get("source", ""), *tags) if array is None else array
