"""Reads the arrays of a COLLADA <geometry> or <controller>. Each <input> element refers to one <source> array."""

from xml.etree.ElementTree import Element

import numpy as np

from assetproc.formats.meshes.limits import damaged
from assetproc.formats.meshes.readers.collada.document import Ids, int_attribute, values
from assetproc.geometry.arrays import Floats


def find_input(element: Element, semantic: str) -> Element:
    found = element.find(f"input[@semantic='{semantic}']")
    if found is None:
        raise damaged(f"a <{element.tag}> has no {semantic} input")
    return found


def input_column(element: Element, semantic: str) -> slice:
    """Return the slice that selects one input's indices from a list in which all the inputs are interleaved."""
    stride = 1 + max((int_attribute(each, "offset", 0) for each in element.iterfind("input")), default=0)
    return slice(int_attribute(find_input(element, semantic), "offset", 0), None, stride)


def source_rows(element: Element, semantic: str, ids: Ids, width: int) -> Floats:
    """Return an input's points, matrices or weights as an (n, width) array."""
    accessor, array = _source(element, semantic, ids, "float_array", "int_array")
    numbers = values(array)
    # A <param> without a name marks a value to skip. A matrix has a single <param> for all its 16 values.
    named = [index for index, param in enumerate(accessor.iterfind("param")) if param.get("name")]
    columns = named[:width] if len(named) > 1 else list(range(width))
    count, offset = int_attribute(accessor, "count", 0), int_attribute(accessor, "offset", 0)
    stride = max(int_attribute(accessor, "stride", 1), columns[-1] + 1)
    # Some exporters state the count of numbers instead of the count of rows, so limit it to the rows that exist.
    count = min(count, (len(numbers) - offset - columns[-1] - 1) // stride + 1)
    rows = np.zeros((max(count, 0), width))
    for place, column in enumerate(columns):
        rows[:, place] = numbers[offset + column :: stride][: len(rows)]
    return rows


def source_names(element: Element, semantic: str, ids: Ids) -> tuple[list[str], bool]:
    """Return an input's names, and whether they are XML ids rather than scoped ids (sids)."""
    _, array = _source(element, semantic, ids, "Name_array", "IDREF_array", "SIDREF_array")
    return (array.text or "").split(), array.tag == "IDREF_array"


def _source(element: Element, semantic: str, ids: Ids, *tags: str) -> tuple[Element, Element]:
    """Return an input's <accessor> element and its array element."""
    source = ids.follow(find_input(element, semantic).get("source", ""), "source")
    accessor = source.find("technique_common/accessor")
    if accessor is None:
        raise damaged(f"the source {source.get('id')!r} has no <accessor>")
    array = next((child for child in source if child.tag in tags), None)
    return accessor, ids.follow(accessor.get("source", ""), *tags) if array is None else array
