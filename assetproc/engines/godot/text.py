"""Parses Godot 3's and 4's scenes and resources into sections. A value stays as text until a caller converts it."""

import re
from typing import NamedTuple

_STRING = r'"(?:[^"\\]++|\\.)*+"'
# A value may run over many lines, and a string may hold anything, such as a script. So strings are stepped over.
_TOKEN = re.compile(
    rf"""^[ \t]*+(?: \[(?P<tag>gd_scene|gd_resource|ext_resource|sub_resource|resource|node|connection|editable)\b
                | (?P<key>[^\s="\[;]++|{_STRING})[ \t]*+=
                | (?P<comment>;[^\n]*+)
                | (?P<conflict><<<<<<<|>>>>>>>) )
    | {_STRING}
    | (?P<quote>")""",
    re.MULTILINE | re.VERBOSE | re.DOTALL,
)
_REFERENCE = r'(Ext|Sub)Resource\(\s*"?([^\s")]+)"?\s*\)'
_ATTRIBUTE = re.compile(rf"(\w+)\s*=\s*({_STRING}|{_REFERENCE}|\d+)", re.DOTALL)
_NUMBER = re.compile(r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")


class Section(NamedTuple):
    tag: str
    attributes: dict[str, str]  # The values have lost their quotes.
    properties: dict[str, str]  # The values are as they are written.


class Span(NamedTuple):
    """Where a heading or a property lies in the text, from the start of its line to the end of its value."""

    start: int
    end: int


Spans = dict[str, Span]  # This maps each property of a section to its span. The key "" has the heading's span.


def parse(text: str) -> list[Section]:
    """Return the sections of a scene or a resource. Raise ValueError if the text is damaged."""
    return parse_with_spans(text)[0]


def parse_with_spans(text: str) -> tuple[list[Section], list[Spans]]:
    """Return the sections, and where the parts of each lie. Raise ValueError if the text is damaged."""
    starts = [token for token in _TOKEN.finditer(text) if token.lastgroup]
    sections: list[Section] = []
    spans: list[Spans] = []
    value = ""
    for token, end in zip(starts, [*(token.start() for token in starts[1:]), len(text)], strict=False):
        if token.lastgroup in ("conflict", "quote"):
            problem = "is a merge conflict" if token["conflict"] else "opens a string that never ends"
            line = text.count("\n", 0, token.start()) + 1
            raise ValueError(f"line {line} {problem}")
        rest = text[token.end() : end].rstrip()
        if token["tag"]:
            value = "[" + rest
            attributes = {match[1]: _unquoted(match[2]) for match in _ATTRIBUTE.finditer(value)}
            sections.append(Section(token["tag"], attributes, {}))
            spans.append({"": Span(token.start(), token.end() + len(rest))})
        elif token["key"] and sections:
            value = sections[-1].properties[token["key"]] = rest.lstrip()
            spans[-1][token["key"]] = Span(token.start(), token.end() + len(rest))
    if not sections or not sections[0].tag.startswith("gd_"):
        raise ValueError("it does not start with [gd_scene] or [gd_resource]")
    # If the file was truncated, its last value is empty or has a bracket that is never closed.
    bare = re.sub(_STRING, "_", value, flags=re.DOTALL)
    if not bare or sum(map(bare.count, "([{")) > sum(map(bare.count, ")]}")):
        raise ValueError("it is cut short")
    return sections, spans


def references(value: str) -> list[tuple[str, str]]:
    """Return each resource that a value names, as "Ext" or "Sub" and its id."""
    return re.findall(_REFERENCE, value) if "Resource(" in value else []


def all_numbers(value: str) -> list[float]:
    return [float(number) for number in _NUMBER.findall(value)]


def numbers(value: str, count: int) -> list[float]:
    """Return the numbers of a value such as Rect2(0, 0, 16, 16). Raise ValueError unless there are that many."""
    found = all_numbers(value)
    if len(found) != count or max(map(abs, found)) > 1e9:
        raise ValueError(f"'{value[:40]}' is not {count} number{'s' * (count > 1)}")
    return found


def track_keys(keys: str) -> list[tuple[float, str]]:
    """Return an animation track's times and values, if those are numbers or calls such as ExtResource(1)."""
    times, values = re.search(r'"times"\s*:[^)\]]*', keys), re.search(r'"values"\s*:\s*\[([^\]]*)\]', keys)
    if not times or not values:
        return []
    texts = re.findall(r"\w+\([^)]*\)|[^\s,]+", values[1])
    return list(zip(map(float, _NUMBER.findall(times[0])), texts, strict=False))


def _unquoted(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if value.startswith('"') else value
