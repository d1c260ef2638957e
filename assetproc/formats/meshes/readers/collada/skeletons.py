"""Which node a skin means by a joint's name. Two characters in one scene often give their joints the same sids."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from assetproc.formats.meshes.hierarchy import Instance
from assetproc.formats.meshes.readers.collada.controllers import Joint

_ATTRIBUTES = ("sid", "id", "name")  # the specification says sid, but exporters also name a joint by the others


class Skeletons:
    """Looks among the instances of a scene's nodes. Those are depth first, so a node's descendants follow it."""

    def __init__(self, elements: Sequence[Element], instances: Sequence[Instance]) -> None:
        self._instances = instances
        self._named: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for index, instance in enumerate(instances):
            for attribute, value in elements[instance.node].items():
                self._named[attribute, value].append(index)
        self._ends = list(range(1, len(instances) + 1))  # of each one's descendants
        for index in reversed(range(len(instances))):
            if (parent := instances[index].parent) is not None:
                self._ends[parent] = max(self._ends[parent], self._ends[index])

    def joints(self, joints: Sequence[Joint], controller: Element, place: int) -> list[int | None]:
        """For an <instance_controller> at that place: below its <skeleton> roots, or else the nearest to it."""
        around = list(self._ancestors(place))
        urls = [(each.text or "").strip().removeprefix("#") for each in controller.iterfind("skeleton")]
        found = [self._find(url, ["id"], around) for url in dict.fromkeys([*urls, *map(unquote, urls)])]
        roots = [root for root in found if root is not None]

        def find(joint: Joint) -> int | None:
            attributes = ("id", *_ATTRIBUTES) if joint.is_id else _ATTRIBUTES
            below = self._find(joint.name, attributes, roots)
            return self._find(joint.name, attributes, around) if below is None else below

        return list(map(find, joints))

    def _ancestors(self, place: int | None) -> Iterator[int | None]:
        """From a node upwards, and last None for the whole scene."""
        while place is not None:
            yield place
            place = self._instances[place].parent
        yield None

    def _find(self, name: str, attributes: Sequence[str], scopes: Sequence[int | None]) -> int | None:
        for attribute in attributes:
            named = self._named.get((attribute, name), [])
            for scope in scopes if named else ():
                start, end = (0, len(self._instances)) if scope is None else (scope, self._ends[scope])
                if (first := bisect_left(named, start)) < bisect_left(named, end):
                    return named[first]
        return None
