"""Parses MonoGame's .mgcb and XNA's .contentproj into the items that they build."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

from assetproc.files.text import decode_text

_MGCB_OPTION = re.compile(r"[/-]+(\w+)[:=](.*)")
_MGCB_FLAGS = {"p": "processor", "P": "processorparam", "b": "build", "w": "workingdir"}
_PARAMETER_PREFIX = "ProcessorParameters_"


class Item(NamedTuple):
    name: str  # This is the file's path from the project's folder.
    processor: str | None  # This is None for a file that is only copied.
    parameters: dict[str, str]  # The keys are in lower case.

    def is_on(self, parameter: str) -> bool:
        return self.parameters.get(parameter.lower(), "").lower() == "true"


def read_items(data: bytes, extension: str) -> list[Item]:
    """Return the project's items in order. Raise ValueError or ParseError if it is damaged."""
    return list(_mgcb_items(decode_text(data, "strict")) if extension == ".mgcb" else _contentproj_items(data))


def _mgcb_items(text: str) -> Iterator[Item]:
    options = [match.groups() for line in text.splitlines() if (match := _MGCB_OPTION.fullmatch(line.strip()))]
    if not options:
        raise ValueError("it has no line such as /build:hero.png")
    folder, processor = "", ""
    parameters: dict[str, str] = {}
    for flag, value in options:
        option = _MGCB_FLAGS.get(flag, flag.lower())
        source = posixpath.join(folder, value.partition(";")[0].strip().strip('"').replace("\\", "/"))
        if option == "processor":
            processor, parameters = value.strip(), {}
        elif option == "processorparam":
            name, _, setting = value.replace(":", "=").partition("=")
            parameters = parameters | {name.strip().lower(): setting.strip()}
        elif option == "workingdir":
            folder = source
        elif option in ("build", "copy"):
            yield Item(source, processor if option == "build" else None, parameters)


def _contentproj_items(data: bytes) -> Iterator[Item]:
    for item in ElementTree.fromstring(data.lstrip()).iterfind(".//*[@Include]"):
        fields = {child.tag.rpartition("}")[2]: (child.text or "").strip() for child in item}
        name = unquote(item.attrib["Include"]).replace("\\", "/")
        if item.tag.rpartition("}")[2] == "Compile":
            keys = (key for key in fields if key.startswith(_PARAMETER_PREFIX))
            parameters = {key.removeprefix(_PARAMETER_PREFIX).lower(): fields[key] for key in keys}
            yield Item(name, fields.get("Processor", ""), parameters)
        elif fields.get("CopyToOutputDirectory", "Never") != "Never":
            yield Item(name, None, {})
