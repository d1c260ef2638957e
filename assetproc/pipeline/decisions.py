"""Says which file decided an asset's cut, origin and scale."""

import json
import re
from operator import attrgetter

from assetproc.files.sources import portable_name
from assetproc.kinds.jobs import Result
from assetproc.project.assets import Asset
from assetproc.project.config.values import keys
from assetproc.project.project import Project


def with_citations(message: str, asset: Asset, project: Project) -> str:
    """Replace each placeholder that `cite` has put in a message with the name of the file."""

    def file_for(found: re.Match[str]) -> str:
        source = found[1]
        return portable_name(asset.uses[int(source)].files[0] if source.isdecimal() else project.where_set(source))

    return re.sub(r"\0(\d+|sprite\.\w+)\0", file_for, message) if asset.uses or "\0sprite." in message else message


def decisions(asset: Asset, result: Result, project: Project) -> list[str]:
    """Return a line for each thing that did not simply take its default."""
    lines = [with_citations(line, asset, project) for line in result.decisions]
    stated_by = {setting: stated.files[0] for stated in reversed(asset.uses) for setting in stated.use.settings}
    for key in dict.fromkeys([*asset.kind.explained_settings, *(key for key, _ in stated_by)]):
        value = attrgetter(key)(asset.settings)
        if value != keys()[key].default or ((key, value) in stated_by and key in asset.kind.explained_settings):
            source = stated_by.get((key, value)) or project.where_set(key)
            lines.append(f"{key} = {json.dumps(value)} comes from {portable_name(source)}")
    return lines
