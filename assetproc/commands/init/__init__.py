"""The init command: reads a folder's assets and project files, and writes a config for them or adds to one."""

import os
from contextlib import closing
from typing import NamedTuple

from assetproc.commands.init.content_projects import ContentProject, read_content_project
from assetproc.commands.init.new_art import for_new_art
from assetproc.commands.init.starter import Basis, Suggestion, head_text, rules_text
from assetproc.commands.init.suggestions import Image, suggest
from assetproc.diagnostics import Code, Diagnostic, UsageError, warning
from assetproc.files.editing import create_file, edit_file
from assetproc.files.listing import Listings
from assetproc.files.paths import prefix_of, relative_path, relative_prefix
from assetproc.files.sources import portable_name
from assetproc.files.text import decode_text
from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.sprite.probe import Probe, probe_steps
from assetproc.pipeline.pool import in_workers
from assetproc.pipeline.progress import Progress
from assetproc.project.assets import Asset
from assetproc.project.config.file import CONFIG_NAME, Config, find_config, parse_config
from assetproc.project.index.helper_files import path_key
from assetproc.project.plan import make_plan
from assetproc.project.project import Project
from assetproc.project.request import Request
from assetproc.settings.sprite import SpriteSettings


class Written(NamedTuple):
    path: str
    is_new: bool
    rules: int
    doubtful: int  # images
    warnings: list[Diagnostic]


def write_config(folder: str | None, content_project: str | None, update: bool, progress: Progress) -> Written:
    if folder is None:
        is_elsewhere = content_project and relative_path(content_project, ".") is None
        folder = (os.path.dirname(content_project or "") if is_elsewhere else "") or "."
    existing = find_config([folder], Listings())
    if existing and not update:  # a second one would hide its settings
        raise UsageError(f"{existing}: there is a config already; add rules for new art with --update, or edit it")
    path = existing or prefix_of(folder) + CONFIG_NAME
    home = os.path.dirname(path) or "."

    project = Project(Request(paths=[folder]))
    if relative_path(project.root, folder):  # a build looks no farther than the config's root
        project = Project(Request(paths=[project.root]))
    project.home = home
    plan = make_plan(project)
    assets = _by_name(plan.assets, home)
    content = read_content_project(content_project) if content_project else ContentProject({}, {}, [])
    warnings = [damage.warning for damage in plan.index.damaged_files]
    probes = _probes(assets, content, progress)

    images = [
        Image(assets[n], n, probe, plan.index.uses_of(assets[n].place.source, assets[n].name))
        for n, probe in probes.items()
    ]
    model_folders = {asset.place.from_root for asset in assets.values() if asset.kind.name == "model"}
    carried, notes = _carried(content, assets, probes)
    suggestions = [*carried, *suggest(images, model_folders, home)]
    if existing:
        suggestions = list(for_new_art(suggestions, {n: asset.settings for n, asset in assets.items()}, project.config))
        unset = [key for key in content.everywhere if key not in project.config.values]
        notes += [f'{key} = "{content.everywhere[key]}" is for every asset; set it in the config' for key in unset]
    text, rules = rules_text(suggestions, list(assets))
    try:
        if existing:
            _append(project.config, text)
        else:
            create_file(path, (head_text(content.everywhere, notes) + text).encode())
    except FileExistsError:
        raise UsageError(f"{path}: a config was saved here while init was running; add to it with --update") from None
    except OSError as fault:
        raise UsageError(f"{path}: cannot write it ({fault.strerror}); check its permissions and the disk") from None
    warnings += [warning(Code.BAD_SETTING, note, content_project or "") for note in notes]
    doubtful = sum(one.basis in (Basis.DISPUTED, Basis.DOUBTFUL) for one in suggestions)
    return Written(path, not existing, rules, doubtful, warnings)


def _by_name(assets: list[Asset], home: str) -> dict[str, Asset]:
    """Under their paths from the config's folder, which is how its rules name them."""
    starts = {place: relative_prefix(place.source, home) for place in {asset.place for asset in assets}}
    return {portable_name(starts[asset.place] + asset.name): asset for asset in assets}


def _probes(assets: dict[str, Asset], content: ContentProject, progress: Progress) -> dict[str, Probe]:
    """A bad file gets none, and is left for the first build to name."""
    work = {}
    for name, asset in assets.items():
        if isinstance(given := asset.spec.settings, SpriteSettings):
            item = content.items.get(path_key(asset.path))
            key = (content.everywhere | (item.values if item else {})).get("sprite.color_key", given.color_key)
            uncut = SpriteSettings(alpha_threshold=given.alpha_threshold, color_key=key, atlas=given.atlas)
            work[name] = AssetSpec(asset.path, uncut, asset.spec.atlases)
    paths = [assets[name].path for name in work]
    with closing(in_workers(probe_steps, list(work.values()), paths, None, progress)) as finished:
        answers = dict(finished)
    return {name: probe for index, name in enumerate(work) if isinstance(probe := answers[index], Probe)}


def _carried(
    content: ContentProject, assets: dict[str, Asset], probes: dict[str, Probe]
) -> tuple[list[Suggestion], list[str]]:
    """The content project's settings for the assets that are here, and a note of all that is not carried over."""
    names = {path_key(asset.path): name for name, asset in assets.items()}
    suggestions, notes = [], list(content.notes)
    for key, item in content.items.items():
        if key not in names:
            remedy = "run init in a folder that holds it too" if os.path.exists(item.path) else "it does not exist"
            notes.append(f"'{item.name}' is not among this folder's assets, so it gets no sidecar; {remedy}")
            continue
        suggestions.append(Suggestion(names[key], item.values, Basis.CONTENT_PROJECT))
        if (probe := probes.get(names[key])) and (stretched := item.built_size(probe.size)) != probe.size:
            notes.append(
                f"ResizeToPowerOfTwo stretches '{item.name}' to {stretched[0]}x{stretched[1]}, but its shapes are for "
                f"{probe.size[0]}x{probe.size[1]}; turn that off, or scale them in the game"
            )
    return suggestions, notes


def _append(config: Config, text: str) -> None:
    """Add the text to the config. Every byte that is there stays, and the new lines end as its first line does."""

    def change(old: bytes) -> bytes:
        if decode_text(old) != config.text:
            raise UsageError(
                f"{config.path}: it was changed while init was running, so nothing was added; run init again"
            )
        newline = "\r\n" if old.partition(b"\n")[0].endswith(b"\r") else "\n"
        new = old + (text if old.endswith(b"\n") else "\n" + text).replace("\n", newline).encode()
        try:
            parse_config(decode_text(new), CONFIG_NAME)
        except UsageError:
            problem = "rules cannot be added to a list, rule = [...]; head each with [[rule]]"
            raise UsageError(f"{config.path}: {problem}") from None
        return new

    if text and config.path:
        edit_file(config.path, change)
