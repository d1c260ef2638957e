"""Parses a COLLADA file's XML, and resolves the references between its elements."""

import re
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from assetproc.diagnostics import AssetError, Code
from assetproc.files.text import decode_text
from assetproc.formats.meshes.limits import damaged
from assetproc.formats.meshes.readers.text import parse_numbers
from assetproc.geometry.arrays import Floats

_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_ROOT = re.compile(rb"<((?:[-.\w]+:)?COLLADA)[\s/>]")
_CONTROL_CHARACTERS = bytes(set(range(32)) - set(b"\t\n\r"))
_BARE_AMPERSAND = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)")
_BRACKETED_NAME = re.compile(rb'="[^"<>]*<[^"<>]*>[^"<>]*"(?=[\s/>])')  # as in id="<STL_BINARY>"


class Ids:
    """Looks up the elements inside `scope` by tag and id. The tag matters because exporters reuse an id across tags.

    Merged files even repeat an id within one tag. So each geometry and controller has its own Ids, which falls back on
    the `outer` Ids of the whole file.
    """

    def __init__(self, scope: Element, outer: "Ids | None" = None) -> None:
        self._outer = outer
        self._elements: dict[tuple[str, str], Element] = {}
        for element in scope.iter():
            if "id" in element.attrib:
                self._elements.setdefault((element.tag, element.attrib["id"]), element)

    def find(self, url: str, *tags: str) -> Element | None:
        """Return the element with the URL's id and one of the tags, or None."""
        id = url.removeprefix("#")
        keys = [(tag, spelling) for spelling in (id, unquote(id)) for tag in tags]
        found = next((self._elements[key] for key in keys if key in self._elements), None)
        return self._outer.find(url, *tags) if found is None and self._outer else found

    def find_local(self, url: str, *tags: str) -> Element | None:
        """Like `find`, but raise an error if the URL points into another file.

        A dangling reference is not an error, because exporters leave instances of objects that they did not export.
        """
        element = self.find(url, *tags)
        if element is None and url.find("#") > 0:
            raise AssetError(
                Code.MISSING_REFERENCE,
                f"{url[:200]!r} lies in another file, which is not opened; export it all as one file",
            )
        return element

    def follow(self, url: str, *tags: str) -> Element:
        """Like `find_local`, but also raise an error if the element is missing."""
        element = self.find_local(url, *tags)
        if element is None:
            raise damaged(f"it refers to the {tags[0]} {url[:200]!r}, which it does not hold")
        return element


def parse(data: bytes) -> Element:
    # Namespace prefixes are dropped instead of resolved. Every COLLADA version then has the same tags, and an
    # undeclared prefix does no harm.
    parser, builder = expat.ParserCreate(), TreeBuilder()
    parser.buffer_text = True
    parser.StartElementHandler = lambda tag, attributes: builder.start(tag.rpartition(":")[2], attributes)
    parser.EndElementHandler = lambda tag: builder.end(tag.rpartition(":")[2])
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(_repair_xml(decode_text(data).encode()), True)
    except expat.ExpatError as error:
        raise damaged(
            f"its XML is cut short or damaged ({expat.ErrorString(error.code)}, line {error.lineno})"
        ) from None
    return builder.close()


def _repair_xml(text: bytes) -> bytes:
    """Return only the root element, repairing the "&" and "<" that exporters forget to escape in names and paths.

    Line numbers are preserved, so that an error can quote them.
    """
    text = _COMMENT.sub(lambda comment: b"\n" * comment[0].count(b"\n"), text.translate(None, _CONTROL_CHARACTERS))
    root = _ROOT.search(text)
    if not root:
        raise damaged("it is not COLLADA, or is cut short: it has no <COLLADA> element")
    inside, end_tag, _ = text[root.start() :].partition(b"</%b>" % root[1])
    text = _BARE_AMPERSAND.sub(b"&amp;", b"\n" * text.count(b"\n", 0, root.start()) + inside + end_tag)
    return _BRACKETED_NAME.sub(lambda value: value[0].replace(b"<", b"&lt;"), text)


def values(element: Element) -> Floats:
    """Parse the element's text into a flat array of numbers."""
    return parse_numbers((element.text or "").encode())


def int_attribute(element: Element, attribute: str, default: int) -> int:
    """Parse an attribute as an integer that is 0 or more."""
    text = element.get(attribute, str(default)).strip()
    if not re.fullmatch(r"[0-9]{1,10}", text):
        raise damaged(f"the {attribute} of <{element.tag}> is {text[:40]!r}, which is not a whole number")
    return int(text)
