"""Matches a skin's joint names to nodes.

A name alone is ambiguous, because two characters in one scene often have joints with the same scoped id (sid).
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from assetproc.formats.meshes.hierarchy import Instance
from assetproc.formats.meshes.readers.collada.controllers import Joint

_ATTRIBUTES = ("sid", "id", "name")  # the specification requires a sid, but exporters also use an id or a name


class Skeletons:
    """An index of the scene's node instances by their attributes.

    The instances are in depth-first order, so each subtree is a contiguous range that can be searched by bisection.
    """

    def __init__(self, elements: Sequence[Element], instances: Sequence[Instance]) -> None:
        self._instances = instances
        self._named: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for index, instance in enumerate(instances):
            for attribute, value in elements[instance.node].items():
                self._named[attribute, value].append(index)
        self._ends = list(range(1, len(instances) + 1))  # the index just past each instance's subtree
        for index in reversed(range(len(instances))):
            if (parent := instances[index].parent) is not None:
                self._ends[parent] = max(self._ends[parent], self._ends[index])

    def joints(self, joints: Sequence[Joint], controller: Element, position: int) -> list[int | None]:
        """Return each joint's instance, or None, for the <instance_controller> in the instance at index `position`.

        The search tries the controller's <skeleton> roots first, and then ever larger subtrees around the controller.
        """
        ancestors = list(self._ancestors(position))
        urls = [(each.text or "").strip().removeprefix("#") for each in controller.iterfind("skeleton")]
        found = [self._find(url, ["id"], ancestors) for url in dict.fromkeys([*urls, *map(unquote, urls)])]
        roots = [root for root in found if root is not None]

        def find(joint: Joint) -> int | None:
            attributes = ("id", *_ATTRIBUTES) if joint.is_id else _ATTRIBUTES
            below = self._find(joint.name, attributes, roots)
            return self._find(joint.name, attributes, ancestors) if below is None else below

        return list(map(find, joints))

    def _ancestors(self, position: int | None) -> Iterator[int | None]:
        """Yield an instance and each of its ancestors, and finally None, which stands for the whole scene."""
        while position is not None:
            yield position
            position = self._instances[position].parent
        yield None

    def _find(self, name: str, attributes: Sequence[str], scopes: Sequence[int | None]) -> int | None:
        """Return the first instance with this name, trying each attribute in turn within each subtree in `scopes`."""
        for attribute in attributes:
            named = self._named.get((attribute, name), [])
            for scope in scopes if named else ():
                start, end = (0, len(self._instances)) if scope is None else (scope, self._ends[scope])
                if (first := bisect_left(named, start)) < bisect_left(named, end):
                    return named[first]
        return None
