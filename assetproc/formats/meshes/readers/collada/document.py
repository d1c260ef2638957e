"""A COLLADA file's XML, and the links between its elements."""

import re
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from assetproc.diagnostics import AssetError, Code
from assetproc.files.text import decode_text
from assetproc.formats.meshes.limits import damaged
from assetproc.formats.meshes.readers.text import numbers
from assetproc.geometry.arrays import Floats

_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_ROOT = re.compile(rb"<((?:[-.\w]+:)?COLLADA)[\s/>]")
_CONTROL_CHARACTERS = bytes(set(range(32)) - set(b"\t\n\r"))
_BARE_AMPERSAND = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)")
_BRACKETED_NAME = re.compile(rb'="[^"<>]*<[^"<>]*>[^"<>]*"(?=[\s/>])')  # as in id="<STL_BINARY>"


class Ids:
    """The elements below one element, by tag and id, since exporters give one id to a node and to its geometry.

    Merged files repeat their ids, so a geometry or a controller looks at its own before those of the `outer` scope.
    """

    def __init__(self, scope: Element, outer: "Ids | None" = None) -> None:
        self._outer = outer
        self._elements: dict[tuple[str, str], Element] = {}
        for element in scope.iter():
            if "id" in element.attrib:
                self._elements.setdefault((element.tag, element.attrib["id"]), element)

    def find(self, url: str, *tags: str) -> Element | None:
        id = url.removeprefix("#")
        keys = [(tag, spelling) for spelling in (id, unquote(id)) for tag in tags]
        found = next((self._elements[key] for key in keys if key in self._elements), None)
        return self._outer.find(url, *tags) if found is None and self._outer else found

    def find_local(self, url: str, *tags: str) -> Element | None:
        """What an instance refers to. Exporters leave instances of what they did not write, and those draw nothing."""
        element = self.find(url, *tags)
        if element is None and url.find("#") > 0:
            raise AssetError(
                Code.MISSING_REFERENCE,
                f"{url[:200]!r} lies in another file, which is not opened; export it all as one file",
            )
        return element

    def follow(self, url: str, *tags: str) -> Element:
        element = self.find_local(url, *tags)
        if element is None:
            raise damaged(f"it refers to the {tags[0]} {url[:200]!r}, which it does not hold")
        return element


def parse(data: bytes) -> Element:
    # Prefixes are dropped, not resolved, so that all versions have the same tags and an undeclared one is no fault.
    parser, builder = expat.ParserCreate(), TreeBuilder()
    parser.buffer_text = True
    parser.StartElementHandler = lambda tag, attributes: builder.start(tag.rpartition(":")[2], attributes)
    parser.EndElementHandler = lambda tag: builder.end(tag.rpartition(":")[2])
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(_well_formed(decode_text(data).encode()), True)
    except expat.ExpatError as fault:
        raise damaged(
            f"its XML is cut short or damaged ({expat.ErrorString(fault.code)}, line {fault.lineno})"
        ) from None
    return builder.close()


def _well_formed(text: bytes) -> bytes:
    """The root element alone, on the same lines, with the names and paths that exporters forget to escape mended."""
    text = _COMMENT.sub(lambda comment: b"\n" * comment[0].count(b"\n"), text.translate(None, _CONTROL_CHARACTERS))
    root = _ROOT.search(text)
    if not root:
        raise damaged("it is not COLLADA, or is cut short: it has no <COLLADA> element")
    inside, end_tag, _ = text[root.start() :].partition(b"</%b>" % root[1])
    text = _BARE_AMPERSAND.sub(b"&amp;", b"\n" * text.count(b"\n", 0, root.start()) + inside + end_tag)
    return _BRACKETED_NAME.sub(lambda value: value[0].replace(b"<", b"&lt;"), text)


def values(element: Element) -> Floats:
    return numbers((element.text or "").encode())


def natural(element: Element, attribute: str, default: int) -> int:
    text = element.get(attribute, str(default)).strip()
    if not re.fullmatch(r"[0-9]{1,10}", text):
        raise damaged(f"the {attribute} of <{element.tag}> is {text[:40]!r}, which is not a whole number")
    return int(text)
