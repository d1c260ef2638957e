"""What MonoGame's .mgcb and XNA's .contentproj say that changes an asset's shapes."""

import os
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

from assetproc.diagnostics import UsageError
from assetproc.engines.references import resolve
from assetproc.formats.atlases.cells import Size
from assetproc.project.config.values import Values, checked
from assetproc.project.file_names import asset_kind
from assetproc.project.index.helper_files import path_key

_MAGENTA = "#ff00ff"
_UNKEYED = {"sprite.color_key": "none"}
_MGCB_OPTION = re.compile(r"[/-]+(\w+)[:=](.*)")
_MGCB_FLAGS = {"p": "processor", "P": "processorparam", "b": "build", "w": "workingdir"}
_PARAMETER_PREFIX = "ProcessorParameters_"
_STOCK_PROCESSOR = re.compile(
    r"(Effect|(Localized)?Font(Description|Texture)?|Material|Model|PassThrough|Song|SoundEffect|(Model|Sprite)?Texture"
    r"|Video)Processor|"
)


class Item(NamedTuple):
    """One asset of the project."""

    name: str  # as the project writes it
    path: str
    values: Values
    is_resized: bool = False  # to powers of two
    is_squared: bool = False

    def built_size(self, size: Size) -> Size:
        width, height = (1 << (side - 1).bit_length() for side in size) if self.is_resized else size
        return (max(width, height),) * 2 if self.is_resized and self.is_squared else (width, height)


class ContentProject(NamedTuple):
    everywhere: Values
    items: dict[str, Item]  # by `path_key`
    notes: list[str]  # of what cannot be carried over


class _Entry(NamedTuple):
    name: str
    processor: str | None  # None for a file that is only copied
    parameters: dict[str, str]  # under lower-case names


def read_content_project(path: str) -> ContentProject:
    ending = os.path.splitext(path)[1].lower()
    if ending not in (".mgcb", ".contentproj"):
        raise UsageError(f"{path}: --from takes an .mgcb or a .contentproj file")
    is_monogame = ending == ".mgcb"
    # Both pipelines key out magenta even in an image that has alpha. Only XNA's converts FBX to centimetres.
    project = ContentProject(
        {"sprite.color_key": _MAGENTA} | ({} if is_monogame else {"model.fbx_units": "cm"}), {}, []
    )
    try:
        with open(path, "rb") as file:
            data = file.read()
        entries = list(_mgcb_entries(data, project.notes) if is_monogame else _contentproj_entries(data))
    except (OSError, ValueError, LookupError, ElementTree.ParseError) as fault:
        raise UsageError(f"{path}: cannot read the project ({fault}); save it again, as UTF-8") from None

    for entry in entries:
        if kind := asset_kind(entry.name):
            item = _item(entry, kind.name, path, is_monogame)
            earlier = project.items.get(path_key(item.path))
            if earlier and earlier[2:] != item[2:]:
                project.notes.append(
                    f"'{item.name}' is built twice with different parameters, but has one sidecar, which follows the "
                    "last; copy the file to get both"
                )
            project.items[path_key(item.path)] = item
    for processor in dict.fromkeys(entry.processor or "" for entry in entries):
        if not _STOCK_PROCESSOR.fullmatch(processor):
            project.notes.append(f"the custom processor '{processor}' may do other work too; check before you drop it")
    return project


def _mgcb_entries(data: bytes, notes: list[str]) -> Iterator[_Entry]:
    lines = [line.strip() for line in data.decode("utf-8-sig").splitlines()]
    options = [match.groups() for match in map(_MGCB_OPTION.fullmatch, lines) if match]
    if not options:
        raise ValueError("it has no line such as /build:hero.png")
    unread = (line for line in lines if re.match(r"\$if |[/-]+@", line))
    notes += [f"'{line}' is not followed; check the rules for the assets that it decides" for line in unread]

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
            yield _Entry(source, processor if option == "build" else None, parameters)


def _contentproj_entries(data: bytes) -> Iterator[_Entry]:
    for item in ElementTree.fromstring(data).iterfind(".//*[@Include]"):
        fields = {child.tag.rpartition("}")[2]: (child.text or "").strip() for child in item}
        name = unquote(item.attrib["Include"]).replace("\\", "/")
        if item.tag.rpartition("}")[2] == "Compile":
            keys = (key for key in fields if key.startswith(_PARAMETER_PREFIX))
            parameters = {key.removeprefix(_PARAMETER_PREFIX).lower(): fields[key] for key in keys}
            yield _Entry(name, fields.get("Processor", ""), parameters)
        elif fields.get("CopyToOutputDirectory", "Never") != "Never":
            yield _Entry(name, None, {})


def _item(entry: _Entry, kind: str, project: str, is_monogame: bool) -> Item:
    path, where = resolve(project, entry.name), f"{project}: {entry.name}"
    if entry.processor in (None, "PassThroughProcessor") or (is_monogame and _is_compressed(path)):
        return Item(entry.name, path, _UNKEYED if kind == "sprite" else {})
    values = (_sprite_values if kind == "sprite" else _model_values)(entry.parameters, where)
    checked(values, where, "")  # a scale of 0, say, is refused now and not at the first build
    resized, squared = (entry.parameters.get(key, "").lower() == "true" for key in ("resizetopoweroftwo", "makesquare"))
    return Item(entry.name, path, values, resized, squared)


def _is_compressed(path: str) -> bool:
    """Whether it is a DXT texture, which MonoGame's TextureProcessor hands on untouched."""
    if not path.lower().endswith(".dds") or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        return file.read(88)[84:87] == b"DXT"


def _sprite_values(parameters: dict[str, str], where: str) -> Values:
    if parameters.get("colorkeyenabled", "").lower() == "false":
        return _UNKEYED
    text = parameters.get("colorkeycolor") or "255,0,255,255"
    channels = [int(number) for number in re.findall(r"\d{1,4}", text)]
    if len(channels) not in (3, 4) or max(channels) > 255:
        raise UsageError(f"{where}: ColorKeyColor is '{text}'; write it as four numbers, as in 255,0,255,255")
    # The pipelines compare alpha too, so a key that is not opaque takes no solid pixel away.
    key = "#" + bytes(channels[:3]).hex() if channels[3:] in ([], [255]) else "none"
    return {} if key == _MAGENTA else {"sprite.color_key": key}


def _model_values(parameters: dict[str, str], where: str) -> Values:
    def number(name: str, default: float) -> float:
        text = parameters.get(name.lower()) or str(default)
        try:
            value = float(text.replace(",", "."))  # the editors write it in the user's culture, with no thousands
        except ValueError:
            raise UsageError(f"{where}: {name} is '{text}'; make it a number") from None
        return int(value) if value.is_integer() else value

    scale, rotate = number("Scale", 1), [number(f"Rotation{axis}", 0) for axis in "XYZ"]
    return ({"model.scale": scale} if scale != 1 else {}) | ({"model.rotate": rotate} if any(rotate) else {})
